"""The boxes that tidying starts from: a place for whatever has none, and one size for near twins."""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.errors import InvalidInput
from pagesight.layout.paper.originals import original_sizes
from pagesight.layout.problem import BUTTON, CONTAINER, IMAGE, INPUT, NO_GROUP, NO_PARENT, Problem
from pagesight.layout.validity import corners

SPACE_PX = 16  # around an element that had no box
SIZE_SLIP_SHARE = 0.06  # sizes drawn by eye differ by this much


def starting_boxes(problem: Problem) -> Floats:
    """(N, 4) the given boxes. An element without one goes below the sibling before it, or around its children."""
    boxes = problem.boxes.copy()
    missing = np.isnan(boxes[:, 0])
    if missing.all():
        raise InvalidInput(
            "No element has a box, so there is no draft to tidy.",
            code="missing_box",
            field="design.elements[0].box",
            fix='Give the elements boxes, or ask for mode "generate".',
        )
    boxes[problem.size_locked, 2:] = problem.sizes[problem.size_locked]
    if not missing.any():
        return boxes
    boxes[missing, 2:] = np.ceil(original_sizes(problem))[missing]
    for parent, children in reversed(problem.children.items()):
        _place_family(problem, boxes, missing, parent, children)
    return boxes


def _place_family(problem: Problem, boxes: Floats, missing: Bools, parent: int, children: list[int]) -> None:
    """Place the children that are still `missing`, with all they hold, and wrap a parent that has no box."""
    anchored = [child for child in children if not missing[child]]
    framed = parent != NO_PARENT and not missing[parent]
    cursor = boxes[anchored[0], :2].copy() if anchored else (boxes[parent, :2] if framed else np.zeros(2)) + SPACE_PX
    for child in children:
        if missing[child]:
            held = problem.ancestors[child]
            boxes[held, :2] += cursor - np.nan_to_num(boxes[child, :2])
            boxes[child, :2] = cursor
        cursor = boxes[child, :2] + (0, boxes[child, 3] + SPACE_PX)
    if parent != NO_PARENT and not framed:
        edges = corners(boxes[children])
        low, high = edges[:, :2].min(0) - SPACE_PX, edges[:, 2:].max(0) + SPACE_PX
        size = np.where(np.isnan(boxes[parent, 2:]), high - low, boxes[parent, 2:])
        if (ratio := problem.elements[parent].aspect_ratio) and np.isnan(problem.sizes[parent, 0]):
            width = min(max(high[0] - low[0], (high[1] - low[1]) * ratio), problem.canvas.width)
            size = np.round([width, width / ratio])
        boxes[parent] = *np.round((low + high - size) / 2), *size
        missing[parent] = not anchored


def even_sizes(problem: Problem, boxes: Floats, free: Bools, slip: float) -> Floats:
    """`boxes` with like siblings whose widths or heights differ by at most `slip` px given their median."""
    boxes = boxes.copy()
    stated = np.array([bool(element.size or element.aspect_ratio) for element in problem.elements])
    free = free & ~stated & ~problem.size_locked & (problem.group == NO_GROUP)
    kinds = problem.parent * 8 + problem.label
    # A button is as wide as its caption, and a logo or an icon has a shape of its own.
    for axis, labels in enumerate(((CONTAINER, IMAGE, INPUT), (CONTAINER, IMAGE, INPUT, BUTTON))):
        drawn = np.isin(problem.label, labels)
        for kind in np.unique(kinds[drawn & free]):
            members = np.flatnonzero(kinds == kind)
            members = members[np.argsort(boxes[members, 2 + axis], kind="stable")]
            sizes = boxes[members, 2 + axis]
            slips = np.minimum(slip, SIZE_SLIP_SHARE * sizes[1:])
            for run in np.split(members, np.flatnonzero(np.diff(sizes) > slips) + 1):
                lengths = boxes[run, 2 + axis]
                if 1 < np.ptp(lengths) <= 2 * min(slip, SIZE_SLIP_SHARE * lengths[-1]):
                    model = lengths if free[run].all() else lengths[~free[run]]
                    boxes[run[free[run]], 2 + axis] = model[len(model) // 2]
    return boxes
