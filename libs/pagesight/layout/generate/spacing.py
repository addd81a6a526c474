"""Gaps and padding: what the prior expects, evened out between like things and put on a spacing scale."""

from itertools import pairwise

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.generate.features import CENTRE, GAP, INSETS, MIDDLE, START
from pagesight.layout.generate.parse import SMALLEST_GAP_PX
from pagesight.layout.generate.program import Program, Sum, gap, inset, line, minus
from pagesight.layout.generate.shapes import ICON_PX
from pagesight.layout.generate.structure import CANVAS_NODE, COLUMN, ROW, Structure, X, Y
from pagesight.layout.generate.ties import pooled, roles
from pagesight.layout.problem import BUTTON, CONTAINER, GRAPHIC, INPUT, TEXT

APART = 1e3  # siblings never overlap, and children stay inside
CLEAR = 30.0  # words touch nothing
COMFORT = 2.5  # above any one tie: words are not pushed against an edge to meet a line
EASY = 0.25
EVEN = 1.5
EASY_GAP_PX = 8
ICON_PADDING_PX = 6
BREATHING_PX = 16  # a gap is not squeezed below half of what was expected, or this, just to meet a line
EASY_PAGE_EDGE_PX = 16
ALIKE_GAPS = 2.2  # gaps between like things are made equal when predicted within this factor
ALIKE_PITCHES = 1.45
SLIVER_PX = 24  # a strip of page this thin between two bands looks like a mistake
PAGE_START_PX, PAGE_END_PX = 16, 40
WIDEST_END_PX = 120
HEADING_IMPORTANCE, HEADING_SPACE = 3, 1.8
BALANCE = 0.1


def on_scale(pixels: Floats) -> Floats:
    """Distances on a spacing scale whose step grows with them."""
    step = np.select([pixels < 16, pixels < 48], [2, 4], 8)
    return np.asarray((pixels / step).round() * step)


