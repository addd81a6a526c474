"""Make moves on a finished layout. A move that would cost validity or craft, or break a caller's bound, is not made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pagesight.api.variations import Move, Recolour, Scale, Slide, Space, Swap, VariationJob
from pagesight.arrays import Bools, Floats
from pagesight.attention.analysis.targets import boxes_of
from pagesight.design import Design
from pagesight.errors import InvalidInput, name_ids
from pagesight.layout.problem import NO_GROUP, TEXT, Problem
from pagesight.layout.validity import corners
from pagesight.steering.craft import Craft
from pagesight.steering.recolour import recolour
from pagesight.steering.resize import resized
from pagesight.steering.settle import Bounds, Change, settle

LADDER = (1.0, 0.7, 0.4)  # powers of a factor to try, until one fits
NOTICEABLE_PX = 8.0


def vary(job: VariationJob, recipe: Sequence[Move]) -> tuple[Design, list[Move]]:
    """The job's design after a recipe, and those of its moves that were made."""
    design, made = job.design, list[Move]()
    for move in recipe:
        if changed := _Editor(job, design).make(move):
            design, made = changed, [*made, move]
    return design, made


class _Editor:
    def __init__(self, job: VariationJob, design: Design) -> None:
        self.job, self.design = job, design
        self.problem = problem = Problem.build(design)
        if np.isnan(problem.boxes).any():
            raise InvalidInput("Only a finished layout can be varied.", field="design", fix="Give every element a box.")
        self.free = problem.in_scope(job.scope)
        anchors = np.full_like(problem.boxes, np.nan)
        reach = np.inf if job.max_change is None else job.max_change * problem.canvas.width
        for index, name in enumerate(problem.ids):
            if name in job.anchors:
                anchors[index] = boxes_of([job.anchors[name]])[0]
        # An edge that validity has already taken further may stay where it is.
        now = corners(problem.boxes)
        self.bounds = Bounds(
            np.minimum(np.nan_to_num(corners(anchors) - reach, nan=-np.inf, neginf=-np.inf), now),
            np.maximum(np.nan_to_num(corners(anchors) + reach, nan=np.inf, posinf=np.inf), now),
            job.grows,
        )
        count = len(problem)
        self.no_change = Change(problem.boxes, np.zeros(count, dtype=bool), np.zeros((count, 2)), np.zeros(count))

    def make(self, move: Move) -> Design | None:
        if isinstance(move, Swap):
            return self._swap(move)
        chosen = self._named(move.elements if isinstance(move, Scale) else [move.element])
        if not self.free[chosen].all():
            return None
        if isinstance(move, Recolour):
            return recolour(self.design, move)
        for problem, change in self._attempts(move, chosen):
            if (settled := settle(self.problem, change, self.bounds)) and (design := self._accept(problem, *settled)):
                moved = np.abs(settled[0] - self.problem.boxes).max()
                return design if isinstance(move, Scale) or moved >= NOTICEABLE_PX else None
        return None

    def _attempts(self, move: Scale | Slide | Space, chosen: Bools) -> Iterator[tuple[Problem, Change]]:
        """Each with the elements as they would then be."""
        problem = self.problem
        if isinstance(move, Slide):
            yield problem, replace(self.no_change, pull=np.outer(chosen, (move.right, move.down)))
        elif isinstance(move, Space):
            yield problem, replace(self.no_change, respace=chosen * move.by)
        else:
            carried = np.asarray(problem.ancestors[chosen].any(0))
            if (problem.size_locked | (problem.group != NO_GROUP))[chosen | carried].any():
                return
            may_rewrap = move.factor > 1 and (problem.label[chosen] == TEXT).all() and not carried.any()
            for power in LADDER:
                for rewrap in (False, True)[: 1 + may_rewrap]:
                    elements, wanted = resized(problem, chosen & ~carried, move.factor**power, rewrap, self.job.fonts)
                    if (wanted != problem.boxes).any():
                        yield (
                            replace(problem, elements=elements),
                            replace(self.no_change, wanted=wanted, carried=carried),
                        )

    def _swap(self, move: Swap) -> Design | None:
        problem, axis = self.problem, int(move.direction == "column")
        first, between, second = (self._with_contents(names) for names in (move.first, move.between, move.second))
        if not self.free[first | second].all():
            return None
        edges = corners(problem.boxes)[:, axis::2]
        (start, first_end), (second_start, end) = (
            (edges[run, 0].min(), edges[run, 1].max()) for run in (first, second)
        )
        shift = first * (end - first_end) + second * (start - second_start)
        shift += between * ((end - second_start) - (first_end - start))
        boxes = problem.boxes.copy()
        boxes[:, axis] += shift
        split_groups = any(np.ptp(shift[problem.group == group]) for group in range(problem.group.max() + 1))
        if split_groups or shift[problem.position_locked].any():
            return None
        design = self._accept(problem, boxes, problem.height(boxes))
        if design is None:
            return None
        # Reading order follows the eye: the runs take each other's turn.
        order, places = np.arange(len(problem)), np.flatnonzero(first | between | second)
        order[places[np.argsort((2 * first + between)[places], kind="stable")]] = places
        ordered = [e.model_copy(update={"order": n}) for e, n in zip(design.elements, order.tolist(), strict=True)]
        final = Problem.build(design.model_copy(update={"elements": ordered}))
        return final.design(final.boxes)

    def _accept(self, problem: Problem, boxes: Floats, height: float) -> Design | None:
        edges, old = corners(boxes), self.problem.boxes
        if (edges < self.bounds.lowest - 1e-6).any() or (edges > self.bounds.highest + 1e-6).any():
            return None
        # A stated size would undo the change the next time that this layout is sent.
        elements = tuple(
            element.model_copy(update={"size": None}) if changed else element
            for element, changed in zip(problem.elements, (boxes[:, 2:] != old[:, 2:]).any(1), strict=True)
        )
        problem = replace(problem, elements=elements, canvas=problem.canvas.model_copy(update={"height": height}))
        if (boxes[:, 2:] < np.minimum(old[:, 2:], 1)).any():
            return None
        return problem.design(boxes) if Craft.of(problem, boxes).matches(Craft.of(self.problem, old)) else None

    def _named(self, names: Sequence[str]) -> Bools:
        if unknown := sorted(set(names) - set(self.problem.ids)):
            raise InvalidInput(f"A move names {name_ids(unknown)}, which the design lacks.", field="recipes")
        return np.array([name in names for name in self.problem.ids], dtype=bool)

    def _with_contents(self, names: Sequence[str]) -> Bools:
        named = self._named(names)
        return np.asarray(named | self.problem.ancestors[named].any(0))
