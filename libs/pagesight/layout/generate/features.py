"""A structure's nodes as the prior's inputs, and the quantities that the prior predicts for them."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate.structure import (
    CANVAS_NODE,
    COLUMN,
    FIRST_NODE,
    KINDS,
    MARGINS_NODE,
    NONE,
    ROW,
    Structure,
    X,
    Y,
)
from pagesight.layout.problem import NO_PARENT

USUAL_SCREEN_PX = np.array([1366.0, 768])
USUAL_GAP_PX = 16
TALLEST_SCREEN_PX = 1200  # on a taller canvas the prior is not told the height: it has only seen screens
FINE_GAP_PX = 8  # distances are predicted on a scale that is linear below this and logarithmic above
BLEED_PX = 2  # an element this close to both sides spans the canvas
WIDEST_MARGIN = 0.35

# Columns of `Inputs.links`, from which the network derives its features of pairs.
INDEX, END, UP, FRAME, PREVIOUS, KIND, LOOK, LOOK_BEFORE, LOOK_AFTER, LEVEL, TINT = range(11)
LOG_WIDTH, LOG_HEIGHT, LOG_ASPECT, REACH_X, REACH_Y, SHARE_X, SHARE_Y = range(11, 18)
# Quantities predicted for each node, each at three quantiles. Insets are from the frame: left, top, right, bottom.
SIZE, CENTRE, GAP, INSETS, QUANTITIES = slice(0, 2), slice(2, 4), 4, slice(5, 9), 9
QUANTILES = (0.2, 0.5, 0.8)
# Logits predicted for each pair of nodes: that they are side by side; that the siblings from one to the other are whole
# parts of one row, or of one column; and that they share a start, centre or end line on each axis.
BESIDE, SPANS, LINES = 0, slice(1, 3), slice(3, 9)
START, MIDDLE, FINISH = range(3)


class Inputs(NamedTuple):
    nodes: Floats
    """(T, F)"""
    links: Floats
    """(T, 18)"""
    guess: Floats
    """(T, 2) the rough sizes that predicted sizes are relative to."""


def screen_of(structure: Structure) -> Floats:
    """(2,) the canvas as the prior is told it; the height is NaN unless the page is one screen."""
    facts = structure.facts
    return np.array([facts.width, facts.height if facts.height <= TALLEST_SCREEN_PX else np.nan])


def inputs(structure: Structure) -> Inputs:
    facts, spread = structure.facts, structure.spread
    screen = screen_of(structure)
    scale = np.where(np.isnan(screen), USUAL_SCREEN_PX, screen)
    guess, held = structure.extents(facts.guess, USUAL_GAP_PX)
    guess[:FIRST_NODE] = scale
    guess = guess.clip(1)
    room = guess[structure.frame]
    rank, count, reach, total = _among_siblings(structure, guess)
    size, aspect, place = spread(facts.size), spread(facts.aspect), spread(facts.place) / scale
    colour = spread(facts.colour)
    colour[:FIRST_NODE] = facts.backdrop
    font, lines, importance = spread(facts.font), spread(facts.lines), spread(facts.importance)
    descendants = structure.end - np.arange(len(structure)) - 1
    look = structure.look
    measured = [
        np.log(size / 100) / 2,
        np.log(aspect) / 2,
        np.log(scale[X] / aspect / scale[Y]) / 2,
        np.log(font / 16),
        np.log(lines),
        np.log(spread(facts.letters)) / 3,
        np.abs(colour - colour[structure.frame]).mean(1),
        place[:, X],
    ]
    plain = [
        np.eye(KINDS)[structure.kind],
        np.eye(KINDS)[structure.kind[structure.up.clip(0)]],
        importance[:, None] == np.arange(5),
        np.log(guess / 100) / 2,
        guess / scale,
        guess / room,
        held / scale,
        held / guess,
        reach / room,
        total / room,
        _top(structure, reach) / held[CANVAS_NODE, Y].clip(1),
        np.log(guess[:, X] / guess[:, Y]) / 2,
        size >= scale - BLEED_PX,
        np.sin(size[:, X:Y] * np.pi / [600, 150, 40]),
        lines == 1,
        place[:, Y],
        colour - 0.5,
        np.ptp(colour, axis=1),
        rank == 0,
        rank == count - 1,
        (rank + 0.5) / count,
        np.log1p([rank, count - 1 - rank, descendants, np.bincount(look)[look] - 1]).T / 2,
        structure.frame == CANVAS_NODE,
        _repetition(structure, guess / room),
        np.tile([*np.log(scale / USUAL_SCREEN_PX), np.isnan(screen[Y]), bool(structure.runs)], (len(structure), 1)),
    ]
    known = [~np.isnan(column.reshape(len(structure), -1)[:, 0]) for column in measured]
    nodes = np.nan_to_num(np.column_stack([*measured, *known, *plain])).clip(-4, 4)

    after = np.full(len(structure), NONE)
    after[structure.previous[structure.previous != NONE]] = look[structure.previous != NONE]
    links = np.column_stack(
        [
            np.arange(len(structure)),
            structure.end,
            structure.up,
            structure.frame,
            structure.previous,
            structure.kind,
            look,
            np.where(structure.previous == NONE, NONE, look[structure.previous]),
            after,
            np.nan_to_num(np.where(np.isnan(font), importance, font), nan=NONE),
            np.nan_to_num((colour * 63).round() @ [1, 64, 4096], nan=NONE),
            np.log(guess),
            np.log(guess[:, X] / guess[:, Y]),
            reach / room,
            guess / scale,
        ]
    )
    return Inputs(nodes.astype(np.float32), links.astype(np.float32), guess)


def _among_siblings(structure: Structure, guess: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each node's rank and the number of its siblings (T,), and the summed sizes before it and of all (T, 2)."""
    rank, count = np.zeros(len(structure)), np.ones(len(structure))
    reach, total = np.zeros_like(guess), np.zeros_like(guess)
    for parts in structure.parts.values():
        sums = (guess[parts] + USUAL_GAP_PX).cumsum(0)
        rank[parts], count[parts] = np.arange(len(parts)), len(parts)
        reach[parts[1:]], total[parts] = sums[:-1], sums[-1]
    return rank, count, reach, total


