"""The default method: the network's scores, decoded into the likeliest tree and its rivals."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats
from pagesight.tree import columns as c
from pagesight.tree.columns import Parents
from pagesight.tree.decode import best_depth_first, log_softmax, surest_first
from pagesight.tree.hedging import hedge
from pagesight.tree.looks import find_twins, unreadable
from pagesight.tree.rules import Rules

SPAN_WEIGHT = 0.5  # of where a subtree ends, against who the parents are
# A caller's order is taken for a depth-first walk unless each parent that this changes becomes e² times less likely.
DEPTH_FIRST_MARGIN = 2.0
SURE = 0.85  # a parent this likely starts no other reading
LEAST_ODDS = 0.15  # against the best reading; a rival below this is not worth a layout
TRIES_PER_READING = 2
RULED_OUT = 50.0  # a penalty that only the lack of any other tree overcomes
UNREADABLE = 8.0  # log odds against a text on a fill of its own shade


class Guess(NamedTuple):
    parents: Parents
    confidence: Floats
    """(N,) the chance that each parent is right."""
    odds: float = 1.0
    """Against the best guess."""


class Decoder:
    """Turns scores for parents into a tree, in the way that suits what the caller gave."""

    def __init__(self, relations: Floats, rules: Rules) -> None:
        table = rules.table
        self.relations, self.rules, self.twins = relations, rules, find_twins(table)
        self.in_order = np.array_equal(table[1:, c.RANK], np.arange(len(table) - 1))
        self.loose = np.isnan(table[:, [c.RANK, c.X]]).all(1) & ~rules.given

    def tree(self, arcs: Floats) -> Parents:
        """The best tree under (N, N) log probabilities of parents."""
        parents = surest_first(arcs, self.twins)
        if self.in_order:
            walked = best_depth_first(arcs, SPAN_WEIGHT * log_softmax(self.relations[c.IS_LAST]))
            if walked is not None and _change(arcs, parents, walked) >= -DEPTH_FIRST_MARGIN:
                parents = walked
        elif self.loose.any():
            parents = hedge(parents, arcs, self.relations[c.IS_ANCESTOR], self.twins, self.loose)
        return self.rules.settle(parents, arcs)


def guesses(relations: Floats, rules: Rules, count: int) -> list[Guess]:
    """Up to `count` different trees from the network's (RELATIONS, N, N) logits, likeliest first."""
    logits = np.where(rules.allowed, relations[c.IS_PARENT], -np.inf)
    chances, arcs = np.exp(log_softmax(logits)), log_softmax(logits - UNREADABLE * unreadable(rules.table))
    decoder, rows = Decoder(relations, rules), np.arange(len(arcs))
    best, twins = decoder.tree(arcs), decoder.twins
    found = [Guess(best, chances[rows, best])]
    # Swapping twins changes nothing to see, so doubt among them starts no other reading.
    kind, certainty = twins.argmax(1), (np.exp(arcs) * twins[best]).sum(1)
    seen, untried = {_outline(best, kind)}, certainty < SURE
    for _ in range(TRIES_PER_READING * (count - 1)):
        if not untried.any():
            break
        row = np.where(untried, certainty, 1).argmin()
        alike = (twins[row] > 0) & (kind[best] == kind[best[row]]) & (certainty < SURE)
        rival = decoder.tree(arcs - RULED_OUT * np.outer(alike, twins[best[row]]))
        untried &= ~alike & (rival == best)
        odds = float(np.exp(min(0, _change(arcs, best, rival))))
        if odds >= LEAST_ODDS and _outline(rival, kind) not in seen:
            seen.add(_outline(rival, kind))
            found.append(Guess(rival, chances[rows, rival], odds))
    return sorted(found, key=lambda guess: -guess.odds)[:count]


def _change(arcs: Floats, before: Parents, after: Parents) -> float:
    """The mean change of score of the rows that changed. They move together: a sum would count one doubt often."""
    rows = np.flatnonzero(before != after)
    return float((arcs[rows, after[rows]] - arcs[rows, before[rows]]).mean()) if len(rows) else 0.0


def _outline(parents: Parents, kind: Parents) -> bytes:
    return np.sort(kind * len(kind) + kind[parents]).tobytes()
