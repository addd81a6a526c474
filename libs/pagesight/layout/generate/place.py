"""From a structure to boxes: one linear program weighs sizes, spacing, shared lines and the prior's places."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.generate import features as f
from pagesight.layout.generate.grid import Grid
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.prior import Prediction
from pagesight.layout.generate.program import Program, extent, inset, line, minus
from pagesight.layout.generate.shapes import Rule, Shape
from pagesight.layout.generate.spacing import APART, EVEN, PAGE_END_PX, Spacing
from pagesight.layout.generate.structure import CANVAS_NODE, FIRST_NODE, MARGINS_NODE, NONE, ROW, Structure, X, Y
from pagesight.layout.generate.ties import choose_ties
from pagesight.layout.problem import NO_GROUP, Problem
from pagesight.layout.validity import corners

FIXED = 1e5
HELD = 3e3  # locks, groups, ratios, legibility and max_change
SHRINKING = 40.0
GROWING = 25.0
TIGHT = 0.5  # a run is no larger than its largest part
PLACE_TRUST = 0.7  # neighbours' predicted places are far from independent
MARGIN_TRUST = 2.0
STYLE_MARGIN = 0.25  # a style's wide margin gives way before the gaps between things do
SIZE_TRUST = 2.0
SMALLEST_MARGIN_PX = 16
SAME_RATIO = 0.012
BAND_ODDS = -1.0  # a fill that stops short of the edges by mistake looks worse than one that spans them by mistake
NEARLY_BAND = 0.9  # of the page's width; a sliver at each side would look like a mistake
ROUNDING_NUDGE = 0.01  # so that edges that are equal, but for noise, round the same way


class Placed(NamedTuple):
    boxes: Floats
    """(N, 4) in whole pixels."""
    height: float
    strain: float
    """The price of the wishes that had to give."""
    alignment: Ints
    """(N,) the line by which each element is aligned across the page."""


@dataclass(frozen=True, eq=False)
class Plan:
    """A structure that fits its width, with its elements' shapes and what the prior makes of it."""

    problem: Problem
    structure: Structure
    shapes: list[Shape]
    prediction: Prediction

    def place(self, habits: Habits, reach: float | None = None) -> Placed:
        """`reach` is how many pixels an edge may stray from the element's given box."""
        widths = self.prediction.quantiles[self.structure.node_of, f.SIZE.start, 1]
        placed = self._place(habits, reach, bands := self._bands(widths))
        stretched = self._bands(np.maximum(widths, placed.boxes[:, 2]))  # shared lines may have left slivers
        return placed if np.array_equal(stretched, bands) else self._place(habits, reach, stretched)

    def _place(self, habits: Habits, reach: float | None, bands: Bools) -> Placed:
        structure, program = self.structure, Program(len(self.structure))
        quantiles = habits.applied_to(self.prediction.quantiles, structure)
        ties, alignment = choose_ties(structure, self.prediction.lines, bands, habits.centring)
        self._wish_for_page(program, quantiles, bands, habits)
        self._wish_for_sizes(program, quantiles)
        extents = self._extents(quantiles)
        self._wish_for_runs(program, extents)
        Grid(program, structure, extents, bands, self.prediction.lines).wish()
        self._wish_for_controls(program, reach)
        Spacing(program, structure, quantiles, alignment, bands).wish()
        self._wish_for_foot(program)
        for node, other, axis, which, price in ties:
            program.equal(line(node, axis, which), line(other, axis, which), price)
        edges, strain = program.solve()
        edges = np.floor(edges + 0.5 + ROUNDING_NUDGE)
        own = edges[structure.node_of]
        boxes = np.hstack([own[:, :2], np.maximum(own[:, 2:] - own[:, :2], 1)])
        return Placed(boxes, float(edges[CANVAS_NODE, 3]), strain, alignment[structure.node_of])

    def _bands(self, widths: Floats) -> Bools:
        """(T,) the canvas, and the elements that span it from side to side. `widths` (N,) are about theirs."""
        structure, width = self.structure, self.structure.facts.width
        spanning = self.prediction.lines[CANVAS_NODE, :, X][:, (f.START, f.FINISH)].min(1) > BAND_ODDS
        bands = np.zeros(len(structure), dtype=bool)
        bands[CANVAS_NODE] = True
        for node, shape, own in zip(structure.node_of.tolist(), self.shapes, widths.tolist(), strict=True):
            holder = structure.up[node]
            alone = holder == structure.frame[node] or (
                structure.kind[holder] != ROW and structure.up[holder] == structure.frame[node]
            )
            free = shape.rule in (Rule.WRAP, Rule.SCALE) and shape.element.label != "text"
            free &= shape.element.natural_size is None
            likely = spanning[node] or own > NEARLY_BAND * width
            wide = likely if free else shape.width >= width - 2 * f.BLEED_PX
            bands[node] = alone and bands[structure.frame[node]] and (wide or shape.spans)
        return bands

    def _wish_for_page(self, program: Program, quantiles: Floats, bands: Bools, habits: Habits) -> None:
        structure, facts = self.structure, self.structure.facts
        for side, value in enumerate((0, 0, np.floor(facts.width), np.floor(facts.height))):
            if not np.isnan(value):
                program.wish([(4 * CANVAS_NODE + side, 1)], value, FIXED, FIXED)
        margin = inset(MARGINS_NODE, CANVAS_NODE, X)
        program.equal(margin, inset(MARGINS_NODE, CANVAS_NODE, X + 2), FIXED)
        program.expect(margin, quantiles[MARGINS_NODE, f.INSETS.start].round().tolist(), MARGIN_TRUST)
        if habits.margin is not None:
            program.wish(margin, round(habits.margin * facts.width), STYLE_MARGIN, EVEN)
        program.at_least(margin, SMALLEST_MARGIN_PX, EVEN)
        centres = quantiles[:, f.CENTRE].tolist()
        for node in structure.node_of.tolist():
            for axis in (X, Y):
                if not np.isnan(centres[node][axis][0]):
                    program.expect(line(node, axis, f.MIDDLE), centres[node][axis], PLACE_TRUST)
            if bands[node]:
                for side in (X, X + 2):
                    program.wish(inset(node, CANVAS_NODE, side), 0, 0, 4 * EVEN)

    def _wish_for_foot(self, program: Program) -> None:
        """The prior learnt from screens cut at the fold. A draft that stays clear of the bottom edge still does."""
        problem, boxes = self.problem, self.problem.boxes
        clear = (problem.canvas.height or np.nan) - (boxes[:, 1] + boxes[:, 3]).max()
        if clear > 0:
            program.at_least(inset(FIRST_NODE, CANVAS_NODE, Y + 2), min(clear, PAGE_END_PX), 4 * EVEN)

    def _wish_for_sizes(self, program: Program, quantiles: Floats) -> None:
        structure, facts = self.structure, self.structure.facts
        sizes, earlier = quantiles[:, f.SIZE].tolist(), dict[tuple[int, int, int], list[tuple[int, Shape]]]()
        for index, (node, shape) in enumerate(zip(structure.node_of.tolist(), self.shapes, strict=True)):
            width, height, is_leaf = extent(node, X), extent(node, Y), node not in structure.parts
            if shape.rule is Rule.WRAP:
                program.expect(width, sizes[node][X], 1)
                program.expect(height, sizes[node][Y], 1)
                for size in (width, height):
                    program.at_least(size, 1, HELD)
                if shape.element.natural_size:  # it was narrowed to fit, and stays so
                    program.wish(width, round(shape.width), 2 * EVEN, 2 * EVEN)
                    program.at_least(height, round(shape.height) * (shape.element.label == "image"), EVEN)
                continue
            short = X if shape.width < shape.height else Y
            natural: list[float] = [max(1, round(shape.width)), max(1, round(shape.height))]
            if shape.rule is Rule.SCALE:
                natural = [shape.width, shape.height]
            program.at_least(extent(node, short), max(1, np.ceil(shape.least_scale * natural[short] - 1e-6)), HELD)
            if shape.element.aspect_ratio or is_leaf:
                program.wish(
                    minus(extent(node, 1 - short), extent(node, short), natural[1 - short] / natural[short]),
                    0,
                    HELD,
                    HELD,
                )
            if shape.rule is Rule.SCALE:
                program.expect(extent(node, 1 - short), sizes[node][1 - short], SIZE_TRUST)
                alike = earlier.setdefault((facts.look[index], shape.lines, structure.look[structure.frame[node]]), [])
                twin = next((other for other, like in reversed(alike) if _scale_together(shape, like)), None)
                if twin is not None:
                    program.equal(height, extent(twin, Y), 4 * EVEN)
                alike.append((node, shape))
            elif is_leaf:
                program.wish(extent(node, 1 - short), natural[1 - short], SHRINKING, HELD)
            else:
                over = HELD if shape.least_scale == 1 else GROWING
                for axis in (X, Y):
                    program.wish(extent(node, axis), natural[axis], max(over, SHRINKING), over)

    def _extents(self, quantiles: Floats) -> Floats:
        """(T, 2) about how large each node will be."""
        structure = self.structure
        sizes = np.array([(shape.width, shape.height) for shape in self.shapes])
        free = np.array([shape.rule in (Rule.WRAP, Rule.SCALE) for shape in self.shapes])
        sizes[free] = quantiles[structure.node_of[free], f.SIZE, 1]
        return structure.extents(sizes, f.USUAL_GAP_PX)[0]

    def _wish_for_runs(self, program: Program, extents: Floats) -> None:
        structure = self.structure
        for node, axis, parts in structure.runs:
            across, largest = 1 - axis, parts[int(extents[parts, 1 - axis].argmax())]
            program.wish(inset(parts[0], node, axis), 0, FIXED, FIXED)
            program.wish(inset(parts[-1], node, axis + 2), 0, FIXED, FIXED)
            for part in parts:
                for side in (across, across + 2):
                    program.wish(inset(part, node, side), 0, APART, TIGHT * (part == largest))
            cards = [
                p for p in parts if structure.element[p] != NONE and self.shapes[structure.element[p]].rule is Rule.WRAP
            ]
            for first, second in pairwise(cards):
                if structure.facts.look[structure.element[first]] == structure.facts.look[structure.element[second]]:
                    program.equal(extent(first, across), extent(second, across), EVEN)
                    if axis == X and extents[first, X] > 120:
                        program.equal(extent(first, X), extent(second, X), EVEN)

    def _wish_for_controls(self, program: Program, reach: float | None) -> None:
        problem, nodes = self.problem, self.structure.node_of.tolist()
        given, leaders = corners(problem.boxes), dict[int, int]()
        for index, node in enumerate(nodes):
            leader = index if problem.group[index] == NO_GROUP else leaders.setdefault(problem.group[index], index)
            for axis in (X, Y):
                start = line(node, axis, f.START)
                if problem.position_locked[index]:
                    program.wish(start, given[index, axis], APART / 2, APART / 2)
                if leader != index:
                    offset = given[index, axis] - given[leader, axis]
                    program.wish(minus(start, line(nodes[leader], axis, f.START)), offset, APART / 2, APART / 2)
            if reach is not None and not np.isnan(given[index, 0]):
                for side, edge in enumerate(given[index]):
                    program.wish([(4 * node + side, 1)], np.ceil(edge - reach), HELD, 0)
                    program.wish([(4 * node + side, 1)], np.floor(edge + reach), 0, HELD)


def _scale_together(shape: Shape, other: Shape) -> bool:
    """Like lines of text share a height, and like pictures a size."""
    same_ratio = abs(np.log(shape.width / shape.height * other.height / other.width)) < SAME_RATIO
    return bool(same_ratio or shape.element.label == "text")
