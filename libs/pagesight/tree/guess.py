"""The default method: the network's scores, decoded into the likeliest tree and its rivals."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.tree import columns as c
from pagesight.tree.columns import Parents, Table
from pagesight.tree.decode import best_depth_first, log_softmax, surest_first
from pagesight.tree.rules import Rules

SPAN_WEIGHT = 0.5  # of where a subtree ends, against who the parents are
# A caller's order is taken for a depth-first walk unless each parent that this changes becomes e² times less likely.
DEPTH_FIRST_MARGIN = 2.0
SURE = 0.85  # a parent this likely starts no other reading
LEAST_ODDS = 0.15  # against the best reading; a rival below this is not worth a layout
TRIES_PER_READING = 2
RULED_OUT = 50.0  # a penalty that only the lack of any other tree overcomes
TWIN_COLOR = 0.06  # summed over the channels
TWIN_SHAPE = 0.08  # log ratio


class Guess(NamedTuple):
    parents: Parents
    confidence: Floats
    """(N,) the chance that each parent is right."""
    odds: float = 1.0
    """Against the best guess."""


def guesses(relations: Floats, rules: Rules, count: int) -> list[Guess]:
    """Up to `count` different trees from the network's (RELATIONS, N, N) logits, likeliest first."""
    arcs = log_softmax(np.where(rules.allowed, relations[c.IS_PARENT], -np.inf))
    spans = SPAN_WEIGHT * log_softmax(relations[c.IS_LAST])
    twins, rows = find_twins(rules.table), np.arange(len(arcs))
    in_order = np.array_equal(rules.table[1:, c.RANK], rows[:-1])

    def decode(scores: Floats) -> Parents:
        free = surest_first(scores, twins)
        walked = best_depth_first(scores, spans) if in_order else None
        if walked is not None and _change(scores, free, walked) >= -DEPTH_FIRST_MARGIN:
            return rules.settle(walked, arcs)
        return rules.settle(free, arcs)

    best = decode(arcs)
    found = [Guess(best, np.exp(arcs[rows, best]))]
    # Swapping twins changes nothing to see, so doubt among them starts no other reading.
    kind = twins.argmax(1)
    certainty = (np.exp(arcs) * twins[best]).sum(1)
    seen, tried = {_outline(best, kind)}, np.zeros(len(arcs), dtype=bool)
    for _ in range(TRIES_PER_READING * (count - 1)):
        row = np.where(tried, 1, certainty).argmin()
        if tried[row] or certainty[row] >= SURE:
            break
        alike = (twins[row] > 0) & (kind[best] == kind[best[row]]) & (certainty < SURE)
        without = np.where(alike[:, None] & (twins[best[row]] > 0), arcs - RULED_OUT, arcs)
        rival = decode(without)
        tried |= alike | (rival != best)
        odds = min(1.0, float(np.exp(_change(arcs, best, rival))))
        if odds >= LEAST_ODDS and _outline(rival, kind) not in seen:
            seen.add(_outline(rival, kind))
            found.append(Guess(rival, np.exp(arcs[rows, rival]), odds))
    return sorted(found, key=lambda guess: -guess.odds)[:count]


def find_twins(table: Table) -> Floats:
    """(N, N) 1 for elements that look like repeats of each other and have no order or place to tell them apart."""

    def agree(values: Floats, tolerance: float) -> Bools:
        gap = np.abs(np.nan_to_num(values, nan=-9.0)[:, None] - np.nan_to_num(values, nan=-9.0))
        return np.asarray(gap.sum(2) <= tolerance)

    label = table[:, c.LABEL]
    worded = np.isin(label, (c.TEXT, c.BUTTON))[:, None]
    alike = agree(table[:, [c.LABEL, c.IMPORTANCE, c.FONT, c.RANK, c.X, c.Y]], 0.5)
    alike &= agree(np.where(label[:, None] == c.IMAGE, 0, table[:, c.COLOR]), TWIN_COLOR)
    alike &= agree(np.where(worded, np.minimum(table[:, [c.LINES]], 2), np.log(table[:, [c.ASPECT]])), TWIN_SHAPE)
    alike &= agree(np.where(worded, 0, np.log(table[:, [c.WIDTH]])), TWIN_SHAPE)
    return alike.astype(np.float32)


def _change(arcs: Floats, before: Parents, after: Parents) -> float:
    """The mean change of score over the rows that changed. They move together, so a sum would count one doubt many times."""
    rows = np.flatnonzero(before != after)
    return float((arcs[rows, after[rows]] - arcs[rows, before[rows]]).mean()) if len(rows) else 0.0


def _outline(parents: Parents, kind: Parents) -> bytes:
    return np.sort(kind * len(kind) + kind[parents]).tobytes()
