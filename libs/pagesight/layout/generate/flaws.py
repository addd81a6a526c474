"""What a designer would hold against a placed structure, which pairwise odds cannot see."""

from itertools import pairwise

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate.structure import NONE, Structure, X, Y
from pagesight.layout.problem import TEXT

HOLE_COST, STRANDED_COST, BROKEN_COST = 20.0, 2.0, 1.2
HEADING_STEP = 1.2  # text this much larger than the text after it is that text's heading
ORDINARY_HOLE = 0.35  # of a row's height; parts a little shorter than their row leave no hole to speak of


def flaws(structure: Structure, boxes: Floats) -> float:
    """Their summed cost in log-odds, for elements placed at `boxes` (N, 4)."""
    return (
        HOLE_COST * holes(structure, structure.bounds(boxes, 0))
        + STRANDED_COST * stranded_headings(structure)
        + BROKEN_COST * broken_lists(structure)
    )


def holes(structure: Structure, edges: Floats) -> float:
    """The page left empty under or above the shorter parts of rows, in screens. `edges` is (T, 4)."""
    sizes, empty = edges[:, 2:] - edges[:, :2], 0.0
    for node, axis, parts in structure.runs:
        if axis == X:
            empty += float(sizes[parts, X] @ ((1 - ORDINARY_HOLE) * sizes[node, Y] - sizes[parts, Y]).clip(0))
    return empty / (structure.facts.width * structure.facts.width / 2)


def stranded_headings(structure: Structure) -> int:
    """Headings that end a column of several things, while what they introduce starts somewhere else."""
    facts, count = structure.facts, 0
    size = np.where(np.isnan(facts.font), 10 * HEADING_STEP ** (2 * facts.importance), facts.font)
    for _, axis, parts in structure.runs:
        last = structure.element[parts[-1]]
        if axis == Y and last != NONE and facts.label[last] == TEXT:
            siblings = facts.children[facts.parent[last]]
            rank = siblings.index(last)
            neighbours = siblings[max(rank - 1, 0) : rank] + siblings[rank + 1 : rank + 2]
            texts = [size[index] for index in neighbours if facts.label[index] == TEXT]
            count += bool(last != siblings[-1] and texts and size[last] >= HEADING_STEP * max(texts))
    return count


def broken_lists(structure: Structure) -> int:
    """Places where like neighbours are parted by the structure, although they are not items of one grid."""
    facts, count = structure.facts, 0
    for siblings in facts.children.values():
        for before, after in pairwise(siblings):
            first, second = structure.up[structure.node_of[[before, after]]]
            if facts.look[before] == facts.look[after] and first != second:
                count += structure.look[first] != structure.look[second]
    return int(count)