def _repetition(structure: Structure, share: Floats) -> Floats:
    """(T, 7) the steps back and on to a like sibling, how many there are, and how much of the frame they would fill."""
    found = np.zeros((len(structure), 7))
    for parts in structure.parts.values():
        ranks: dict[int, list[int]] = {}
        for rank, look in enumerate(structure.look[parts].tolist()):
            ranks.setdefault(look, []).append(rank)
        for alike in (alike for alike in ranks.values() if len(alike) > 1):
            nodes, steps = [parts[rank] for rank in alike], np.diff(alike)
            found[nodes[1:], 0] = found[nodes[:-1], 1] = 1 / steps
            found[nodes[1:-1], 2] = steps[1:] == steps[:-1]
            found[nodes, 3], found[nodes, 4] = np.log(len(nodes)), np.linspace(-1, 1, len(nodes))
            found[nodes, 5:] = share[nodes].sum(0)
    return found


def _top(structure: Structure, reach: Floats) -> Floats:
    """(T,) how far down the page each node starts when everything is packed from the top."""
    top = np.where(structure.kind[structure.up] == ROW, 0, reach[:, Y])
    for node, parts in structure.parts.items():
        top[parts] += top[node]
    return top


def page_margin(structure: Structure, boxes: Floats) -> float:
    """Where a finished page's content starts, leaving aside bands that span the canvas; NaN if that is unclear."""
    facts = structure.facts
    spans = boxes[:, 2] >= facts.width - 2 * BLEED_PX
    lefts = boxes[((facts.parent == NO_PARENT) | spans[facts.parent]) & (boxes[:, 0] > BLEED_PX), 0]
    margin = float(lefts.min(initial=np.inf))
    return margin if margin <= WIDEST_MARGIN * facts.width else np.nan


def quantities(structure: Structure, edges: Floats) -> Floats:
    """(T, 9) in pixels, measured from every node's `edges` (T, 4); NaN where a node has no such quantity."""
    found = np.full((len(structure), QUANTITIES), np.nan)
    found[:, SIZE] = edges[:, 2:] - edges[:, :2]
    found[:, CENTRE] = (edges[:, 2:] + edges[:, :2]) / 2
    found[:, INSETS] = (edges - edges[structure.frame]) * [1, 1, -1, -1]
    for axis, kind in ((X, ROW), (Y, COLUMN)):
        later = np.flatnonzero((structure.previous != NONE) & (structure.kind[structure.up] == kind))
        found[later, GAP] = edges[later, axis] - edges[structure.previous[later], 2 + axis]
    found[CANVAS_NODE] = found[MARGINS_NODE, 1 : INSETS.start] = np.nan
    return found


def encode(pixels: Floats, guess: Floats, screen: Floats) -> Floats:
    """Quantities (T, 9) on the scales that the network predicts them on."""
    coded = np.arcsinh(pixels.clip(0) / FINE_GAP_PX) / 2
    coded[:, SIZE] = np.log(pixels[:, SIZE].clip(1) / guess)
    coded[:, CENTRE] = 4 * (pixels[:, CENTRE] / screen - 0.5)
    return np.asarray(coded)


def decode(coded: Floats, guess: Floats, screen: Floats) -> Floats:
    """The inverse of `encode`, for quantiles (T, 9, 3)."""
    coded = coded.astype(float).clip(-5, 5)
    pixels = (np.sinh(2 * coded) * FINE_GAP_PX).clip(0)
    pixels[:, SIZE] = np.exp(coded[:, SIZE]) * guess[..., None]
    pixels[:, CENTRE] = (coded[:, CENTRE] / 4 + 0.5) * screen[:, None]
    return np.asarray(pixels)


def lines_of(edges: Floats) -> Floats:
    """(T, 2, 3) each node's start, middle and finish line along each axis."""
    return np.stack([edges[:, :2], (edges[:, :2] + edges[:, 2:]) / 2, edges[:, 2:]], axis=-1)
