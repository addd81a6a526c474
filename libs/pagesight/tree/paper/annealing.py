"""The search loop of Algorithm 1. A proposal is priced from the few relations that it changes.

Trees are lists of parent rows with the canvas in row 0; prices come from `energy.prices`.
"""

import heapq

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.tree import shape
from pagesight.tree.columns import ROOT, Parents

ENERGY_DIGITS = 6  # trees whose energies agree this far are taken for the same one


class Tree:
    """A tree that can be changed in place, and the price of each change. Plain lists are fastest at this size."""

    def __init__(self, parents: Parents, given: Bools, prices: tuple[Floats, Floats, Floats]) -> None:
        self.parents: list[int] = parents.tolist()
        self.children = shape.children(parents)
        self.given = set(np.flatnonzero(given).tolist())
        self.ancestor: list[list[float]] = prices[0].tolist()
        self.sibling: list[list[float]] = (prices[1] * ~np.eye(len(parents), dtype=bool)).tolist()
        self.leaf: list[float] = prices[2].tolist()

    def move_price(self, row: int, parent: int) -> float | None:
        """The change of energy if `row` became a child of `parent`; None if it may not."""
        old, carried = self.parents[row], self._subtree(row)
        if parent == old or row in self.given or parent in carried:
            return None
        kinship = self.sibling[row].__getitem__
        change = sum(map(kinship, self.children[parent])) - sum(map(kinship, self.children[old]))
        change += self.leaf[old] * (len(self.children[old]) == 1) - self.leaf[parent] * (not self.children[parent])
        for above, sign in ((parent, 1), (old, -1)):
            while above != ROOT:
                change += sign * sum(map(self.ancestor[above].__getitem__, carried))
                above = self.parents[above]
        return change

    def move(self, row: int, parent: int) -> None:
        self.children[self.parents[row]].remove(row)
        self.children[parent].append(row)
        self.parents[row] = parent

    def swap_price(self, first: int, second: int) -> float | None:
        """The change of energy if two elements traded places; None if they may not, or nothing would change."""
        held = self.children[first] + self.children[second]
        apart = self.parents[first] != self.parents[second]
        if second in (first, ROOT) or not self.given.isdisjoint([*held, first, second] if apart else held):
            return None
        return self._replacing(first, second, apart) + self._replacing(second, first, apart) if held or apart else None

    def swap(self, first: int, second: int) -> None:
        other = {first: second, second: first}
        self.parents[first], self.parents[second] = self.parents[second], self.parents[first]
        self.children[first], self.children[second] = self.children[second], self.children[first]
        for row in (first, second):
            self.parents[row] = other.get(self.parents[row], self.parents[row])
        for row in {first, second, self.parents[first], self.parents[second]}:
            self.children[row] = [other.get(child, child) for child in self.children[row]]
            for child in self.children[row]:
                self.parents[child] = row

    def _replacing(self, old: int, new: int, apart: bool) -> float:
        """The price of `new` in the place of `old`, while `old` takes the place of `new`."""
        ancestor, change, above = self.ancestor, 0.0, self.parents[old]
        if apart:
            family = self.children[above]
            change += sum(map(self.sibling[new].__getitem__, family)) - self.sibling[new][old]
            change -= sum(map(self.sibling[old].__getitem__, family))
        while above != ROOT:
            change += ancestor[old if above == new else above][new] - ancestor[above][old]
            above = self.parents[above]
        if not self.children[old]:
            return change + self.leaf[new] - self.leaf[old]
        return change + sum(ancestor[new][row] - ancestor[old][row] for row in self._subtree(old)[1:] if row != new)

    def _subtree(self, row: int) -> list[int]:
        rows = [row]
        for member in rows:
            rows += self.children[member]
        return rows


def anneal(tree: Tree, temperatures: Floats, keep: int, rng: np.random.Generator) -> list[tuple[float, Parents]]:
    """The `keep` best trees met in a step at each of the `temperatures`, best first, and energies less the start's."""
    steps, rows = len(temperatures), len(tree.parents)
    # Accepting with chance exp(-change / t) is accepting any change below t times an exponential draw.
    draws = rng.integers(1, rows, steps), rng.integers(rows, size=steps), rng.random(steps) < 0.5
    tolerances = temperatures * rng.standard_exponential(steps)
    energy, history, seen = 0.0, [(0.0, tree.parents.copy())], {0.0}  # a heap with the worst tree on top
    for first, second, swap, tolerance in zip(*(draw.tolist() for draw in (*draws, tolerances)), strict=True):
        change = tree.swap_price(first, second) if swap else tree.move_price(first, second)
        if change is None or change > tolerance:
            continue
        (tree.swap if swap else tree.move)(first, second)
        energy += change
        if (len(history) < keep or -energy > history[0][0]) and (key := round(energy, ENERGY_DIGITS)) not in seen:
            seen.add(key)
            (heapq.heappush if len(history) < keep else heapq.heapreplace)(history, (-energy, tree.parents.copy()))
    return [(-gain, np.array(parents)) for gain, parents in sorted(history, reverse=True)]
