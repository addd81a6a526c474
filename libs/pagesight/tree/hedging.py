"""For elements with no order or place: the tree with the most right ancestors to be expected.

The likeliest parent of each element taken alone is a poor guide here. A text that surely lies in one of several
frames has its chance split among them, so the canvas would win, and a frame's choice decides for all that it holds.
"""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.tree import shape
from pagesight.tree.columns import ROOT, Parents
from pagesight.tree.decode import log_softmax, surest_first

# Naming an ancestor raises the expected F1 when its chance is above half that F1, which is about 0.6.
WORTHWHILE_CHANCE = 0.28
PARENT_WEIGHT = 0.04  # of the parent's log probability, against one expected ancestor; chosen on validation pages
LEAST_ARC = -7.0  # nothing moves to a parent with a lower log probability than this
# Content that probably belongs to one of several like cards is worth dealing out, however many cards there are.
DEALT_CHANCE, DEALT_WORTH = 0.5, 0.03
INDIFFERENT = 0.3  # a difference of log probability that is noise
ROUNDS = 4
OTHER_KIND = 1e3  # the last step only deals children among twins; another parent is for breaking a cycle


def hedge(parents: Parents, arcs: Floats, ancestor_logits: Floats, twins: Floats, loose: Bools) -> Parents:
    """Improve `parents` by moving one `loose` (N,) element at a time, with all that it holds. Scores are (N, N)."""
    parents, worth, itself = parents.copy(), _worth(arcs, ancestor_logits, twins), np.eye(len(arcs), dtype=bool)
    lineages = shape.ancestors(parents) | itself
    for _ in range(ROUNDS):
        before = parents.copy()
        for row in np.flatnonzero(loose):
            carried = lineages[:, row]
            gains = lineages @ worth[carried].sum(0) + PARENT_WEIGHT * arcs[row]
            best = np.where(carried | (arcs[row] < LEAST_ARC), -np.inf, gains).argmax()
            if gains[best] > gains[parents[row]] and not twins[best, parents[row]]:
                parents[row] = best
                lineages = shape.ancestors(parents) | itself
        if np.array_equal(parents, before):
            break
    dealt = surest_first(np.where(twins[parents] > 0, arcs, arcs - OTHER_KIND), twins)
    return _pair_by_row(dealt, arcs, twins.argmax(1), loose)


def _pair_by_row(parents: Parents, arcs: Floats, kind: Parents, loose: Bools) -> Parents:
    """Where the scores hardly care, the first of like children goes to the first of like parents: title1 to card1."""
    pairing = np.where(loose, kind * len(kind) + kind[parents], -1)
    for code in np.unique(pairing[loose]):
        rows, paired = np.flatnonzero(pairing == code), parents.copy()
        paired[rows] = np.sort(parents[rows])
        loss = (arcs[rows, parents[rows]] - arcs[rows, paired[rows]]).max()
        if np.abs(paired - parents).max() > 0 and loss < INDIFFERENT and shape.is_tree(paired):
            parents = paired
    return parents


def _worth(arcs: Floats, ancestor_logits: Floats, twins: Floats) -> Floats:
    """(N, N) what the row gains by having the column among its ancestors."""
    parent = np.exp(log_softmax(arcs))
    parent[:, ROOT] = 0
    by_chain = parent + parent @ (parent + parent @ parent)
    chance = (by_chain.clip(max=1) + np.exp(-np.logaddexp(0, -ancestor_logits))) / 2
    worth = chance - WORTHWHILE_CHANCE
    worth = np.where(parent @ twins > DEALT_CHANCE, worth.clip(DEALT_WORTH), worth)
    worth[:, ROOT] = 0
    return np.asarray(worth)
