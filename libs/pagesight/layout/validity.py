"""A layout is valid when each element lies inside its parent and no siblings overlap."""

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.problem import Problem

EXACT_PX = 1e-6


def corners(boxes: Floats) -> Floats:
    """(..., 4) x, y, width, height as left, top, right, bottom."""
    return np.concatenate([boxes[..., :2], boxes[..., :2] + boxes[..., 2:]], axis=-1)


def shared_extent(first: Floats, second: Floats) -> Floats:
    """(..., 2) how far two sets of boxes overlap along x and y; a negative value is the gap between them."""
    far = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    return np.asarray(far - np.maximum(first[..., :2], second[..., :2]))


def iou(first: Floats, second: Floats) -> Floats:
    """(...) intersection over union of corresponding boxes."""
    shared = shared_extent(first, second).clip(0).prod(-1)
    return np.asarray(shared / (first[..., 2:].prod(-1) + second[..., 2:].prod(-1) - shared))


def escaping(problem: Problem, boxes: Floats, slack: float = EXACT_PX) -> Bools:
    """(N,) the elements that reach more than `slack` pixels outside their parent."""
    inner, outer = corners(boxes), corners(problem.with_canvas(boxes)[problem.parent])
    return np.asarray(((inner[:, :2] < outer[:, :2] - slack) | (inner[:, 2:] > outer[:, 2:] + slack)).any(1))


def overlapping(problem: Problem, boxes: Floats, slack: float = EXACT_PX) -> Ints:
    """(K, 2) the pairs of siblings that overlap by more than `slack` pixels."""
    first, second = problem.sibling_pairs
    return np.stack([first, second], axis=1)[(shared_extent(boxes[first], boxes[second]) > slack).all(1)]


def is_valid(problem: Problem, boxes: Floats) -> bool:
    return not escaping(problem, boxes).any() and len(overlapping(problem, boxes)) == 0
