"""Let a finished layout make room for a change, keeping its order, its lines and its gaps.

One linear program an axis chooses a shift for every edge. Each wish has a price for each pixel by which it is broken.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.hinges import cheapest
from pagesight.layout.problem import CONTAINER, NO_GROUP, Problem
from pagesight.layout.repair.bonds import Bonds
from pagesight.layout.validity import shared_extent
from pagesight.steering.craft import IN_LINE_PX, lines

# Prices. A pull moves a whole cluster that only wants to stay, but neither squeezes it nor tears it apart.
HARD, LINE, RESPACE, SQUEEZE, STRETCH, PULL, STAY = 1e4, 40.0, 25.0, 10.0, 7.0, 6.0, 0.05
MARGIN = 4.0
LOOSE_LINE = 2.5  # between cousins, and for being centred from top to bottom
# What a shared start, centre and end are worth along x and y: columns hang from the left, rows from the middle.
LINE_WEIGHTS = ((2.0, 1.0, 0.7), (1.0, 1.5, 1.0))
SMALLEST_GAP_PX = 12.0
CLOSE_PX = 56.0  # things this near belong together; a wider gap is slack


@dataclass(frozen=True, eq=False)
class Change:
    wanted: Floats
    """(N, 4) boxes with the sizes to reach, as near to their old places as can be."""
    carried: Bools
    """(N,) moves with its parent, as the label of a resized button does."""
    pull: Floats
    """(N, 2) how far each would like to go."""
    respace: Floats
    """(N,) pixels to add to the gaps above and below each."""


@dataclass(frozen=True, eq=False)
class Bounds:
    lowest: Floats
    """(N, 4) the least left, top, right and bottom that `max_change` allows; infinite where it does not apply."""
    highest: Floats
    grows: bool


def settle(problem: Problem, change: Change, bounds: Bounds) -> tuple[Floats, float] | None:
    """The new boxes (N, 4) and canvas height, or None if there is no room."""
    boxes, height = change.wanted.copy(), problem.height(problem.boxes)
    for axis in (0, 1):
        program = _Axis(problem, change, axis)
        program.keep_sizes_and_places(bounds)
        program.keep_gaps()
        program.keep_lines()
        if (edges := program.solve()) is None:
            return None
        start, end = edges.reshape(2, -1)
        boxes[:, axis], boxes[:, axis + 2] = start[:-1], (end - start)[:-1]
        height = float(end[-1])
    return boxes.round(6), height


class _Axis:
    """Edges are numbered: each element's start and the canvas's, then the ends in the same order."""

    def __init__(self, problem: Problem, change: Change, axis: int) -> None:
        self.problem, self.change, self.axis = problem, change, axis
        count = len(problem)
        self.own, self.end = np.arange(count), count + 1
        self.frame = problem.parent % (count + 1)
        self.old = problem.with_canvas(problem.boxes)
        self.was, self.edges = (
            lines(boxes)[:, ::2, axis].T.ravel() for boxes in (self.old, np.vstack([change.wanted, self.old[-1]]))
        )
        self._entries: list[tuple[Floats, Ints, Ints]] = []
        self._wishes: list[Floats] = []
        self._count = 0

    def wish(self, terms: list[tuple[float, Ints]], value: ArrayLike, under: ArrayLike, over: ArrayLike) -> None:
        """The sum of `weight * edge` over `terms` should be `value`; each pixel less costs `under`, and more `over`."""
        now = sum(weight * self.edges[edges] for weight, edges in terms)
        table = np.array(np.broadcast_arrays(np.subtract(value, now), under, over), dtype=float)
        real = np.isfinite(table[0]) & (table[1] + table[2] > 0)
        columns = self._count + np.arange(real.sum())
        self._entries += [(np.full(len(columns), weight), edges[real], columns) for weight, edges in terms]
        self._wishes.append(table[:, real])
        self._count += len(columns)

    def hold(self, far: Ints, near: Ints, price: ArrayLike) -> None:
        """Two edges should stay as far apart as they are in the wanted boxes."""
        self.wish([(1, far), (-1, near)], self.edges[far] - self.edges[near], price, price)

    def solve(self) -> Floats | None:
        weights, rows, columns = (np.concatenate(part) for part in zip(*self._entries, strict=True))
        targets, under, over = np.hstack(self._wishes)
        matrix = coo_array((weights, (rows, columns)), shape=(len(self.edges), self._count))
        shifts = np.floor(cheapest(matrix, targets, under, over)[0] + 0.51)
        excess = matrix.T @ shifts - targets
        return None if (np.where(excess > 0, over, under)[np.abs(excess) > 1e-6] >= HARD).any() else self.edges + shifts

    def keep_sizes_and_places(self, bounds: Bounds) -> None:
        problem, change, own, axis = self.problem, self.change, self.own, self.axis
        bonds = Bonds(problem)
        resized = (change.wanted[:, 2:] != problem.boxes[:, 2:]).any(1) | change.carried
        shaped = np.array([element.aspect_ratio is not None for element in problem.elements])
        elastic = (problem.label == CONTAINER) & ~(problem.is_leaf | bonds.rigid | resized | shaped)
        self.hold(own + self.end, own, np.where(elastic, STRETCH, HARD))
        self.hold(own, self.frame, HARD * change.carried)
        grouped = own[(problem.group != NO_GROUP) & (bonds.leader != own)]
        self.hold(grouped, bonds.leader[grouped], HARD)

        staying = np.where(bonds.pinned, HARD, STAY)
        self.wish([(1, own)], self.was[own], staying, staying)
        self.wish([(1, own + self.end)], self.was[own + self.end], STAY, STAY)
        pulled = PULL * (change.pull[:, axis] != 0)
        self.wish([(1, own)], self.edges[own] + change.pull[:, axis], pulled, pulled)
        for edges, side in ((own, axis), (own + self.end, axis + 2)):
            self.wish([(1, edges)], bounds.lowest[:, side], HARD, 0)
            self.wish([(1, edges)], bounds.highest[:, side], 0, HARD)
        canvas = np.array([len(own), len(own) + self.end])
        self.wish([(1, canvas)], self.was[canvas], HARD, [HARD, STAY if axis and bounds.grows else HARD])

    def keep_gaps(self) -> None:
        own, end, free = self.own, self.end, ~self.change.carried
        earlier, later, facing = self._neighbours()
        extra = (self.change.respace[earlier] + self.change.respace[later]) * facing * self.axis
        self._gaps(later, earlier + end, facing, extra)
        # Only the outermost children set a parent's padding.
        self._gaps(own[free], self.frame[free], ~np.isin(own, later)[free], 0)
        self._gaps(self.frame[free] + end, own[free] + end, ~np.isin(own, earlier)[free], 0)
        if self.axis == 0:  # growth goes into the page, not out over its margins
            inner = (self.old[:-1, 2] < self.old[-1, 2] - IN_LINE_PX).nonzero()[0]
            left, right = self.was[inner].min(initial=np.inf), self.was[inner + end].max(initial=-np.inf)
            self.wish([(1, inner)], left, MARGIN, 0)
            self.wish([(1, inner + end)], right, 0, MARGIN)
        first, second = self.problem.sibling_pairs
        layered = (shared_extent(self.old[first], self.old[second]) > IN_LINE_PX).all(1)
        self.hold(first[layered], second[layered], LINE)

    def _gaps(self, far: Ints, near: Ints, bonding: Bools, extra: Floats | int) -> None:
        gap, terms = self.was[far] - self.was[near], [(1.0, far), (-1.0, near)]
        self.wish(terms, np.minimum(gap, SMALLEST_GAP_PX), HARD, 0)
        self.wish(terms, np.minimum(gap, CLOSE_PX), SQUEEZE, 0)
        self.wish(terms, gap, 0, np.where(gap <= IN_LINE_PX, LINE, STRETCH) * (bonding & (gap <= CLOSE_PX)))
        respaced = RESPACE * ((extra != 0) & (gap > IN_LINE_PX))
        self.wish(terms, gap + extra, respaced, respaced)

    def _neighbours(self) -> tuple[Ints, Ints, Bools]:
        """Siblings that this axis keeps apart with none between them, and whether they face each other."""
        first, second = self.problem.sibling_pairs
        shared = shared_extent(self.old[first], self.old[second])
        apart = (shared.argmin(1) == self.axis) & (shared[:, self.axis] <= IN_LINE_PX) & ~self.change.carried[first]
        first, second = first[apart], second[apart]
        forwards = self.was[first] < self.was[second]
        precedes = np.zeros((len(self.own),) * 2, np.float32)
        precedes[np.where(forwards, first, second), np.where(forwards, second, first)] = 1
        earlier, later = np.nonzero((precedes > 0) & (precedes @ precedes == 0))
        return earlier, later, shared_extent(self.old[earlier], self.old[later])[:, 1 - self.axis] > 0

    def keep_lines(self) -> None:
        own, parent = self.own, self.problem.parent
        free = ~self.change.carried
        siblings, earlier = parent[:, None] == parent, np.tri(len(own), k=-1, dtype=bool) & free & free[:, None]
        old = lines(self.old)[..., self.axis]
        for kind, (share, weight) in enumerate(zip((0.0, 0.5, 1.0), LINE_WEIGHTS[self.axis], strict=True)):
            in_line = (np.abs(old[:-1, None, kind] - old[:-1, kind]) <= IN_LINE_PX) & earlier
            # A link to the first of its line stands for all the pairs on that line.
            for linked, price in ((in_line & siblings, LINE), (in_line & ~siblings, LOOSE_LINE)):
                self._line(linked.argmax(1), share, old[:, kind], price * weight * linked.any(1))
        centred = (np.abs(old[:-1, 1] - old[self.frame, 1]) <= IN_LINE_PX) & free
        self._line(self.frame, 0.5, old[:, 1], (LOOSE_LINE if self.axis else 2 * LINE) * centred)

    def _line(self, others: Ints, share: float, old: Floats, price: Floats) -> None:
        """Each element's line, `share` of the way through it, should keep its offset from the other's."""
        own, end = self.own, self.end
        terms = [(1 - share, own), (share, own + end), (share - 1, others), (-share, others + end)]
        self.wish([term for term in terms if term[0]], old[own] - old[others], price, price)
