"""Gaps and padding: what the prior expects, evened out between like things and put on a spacing scale."""

from itertools import pairwise

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.layout.generate.features import CENTRE, GAP, INSETS, MIDDLE, START
from pagesight.layout.generate.parse import SMALLEST_GAP_PX
from pagesight.layout.generate.program import Program, Sum, gap, inset, line, minus
from pagesight.layout.generate.structure import CANVAS_NODE, COLUMN, ROW, Structure, X, Y
from pagesight.layout.generate.ties import pooled, roles
from pagesight.layout.problem import BUTTON, INPUT, TEXT

APART = 1e3  # siblings never overlap, and children stay inside
CLEAR = 30.0  # words touch nothing
EASY = 0.25
EVEN = 1.5
EASY_GAP_PX = 8
EASY_PAGE_EDGE_PX = 20
ALIKE_GAPS = 2.2  # gaps between like things are made equal when predicted within this factor
ALIKE_PITCHES = 1.45
BALANCE = 0.1


def on_scale(pixels: Floats) -> Floats:
    """Distances on a spacing scale whose step grows with them."""
    step = np.select([pixels < 16, pixels < 48], [2, 4], 8)
    return np.asarray((pixels / step).round() * step)


def wish_for_spacing(program: Program, structure: Structure, quantiles: Floats, alignment: Ints) -> None:
    """`quantiles` (T, 9, 3) are the prior's; `alignment` (T,) is the line by which each node is aligned."""
    role = roles(structure)
    expected = on_scale(pooled(quantiles, role)).tolist()
    worded = _worded_sides(structure)
    first_of_role: dict[tuple[int, int], Sum] = {}

    def repeat(node: int, side: int, total: Sum) -> None:
        if (first := first_of_role.setdefault((role[node], side), total)) is not total:
            program.equal(total, first, EVEN)

    for holder, parts in structure.parts.items():
        if structure.kind[holder] in (ROW, COLUMN):
            axis = int(structure.kind[holder]) - ROW
            pitched = axis == X and _even_pitch(program, structure, parts, quantiles[:, CENTRE.start, 1], alignment)
            if not pitched:
                _even_gaps(program, structure, parts, axis, [expected[part][GAP][1] for part in parts[1:]])
            for before, after in pairwise(parts):
                total = gap(before, after, axis)
                program.at_least(total, 0, APART)
                program.expect(total, expected[after][GAP], 1)
                if worded[before][axis + 2] or worded[after][axis]:
                    program.at_least(total, SMALLEST_GAP_PX, CLEAR)
                    program.at_least(total, EASY_GAP_PX, EASY)
                if not pitched:
                    repeat(after, -1, total)
            continue
        (content,) = parts
        for side in range(4):
            total = inset(content, holder, side)
            program.at_least(total, 0, APART)
            program.expect(total, expected[content][INSETS.start + side], 1)
            if worded[content][side]:
                program.at_least(total, SMALLEST_GAP_PX, CLEAR)
                program.at_least(total, EASY_PAGE_EDGE_PX if holder == CANVAS_NODE else EASY_GAP_PX, EASY)
            if side == Y or (side == X and alignment[content] == START):
                repeat(content, side, total)
        if holder != CANVAS_NODE and alignment[content] == START:
            program.at_least(minus(inset(content, holder, X + 2), inset(content, holder, X)), 0, BALANCE)
        if holder != CANVAS_NODE or np.isnan(structure.facts.height):
            program.at_least(minus(inset(content, holder, Y + 2), inset(content, holder, Y), 0.75), 0, BALANCE)


def _worded_sides(structure: Structure) -> list[list[bool]]:
    """For each node's left, top, right and bottom: whether words or a control may lie at that edge."""
    sides = [[kind in (TEXT, BUTTON, INPUT)] * 4 for kind in structure.kind.tolist()]
    for node, axis, parts in reversed(structure.runs):
        sides[node] = [any(sides[part][side] for part in parts) for side in range(4)]
        sides[node][axis], sides[node][axis + 2] = sides[parts[0]][axis], sides[parts[-1]][axis + 2]
    return sides


def _even_gaps(program: Program, structure: Structure, parts: list[int], axis: int, medians: list[float]) -> None:
    seen: dict[tuple[int, int], list[tuple[float, Sum]]] = {}
    for (before, after), median in zip(pairwise(parts), medians, strict=True):
        earlier = seen.setdefault((structure.look[before], structure.look[after]), [])
        total, size = gap(before, after, axis), median + SMALLEST_GAP_PX
        match = next((other for usual, other in reversed(earlier) if 1 / ALIKE_GAPS < size / usual < ALIKE_GAPS), None)
        if match:
            program.equal(total, match, EVEN)
        earlier.append((size, total))


def _even_pitch(program: Program, structure: Structure, parts: list[int], centres: Floats, alignment: Ints) -> bool:
    """Three or more columns in a row stand at equal steps, however ragged their text. Says whether these do."""
    steps = np.diff(centres[parts])
    if len(parts) < 3 or np.mean(structure.kind[parts] == COLUMN) <= 0.5:
        return False
    if len(set(structure.look[parts])) > 1 and steps.max() > ALIKE_PITCHES * steps.min():
        return False
    inner = [child for part in parts for child in structure.parts.get(part, ())]
    which = MIDDLE if np.mean(alignment[inner] == MIDDLE) > 0.5 else START
    pitches = [minus(line(after, X, which), line(before, X, which)) for before, after in pairwise(parts)]
    for first, second in pairwise(pitches):
        program.equal(first, second, EVEN)
    return True