class Spacing:
    """Wishes for a structure's gaps and padding.

    `quantiles` (T, 9, 3) are the prior's, `alignment` (T,) is the line by which each node is aligned across the page,
    and `bands` (T,) marks the nodes that span it.
    """

    def __init__(
        self, program: Program, structure: Structure, quantiles: Floats, alignment: Ints, bands: Bools
    ) -> None:
        self.program, self.structure, self.alignment, self.bands = program, structure, alignment, bands
        self.centres = quantiles[:, CENTRE.start, 1]
        self.role = roles(structure)
        self.expected: list[list[list[float]]] = on_scale(pooled(quantiles, self.role)).tolist()
        small = structure.spread(structure.facts.guess).max(1) <= ICON_PX
        self.words = _at_sides(structure, np.isin(structure.kind, (TEXT, BUTTON, INPUT)))
        self.icons = _at_sides(structure, small & np.isin(structure.kind, (GRAPHIC, CONTAINER)))
        self._gaps_seen: dict[tuple[int, ...], list[tuple[float, Sum]]] = {}
        self._first_of_role: dict[tuple[int, int], Sum] = {}

    def wish(self) -> None:
        for holder, parts in self.structure.parts.items():
            if self.structure.kind[holder] in (ROW, COLUMN):
                self._gaps(parts, int(self.structure.kind[holder]) - ROW)
            else:
                self._padding(holder, parts[0])
                self._ends(holder, parts[0])

    def _repeat(self, node: int, quantity: int, total: Sum) -> None:
        """The same distance inside every repeated item."""
        if (first := self._first_of_role.setdefault((self.role[node], quantity), total)) is not total:
            self.program.equal(total, first, EVEN)

    def _gaps(self, parts: list[int], axis: int) -> None:
        program, structure, bands = self.program, self.structure, self.bands
        pitched = axis == X and _even_pitch(program, structure, parts, self.centres, self.alignment)
        if not pitched:
            self._even_gaps(parts, axis)
        if axis == Y:
            self._headings(parts)
        for before, after in pairwise(parts):
            total, expected = gap(before, after, axis), self.expected[after][GAP]
            program.at_least(total, 0, APART)
            program.expect(total, expected, 1)
            program.at_least(total, min(expected[1] / 2, BREATHING_PX), EASY)
            if self.words[before][axis + 2] or self.words[after][axis]:
                program.at_least(total, SMALLEST_GAP_PX, CLEAR)
                program.at_least(total, EASY_GAP_PX, COMFORT)
            if bands[before] and bands[after] and expected[0] < SLIVER_PX:
                program.wish(total, 0, 0, EVEN)
            if not pitched:
                self._repeat(after, GAP, total)

    def _headings(self, column: list[int]) -> None:
        """A heading lies closer to what it introduces than to the block before it."""
        structure, facts = self.structure, self.structure.facts
        for before, node, after in zip(column, column[1:], column[2:], strict=False):
            is_heading = (
                structure.kind[node] == TEXT and facts.importance[structure.element[node]] >= HEADING_IMPORTANCE
            )
            if is_heading and structure.kind[before] in (ROW, COLUMN):
                self.program.at_least(minus(gap(before, node, Y), gap(node, after, Y), HEADING_SPACE), 0, EASY)

    def _even_gaps(self, parts: list[int], axis: int) -> None:
        """Gaps between things of the same two looks are equal throughout a frame, unless clearly meant otherwise."""
        look, frame = self.structure.look, self.structure.frame[parts[0]]
        for before, after in pairwise(parts):
            earlier = self._gaps_seen.setdefault((frame, axis, look[before], look[after]), [])
            total, size = gap(before, after, axis), self.expected[after][GAP][1] + SMALLEST_GAP_PX
            tiles = axis == X and look[before] == look[after] and self.structure.kind[after] != TEXT
            alike = (other for usual, other in reversed(earlier) if 1 / ALIKE_GAPS < size / usual < ALIKE_GAPS)
            in_row = tiles and before != parts[0] and look[self.structure.previous[before]] == look[before]
            if match := earlier[-1][1] if in_row else next(alike, None):
                self.program.equal(total, match, EVEN)
            earlier.append((size, total))

    def _padding(self, frame: int, content: int) -> None:
        program, starts_left = self.program, self.alignment[content] == START
        insets = [inset(content, frame, side) for side in range(4)]
        for side, total in enumerate(insets):
            program.at_least(total, 0, APART)
            program.expect(total, self.expected[content][INSETS.start + side], 1)
            easy = EASY_PAGE_EDGE_PX if frame == CANVAS_NODE or (self.bands[frame] and side % 2 == X) else EASY_GAP_PX
            for words in self.words[content][side]:
                program.at_least(inset(words, frame, side), SMALLEST_GAP_PX, CLEAR)
                program.at_least(inset(words, frame, side), easy, COMFORT)
            for icon in self.icons[content][side] if frame != CANVAS_NODE else ():
                program.at_least(inset(icon, frame, side), ICON_PADDING_PX, COMFORT)
            if side == Y or (side == X and starts_left):
                self._repeat(content, INSETS.start + side, total)
        if frame != CANVAS_NODE:
            program.at_least(minus(insets[Y + 2], insets[Y], 0.75), 0, BALANCE)
            if starts_left:
                program.at_least(minus(insets[X + 2], insets[X]), 0, BALANCE)

    def _ends(self, frame: int, content: int) -> None:
        """A band at the top or bottom of its frame meets the edge; a page that grows otherwise has margins."""
        structure = self.structure
        stack = structure.parts[content] if structure.kind[content] == COLUMN else [content]
        grows = frame == CANVAS_NODE and np.isnan(structure.facts.height)
        for side, outermost in ((Y, stack[0]), (Y + 2, stack[-1])):
            if self.bands[outermost] and (grows or self.expected[content][INSETS.start + side][0] < SLIVER_PX):
                self.program.wish(inset(content, frame, side), 0, 0, EVEN)
            elif grows:
                self.program.at_least(inset(content, frame, side), PAGE_START_PX if side == Y else PAGE_END_PX, COMFORT)
                self.program.wish(inset(content, frame, side), WIDEST_END_PX, 0, EASY)


def _at_sides(structure: Structure, chosen: Bools) -> list[list[list[int]]]:
    """For each node's left, top, right and bottom: those of the `chosen` (T,) nodes that may lie at that edge."""
    sides = [[[node] if wanted else []] * 4 for node, wanted in enumerate(chosen.tolist())]
    for node, axis, parts in reversed(structure.runs):
        sides[node] = [[found for part in parts for found in sides[part][side]] for side in range(4)]
        sides[node][axis], sides[node][axis + 2] = sides[parts[0]][axis], sides[parts[-1]][axis + 2]
    return sides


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
