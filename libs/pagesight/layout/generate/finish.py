"""From placed boxes to a finished, valid design."""

from dataclasses import dataclass

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import Design, Element, ElementStyle
from pagesight.layout.generate.facts import text_height_em
from pagesight.layout.generate.features import MIDDLE
from pagesight.layout.generate.parse import SMALLEST_GAP_PX
from pagesight.layout.generate.place import Placed, Plan
from pagesight.layout.generate.shapes import LEGIBLE_PX, Rule, Shape
from pagesight.layout.problem import NO_GROUP, Problem
from pagesight.layout.repair import repair
from pagesight.layout.validity import corners, is_valid

SHRUNK = 0.98  # of its height; above this a difference is rounding


@dataclass(frozen=True, eq=False)
class Candidate:
    plan: Plan
    placed: Placed
    doubt: float
    """What speaks against its reading, its structure and its variation, in log-odds."""

    def scales(self) -> Floats:
        """(N,) how far each element of a settled size had to shrink; 1 for the others."""
        shapes = self.plan.shapes
        wanted = np.array(
            [np.nan if s.rule in (Rule.SCALE, Rule.WRAP) else round(s.width) * round(s.height) for s in shapes]
        )
        return np.asarray(np.sqrt(np.fmin(self.placed.boxes[:, 2:].prod(1) / np.maximum(wanted, 1), 1)))

    def design(self, reach: float | None) -> Design:
        """Raises `CannotFit` if it cannot be made valid."""
        problem, shapes, boxes = self.plan.problem, self.plan.shapes, self.placed.boxes
        if not _holds(problem, boxes, reach):
            boxes = repair(problem, boxes, reach=reach, gap=2 * SMALLEST_GAP_PX)
        height = problem.canvas.height or max(self.placed.height, problem.height(boxes))
        design = problem.design(boxes, height=height)
        centred = (self.placed.alignment == MIDDLE).tolist()
        elements = [_typeset(*parts) for parts in zip(design.elements, shapes, centred, strict=True)]
        return design.model_copy(update={"elements": elements})


def _holds(problem: Problem, boxes: Floats, reach: float | None) -> bool:
    """Whether the boxes are valid and owe nothing to locks, groups or `max_change`."""
    if (problem.position_locked | problem.size_locked | (problem.group != NO_GROUP)).any():
        return False
    strays = reach is not None and (np.abs(corners(boxes) - corners(problem.boxes)) > reach).any()
    return not strays and is_valid(problem, boxes)


def _typeset(element: Element, shape: Shape, centred: bool) -> Element:
    """The element with the font size, line count and text alignment that its new box calls for."""
    box, changes = element.box, dict[str, object]()
    assert box is not None
    if shape.font > 0:
        scale = 1 if shape.rule is Rule.SCALE else box.height / shape.height
        smaller = max(min(shape.font, LEGIBLE_PX), round(shape.font * scale, 1))
        changes["font_size"] = shape.font if scale > SHRUNK or box.height >= shape.height - 1 else smaller
    elif element.label == "text":
        changes["font_size"] = min(max(1, round(box.height / float(text_height_em(shape.lines)), 1)), 2000)
    size, lines = element.natural_size if element.size else None, element.lines or shape.lines
    if shape.paragraph and element.label == "text":
        original = shape.element.natural_size
        if original is None or abs(original.width - box.width) > 1 or shape.height > original.height + 1:
            changes |= {"lines": (lines := shape.lines), "size": None}
        if centred and lines > 1 and not (element.style and element.style.text_align):
            changes["style"] = (element.style or ElementStyle()).model_copy(update={"text_align": "center"})
    elif size and changes.get("font_size", element.font_size) != element.font_size:
        changes["size"] = None
    return element.model_copy(update=changes) if changes else element
