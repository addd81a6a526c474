"""Elements at another size, with their type, corners and contents in proportion."""

import math

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.design import Element
from pagesight.layout.problem import Problem
from pagesight.layout.validity import corners
from pagesight.steering.craft import IN_LINE_PX, lines
from pagesight.text import Fonts, line_height, shape_element
from pagesight.text.element import PLAIN, font_weight

LARGEST_FONT_PX = 2000
LABEL_FILL = 0.8  # of a control's width; the rest is its padding


def resized(
    problem: Problem, chosen: Bools, factor: float, rewrap: bool, fonts: Fonts
) -> tuple[tuple[Element, ...], Floats]:
    """All elements and boxes (N, 4), with the `chosen` (N,) scaled about their centres.

    With `rewrap`, the chosen are texts, which keep their width and take the lines that they then need.
    """
    elements, old, boxes = list(problem.elements), problem.boxes, problem.boxes.copy()
    for index in np.flatnonzero(chosen).tolist():
        # An even number of pixels keeps the centre where it is and the edges whole.
        growth = 2 * np.round(old[index, 2:] * (factor - 1) / 2)
        elements[index] = _restyled(elements[index], factor)
        if _keeps_width(problem, index, elements[index], fonts):
            growth[0] = 0
        if rewrap:
            if (wrapped := _rewrapped(problem.elements[index], elements[index], fonts)) is None:
                return problem.elements, old
            elements[index], height = wrapped
            growth = np.array([0, 2 * math.ceil(max(height - old[index, 3], 2) / 2)])
        boxes[index] += [*(-growth / 2), *growth]
        for inner in np.flatnonzero(problem.ancestors[index]).tolist():
            elements[inner] = _restyled(elements[inner], factor)
            boxes[inner] = _followed(old[inner], old[problem.parent[inner]], boxes[problem.parent[inner]])
    return tuple(elements), boxes


def _keeps_width(problem: Problem, index: int, new: Element, fonts: Fonts) -> bool:
    """A field, or a button that is flush with a sibling on both sides, only grows taller, if its label still fits."""
    if new.label not in ("button", "input") or new.aspect_ratio or not problem.is_leaf[index]:
        return False
    sides = corners(problem.boxes)[:, ::2]
    flush = (np.abs(sides - sides[index]).max(1) <= IN_LINE_PX) & (problem.parent == problem.parent[index])
    label_width = shape_element(new, fonts).width(new.font_size or 0)
    return bool((new.label == "input" or flush.sum() > 1) and label_width <= LABEL_FILL * problem.boxes[index, 2])


def _followed(box: Floats, old_frame: Floats, frame: Floats) -> Floats:
    """A child's box once its parent's has changed. What was centred stays so."""
    zoom = frame[2:] / old_frame[2:]
    near, far = frame[:2] + np.minimum(np.round((corners(box).reshape(2, 2) - old_frame[:2]) * zoom), frame[2:])
    size = np.maximum(far - near, 1)
    centres = lines(np.stack([box, old_frame]))[:, 1]
    centred = np.abs(centres[0] - centres[1]) <= IN_LINE_PX
    return np.append(np.where(centred, frame[:2] + (frame[2:] - size) // 2, near), size)


def _restyled(element: Element, factor: float) -> Element:
    changes: dict[str, object] = {}
    if element.font_size:
        changes["font_size"] = min(max(math.floor(10 * element.font_size * factor) / 10, 0.1), LARGEST_FONT_PX)
    if style := element.style:
        lengths = {name: getattr(style, name) for name in ("radius", "letter_spacing")}
        changes["style"] = style.model_copy(update={n: round(px * factor, 2) for n, px in lengths.items() if px})
    new = element.model_copy(update=changes)
    if font_weight(new) == font_weight(element):  # an unstated weight follows the size
        return new
    return new.model_copy(
        update={"style": (new.style or PLAIN).model_copy(update={"font_weight": font_weight(element)})}
    )


def _rewrapped(old: Element, new: Element, fonts: Fonts) -> tuple[Element, float] | None:
    """The text with its new number of lines, and its height. None if that is unknown or a word would be cut."""
    if not (new.text and new.font_size and old.font_size and old.box) or new.aspect_ratio:
        return None
    paragraph, width = shape_element(new, fonts), old.box.width
    count = len(paragraph.wrap(width, new.font_size))
    # A one-line label that breaks in two looks like a mistake.
    if paragraph.min_width(new.font_size) > width or count > 1 == len(paragraph.wrap(width, old.font_size)):
        return None
    spacing = (new.style and new.style.line_height) or line_height(new.font_size)
    return new.model_copy(update={"lines": count}), count * spacing * new.font_size
