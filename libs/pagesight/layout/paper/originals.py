"""The "original" size of each element, which the authors' bounds start from, and the height of a growing page."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import Element
from pagesight.layout.energies.scene import LINE_HEIGHT
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.text import Fonts, shape_element

FONT_PX = (12, 14, 17, 25, 44)  # the median font size of each importance on the training pages
AREA_PX2 = (256, 4_000, 25_000, 100_000, 520_000)  # and the median area of the other labels
PLAIN_IMPORTANCE = 1  # body text, a button
MEASURE_EM = 35  # a comfortable length of line
PADDING_EM = (2.0, 1.6)  # around the caption of a button or a field: both sides together
ROOM = 2.0  # the area that a container or a page needs, over the area of its children


def original_sizes(problem: Problem, fonts: Fonts | None = None) -> Floats:
    """(N, 2) the given size, or one that suits the importance or the text. NaN where a parent wraps its children."""
    sizes = problem.sizes.copy()
    for index in np.flatnonzero(np.isnan(sizes[:, 0])):
        element = problem.elements[index]
        if element.aspect_ratio:
            height = _height_at_ratio(element, element.aspect_ratio)
            sizes[index] = height * element.aspect_ratio, height
        elif problem.is_leaf[index]:
            sizes[index] = _text_size(element, problem.canvas.width, fonts)
    return sizes


def font_size(element: Element) -> float:
    """The size of an element's text at its original size."""
    return element.font_size or FONT_PX[_importance(element)]


def page_height(problem: Problem, sizes: Floats) -> float:
    """The canvas's height, or else one that leaves room for elements of these `sizes` (N, 2) and their given boxes."""
    if problem.canvas.height:
        return problem.canvas.height
    fitted = sizes * np.minimum(problem.canvas.width / sizes[:, :1], 1)
    area = np.nan_to_num(fitted.prod(axis=1))
    for parent, children in reversed(problem.children.items()):
        if parent != NO_PARENT and np.isnan(sizes[parent, 0]):
            area[parent] = ROOM * area[children].sum()
    by_area = ROOM * area[problem.children[NO_PARENT]].sum() / problem.canvas.width
    bottoms = problem.boxes[:, 1] + problem.boxes[:, 3]
    if np.isfinite(bottoms).all():  # a finished page: keep its area, at this width
        widest = max(float((problem.boxes[:, 0] + problem.boxes[:, 2]).max()), problem.canvas.width)
        by_area = bottoms.max() * widest / problem.canvas.width
    return float(np.ceil(np.nanmax([by_area, *fitted[:, 1], *bottoms, 16])))


def _importance(element: Element) -> int:
    return PLAIN_IMPORTANCE if element.importance is None else element.importance


def _height_at_ratio(element: Element, ratio: float) -> float:
    if element.label in ("text", "button"):
        padding = PADDING_EM[1] if element.label == "button" else 0
        return ((element.lines or 1) * LINE_HEIGHT + padding) * font_size(element)
    return float(np.sqrt(AREA_PX2[_importance(element)] / ratio))


def _text_size(element: Element, widest: float, fonts: Fonts | None) -> tuple[float, float]:
    if not element.text:  # a container that was given no children after all
        side = float(np.sqrt(AREA_PX2[_importance(element)]))
        return side, side
    size, style = font_size(element), element.style
    paragraph = shape_element(element, fonts)
    width = max(min(paragraph.width(size), MEASURE_EM * size, widest), paragraph.min_width(size), size)
    height = paragraph.height(width, size, style.line_height if style else None)
    across, down = (0, 0) if element.label == "text" else PADDING_EM
    return width + across * size, height + down * size
