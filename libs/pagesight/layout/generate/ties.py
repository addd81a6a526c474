"""Which lines a structure's nodes share.

Choosing pair by pair gives ragged pages. Here each run settles its parts' alignment together, repeated items
decide as one, and every node ends up on a line with something.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.generate.features import FINISH, MIDDLE, START
from pagesight.layout.generate.structure import (
    CANVAS_NODE,
    COLUMN,
    FIRST_NODE,
    MARGINS_NODE,
    NONE,
    ROW,
    Structure,
    X,
    Y,
)
from pagesight.layout.problem import INPUT

CHANGE_COST = 2.0  # in log-odds, for changing alignment part of the way down a column
FAR_DOUBT = 0.7  # in log-odds, against the best of many distant candidates
HANGING_DOUBT = 2.0  # against rows that line up at the bottom, which the prior learns from screens cut at the fold
FIELD_LABEL = 6.0  # for what comes before an input being flush left
LIKELY = 0.5
LIST_PRICE, FIRM_PRICE, LIKELY_PRICE = 3.0, 1.0, 0.6
NEVER = -30.0


class Tie(NamedTuple):
    node: int
    other: int
    axis: int
    which: int
    price: float


def roles(structure: Structure) -> Ints:
    """(T,) equal for nodes that have the same place inside repeated items."""
    look, numbers = structure.look.tolist(), dict[object, int]()
    role = list(range(-len(structure), 0))
    for node, parts in structure.parts.items():
        item = look[node], look[structure.frame[node]]
        for rank, part in enumerate(parts):
            role[part] = numbers.setdefault((item, rank), len(numbers))
    return np.unique(role, return_inverse=True)[1]


def pooled(values: Floats, role: Ints) -> Floats:
    """`values` (T, ...) averaged over each role."""
    sums = np.zeros((role.max() + 1, *values.shape[1:]))
    np.add.at(sums, role, values)
    return np.asarray((sums.T / np.bincount(role)).T[role])


def choose_ties(structure: Structure, lines: Floats, bands: Bools, centring: float) -> tuple[list[Tie], Ints]:
    """The ties, and (T,) the line by which each node is aligned across the page.

    `lines` (T, T, 2, 3) are the prior's log-odds; `bands` (T,) marks nodes as wide as their frame; `centring` is
    added to the log-odds of centred alignment.
    """
    odds = _candidates(structure, lines)
    role, nodes = roles(structure), np.arange(len(structure))
    repeated = np.bincount(role)[role] > 1  # the inside of a repeated item answers to that item alone
    odds[repeated & (~structure.near | (nodes < FIRST_NODE)[:, None]), X] = NEVER
    best, strength = odds.argmax(0), odds.max(0)
    with_previous = odds[structure.previous, nodes]
    with_previous[structure.previous == NONE] = NEVER
    evidence = strength[:, X].copy()
    later = structure.previous != NONE
    evidence[structure.previous[later]] = np.maximum(evidence[structure.previous[later]], with_previous[later, X])
    evidence[structure.previous[later & (structure.kind == INPUT)], START] += FIELD_LABEL
    evidence, with_previous = pooled(log_expit(evidence), role), pooled(with_previous, role)
    evidence[:, MIDDLE if centring > 0 else START] += abs(centring)

    ties, alignment = [], evidence.argmax(1)
    for node, parts in structure.parts.items():
        if structure.kind[node] == ROW:
            chosen = _settle(log_expit(with_previous[parts[1:], Y]) - (0, 0, HANGING_DOUBT))
            strength[parts, Y] = NEVER
            ties += [Tie(b, a, Y, which, FIRM_PRICE) for a, b, which in zip(parts, parts[1:], chosen, strict=False)]
            continue
        stacked = [part for part in parts if not bands[part]]
        if stacked:  # like parts of a column decide as one
            alike = np.unique(structure.look[stacked], return_inverse=True)[1]
            alignment[stacked] = _settle(pooled(evidence[stacked], alike))
        for rank, part in enumerate(stacked):
            which = int(alignment[part])
            if not (strength[part, X, (START, FINISH)] > 0).all():  # unless it fills its column, one line is enough
                strength[part, X, np.arange(3) != which] = NEVER
            if rank and structure.kind[part] == ROW and structure.look[part] == structure.look[stacked[rank - 1]]:
                ties.append(Tie(part, stacked[rank - 1], X, START, LIST_PRICE))  # bullets and grid cells line up
                continue
            other = _anchor(structure, odds[:, part, X, which], part, stacked[:rank], alignment, bands)
            if other != NONE:
                ties.append(Tie(part, other, X, which, FIRM_PRICE * (0.5 + expit(odds[other, part, X, which]))))
    chance = expit(strength)
    for node, axis, which in np.argwhere(chance > LIKELY).tolist():
        price = LIKELY_PRICE * (chance[node, axis, which] - LIKELY) / (1 - LIKELY)
        ties.append(Tie(node, int(best[node, axis, which]), axis, which, price))
    return ties, alignment


def _candidates(structure: Structure, lines: Floats) -> Floats:
    """`lines` with the pairs that say nothing ruled out: a node with a later one, or with a run that holds it."""
    nodes = np.arange(len(structure))
    is_run = np.isin(structure.kind, (ROW, COLUMN))
    holds = (nodes[:, None] < nodes) & (nodes < structure.end[:, None])
    odds = lines - FAR_DOUBT * ~structure.near[..., None, None]
    odds[(nodes[:, None] >= nodes) | (holds & is_run[:, None])] = NEVER
    holds[MARGINS_NODE] = True
    for node, axis, parts in structure.runs:  # what a run keeps apart cannot be brought into line
        first, last, around = parts[0], parts[-1], holds[:, node]
        for part in parts[1:]:
            odds[first:part, part : structure.end[part], axis] = NEVER
        odds[around, parts[1] : structure.end[node], axis, START] = odds[around, first:last, axis, FINISH] = NEVER
        if axis == Y:
            odds[around, first : structure.end[node], Y, MIDDLE] = NEVER
    odds[:, :FIRST_NODE] = odds[MARGINS_NODE, :, Y] = odds[MARGINS_NODE, :, X, MIDDLE] = NEVER
    if np.isnan(structure.facts.height):
        odds[CANVAS_NODE, :, Y, MIDDLE:] = NEVER
    return np.asarray(odds)


def _settle(evidence: Floats) -> list[int]:
    """The likeliest alignment of each part in turn, from log-probabilities (n, 3), when changes cost (Viterbi)."""
    scores, paths = [0.0] * 3, [list[int]() for _ in range(3)]
    for row in evidence.tolist():
        leader = max(range(3), key=scores.__getitem__)
        sources = [which if scores[which] >= scores[leader] - CHANGE_COST else leader for which in range(3)]
        scores = [scores[s] - CHANGE_COST * (s != which) + row[which] for which, s in enumerate(sources)]
        paths = [[*paths[source], which] for which, source in enumerate(sources)]
    return paths[max(range(3), key=scores.__getitem__)]


def _anchor(structure: Structure, odds: Floats, part: int, above: list[int], alignment: Ints, bands: Bools) -> int:
    """What a column's part, or a frame's whole content, lines up with."""
    which, holder, frame = alignment[part], int(structure.up[part]), int(structure.frame[part])
    fills_frame = holder == frame or structure.up[holder] == frame
    alike = [other for other in above if alignment[other] == which]
    if fills_frame and bands[frame]:
        page = CANVAS_NODE if which == MIDDLE else MARGINS_NODE
        return max(
            [page, frame, *alike[-1:]] if which in (START, FINISH) else [page, *alike[-1:]], key=odds.__getitem__
        )
    if alike:
        return alike[-1]
    if holder != frame:
        return holder
    return frame if which == MIDDLE else NONE
