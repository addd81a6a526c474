"""How an element may give way when it has to become smaller."""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.problem import CONTAINER, GRAPHIC, IMAGE, INPUT, NO_PARENT, TEXT, Problem
from pagesight.text import shape_element
from pagesight.text.element import DEFAULT_FONT_PX

SMALLEST_SHARE = 0.5  # of its size; smaller than that it is no longer the element that the caller sent
CAPTION_MARGIN_EM = 1.0  # both sides of a button's caption together


def keeps_ratio(problem: Problem) -> Bools:
    """(N,) elements with a stated aspect ratio, and pictures that nothing sits on."""
    stated = np.array([element.aspect_ratio is not None for element in problem.elements], dtype=bool)
    return np.asarray(stated | (np.isin(problem.label, (GRAPHIC, IMAGE)) & problem.is_leaf))


def smallest(problem: Problem, sizes: Floats) -> Floats:
    """(N, 2) how far `sizes` may shrink. Text narrows to its longest word, and never loses height."""
    least = np.ceil(sizes * SMALLEST_SHARE)
    for index in np.flatnonzero(~keeps_ratio(problem)):
        element, label = problem.elements[index], problem.label[index]
        if label == CONTAINER and not element.text:
            least[index] = least[index] if problem.is_leaf[index] else 1
        elif element.text:
            paragraph, font = shape_element(element), element.font_size or DEFAULT_FONT_PX
            needed = paragraph.min_width(font) if label == TEXT else paragraph.width(font) + CAPTION_MARGIN_EM * font
            least[index] = max(least[index, 0], np.ceil(needed)), sizes[index, 1]
        elif label != IMAGE:
            least[index] = least[index, 0] if label == INPUT else sizes[index, 0], sizes[index, 1]
    return np.asarray(np.minimum(least, sizes))


def heights_at(problem: Problem, sizes: Floats, widths: Floats) -> Floats:
    """(N,) the heights that elements of `sizes` (N, 2) need at other `widths`: pictures scale and text reflows."""
    heights, narrower = sizes[:, 1].copy(), widths < sizes[:, 0] - 1
    if not narrower.any():
        return heights
    scales = keeps_ratio(problem)
    for index in np.flatnonzero(narrower):
        element, (width, height) = problem.elements[index], sizes[index]
        if scales[index]:
            heights[index] = max(1, round(height * widths[index] / width))
        elif element.text:
            paragraph, font = shape_element(element), element.font_size or DEFAULT_FONT_PX
            spacing = element.style.line_height if element.style else None
            added = paragraph.height(widths[index], font, spacing) - paragraph.height(width, font, spacing)
            heights[index] += np.ceil(added)
    return heights


def within_room(problem: Problem, boxes: Floats, rigid: Bools) -> Floats:
    """`boxes` with whatever is larger than the canvas, or than an ancestor that cannot grow, made to fit."""
    boxes, scales = boxes.copy(), keeps_ratio(problem)
    page = np.floor([problem.canvas.width, problem.canvas.height or np.inf])
    if not (rigid | scales)[~problem.is_leaf].any() and (boxes[:, 2:] <= page).all():
        return boxes
    room = {NO_PARENT: page}
    for parent, children in problem.children.items():
        free = np.array([child for child in children if not rigid[child]], dtype=np.intp)
        excess = np.maximum(boxes[free, 2:] / np.maximum(room[parent], 1), 1)
        excess[boxes[free, 2:] < room[parent] + 1] = 1  # a fraction of a pixel is left to the solver
        widths = boxes[:, 2].copy()
        widths[free] /= np.where(scales[free], excess.max(1), excess[:, 0])
        widths = np.where(widths < boxes[:, 2], np.maximum(np.floor(widths + 1e-9), 1), widths)
        boxes[:, 3], boxes[:, 2] = heights_at(problem, boxes[:, 2:], widths), widths
        frames = free[np.isin(problem.label[free], (CONTAINER, IMAGE, GRAPHIC))]
        boxes[frames, 3] = np.minimum(boxes[frames, 3], np.maximum(room[parent][1], 1))
        room |= {child: boxes[child, 2:] if rigid[child] or scales[child] else room[parent] for child in children}
    return boxes
