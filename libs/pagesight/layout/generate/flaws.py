"""What a designer would hold against a structure, whatever the prior thinks of it. Costs are in log-odds."""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.structure import Structure, X, Y
from pagesight.layout.problem import GRAPHIC, TEXT

HOLE_COST, STRANDED_COST, BROKEN_COST = 20.0, 3.0, 3.0
HEADING_STEP = 1.2  # text this much larger than the text after it is that text's heading
SAME_HEIGHT = 0.2  # in the logarithm
ORDINARY_HOLE = 0.35  # of a row's height; parts a little shorter than their row leave no hole to speak of


def holes(structure: Structure, boxes: Floats) -> float:
    """The cost of the page left empty under or above the shorter parts of rows, with elements at `boxes` (N, 4)."""
    edges = structure.bounds(boxes, 0)
    sizes, empty = edges[:, 2:] - edges[:, :2], 0.0
    for node, axis, parts in structure.runs:
        if axis == X:
            empty += float(sizes[parts, X] @ ((1 - ORDINARY_HOLE) * sizes[node, Y] - sizes[parts, Y]).clip(0))
    return HOLE_COST * empty / (structure.facts.width * structure.facts.width / 2)


def run_flaws(facts: Facts, held: list[int]) -> Floats:
    """(n, n, 2) the cost of a row, and of a column, from one of the siblings `held` to another."""
    costs = np.repeat(BROKEN_COST * _broken_lists(facts, held)[..., None], 2, axis=-1)
    headings = _headings(facts, held)
    costs[:, headings, Y] += STRANDED_COST
    costs[headings & _under_a_label(facts, held)] += STRANDED_COST
    return costs


def _headings(facts: Facts, held: list[int]) -> Bools:
    """(n,) the texts that introduce what follows them, and so should not end a column."""
    size = np.where(np.isnan(facts.font), 10 * HEADING_STEP ** (2 * facts.importance), facts.font)[held]
    size = np.pad(np.where(facts.label[held] == TEXT, size, np.nan), 1, constant_values=np.nan)
    found = size[1:-1] >= HEADING_STEP * np.fmax(size[:-2], size[2:])
    found[-1] = False
    return np.asarray(found)


def _under_a_label(facts: Facts, held: list[int]) -> Bools:
    """(n,) what follows a lone line of text, as a heading follows its kicker. The two should not be parted."""
    label = facts.label[held]
    line = (label == TEXT) & (facts.guess[held, Y] < 2 * np.nan_to_num(facts.font[held]))
    lone = line & ~np.append(False, np.isin(label[:-1], (TEXT, GRAPHIC)))
    return np.append(False, lone[:-1])


def _broken_lists(facts: Facts, held: list[int]) -> Floats:
    """(n, n) at how many of its two ends a span takes part of a list of like things, along with something else."""
    look, height = facts.look[held], np.log(facts.guess[held, Y])
    continues = (look[1:] == look[:-1]) & ~(np.abs(np.diff(height)) > SAME_HEIGHT)
    lists = np.append(0, np.cumsum(~continues))
    ends = np.append(False, continues)[:, None].astype(float) + np.append(continues, False)
    return np.asarray(ends * (lists[:, None] != lists))
