"""A phone page on a wide canvas. Its one column says nothing about how to use the width, so it is laid out afresh."""

import numpy as np

from pagesight.design import Design, Element, Size
from pagesight.layout.generate.shapes import ICON_PX, font_of
from pagesight.layout.problem import NO_GROUP, Problem

NARROW_SHARE = 0.6  # of the canvas's width
FEWEST_ELEMENTS = 5


def is_narrow_page(problem: Problem) -> bool:
    """Whether the boxes are a tall column at the canvas's left, with nothing held in place."""
    right, bottom = (problem.boxes[:, :2] + problem.boxes[:, 2:]).max(0)
    held = problem.position_locked.any() or (problem.group != NO_GROUP).any()
    return bool(
        len(problem) >= FEWEST_ELEMENTS and not held and right < min(NARROW_SHARE * problem.canvas.width, bottom)
    )


def loosened(problem: Problem) -> Problem:
    """Without the sizes that only the narrow column explains."""
    elements = map(_loose, problem.elements, problem.is_leaf.tolist(), np.nan_to_num(problem.aspect).tolist())
    return Problem(problem.canvas, tuple(elements), problem.parent)


def _loose(element: Element, is_leaf: bool, aspect: float) -> Element:
    size = element.natural_size
    assert size is not None
    changes: dict[str, object] = {"box": None, "size": Size(width=size.width, height=size.height)}
    if element.size_locked or size.width <= ICON_PX or element.label in ("button", "input"):
        return element.model_copy(update=changes)
    if element.text and is_leaf:
        changes |= {"size": None, "lines": None, "font_size": font_of(element)}
    elif is_leaf or element.aspect_ratio:
        changes |= {"size": None, "aspect_ratio": aspect}
    else:
        changes["size"] = None
    return element.model_copy(update=changes)


def restored(design: Design, problem: Problem) -> Design:
    """With the caller's own `size` and `aspect_ratio` back in place of the loosened ones."""
    elements = [
        placed.model_copy(update={"aspect_ratio": given.aspect_ratio, "size": placed.size and given.size})
        for placed, given in zip(design.elements, problem.elements, strict=True)
    ]
    return design.model_copy(update={"elements": elements})
