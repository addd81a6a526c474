"""Where each element may be and how large: the authors' bounds, narrowed by the controls of section 6.1."""

import numpy as np

from pagesight.arrays import Bools
from pagesight.layout.paper.originals import original_sizes, page_height
from pagesight.layout.problem import NO_GROUP, NO_PARENT, Problem
from pagesight.text import Fonts

SMALLEST_SCALE, LARGEST_SCALE = 0.5, 2.0  # of the original height: the authors' bounds


class Bounds:
    """Limits in pixels. Arrays are (N, 2), x then y, unless they say otherwise.

    Attributes:
        page: (2,) the canvas's size.
        original: each element's original size; NaN where a parent wraps its children.
        least, most: its size.
        keeps_ratio, sized, pinned: (N,) whether its aspect ratio, its size or its position is fixed.
        low_min, low_max: its left and top edges. high_min, high_max: its right and bottom edges.
        leader: (N,) the element that it moves with: the outermost of its group, or itself.
        before, after: how far the siblings that it leads reach past its two edges.
    """

    def __init__(
        self, problem: Problem, movable: Bools | None = None, reach: float | None = None, fonts: Fonts | None = None
    ) -> None:
        """Elements that have a box stay put unless `movable` (N,), and no edge strays more than `reach` pixels."""
        self.problem = problem
        boxes, placed = problem.boxes, np.isfinite(problem.boxes[:, 0])
        held = placed & ~movable if movable is not None else np.zeros_like(placed)
        at_box_size = held | (problem.group != NO_GROUP) | (placed & (problem.size_locked | (reach is not None)))
        self.original = np.where(at_box_size[:, None], boxes[:, 2:], original_sizes(problem, fonts))
        self.page = np.array([problem.canvas.width, page_height(problem, self.original)])
        self.keeps_ratio = np.isfinite(self.original[:, 0])
        self.sized = problem.size_locked | held | (problem.group != NO_GROUP)
        self.pinned = problem.position_locked | held
        self._join_groups()
        self._bound_edges(np.inf if reach is None else reach)
        self._bound_sizes()
        self._make_descendants_fit()

    def _join_groups(self) -> None:
        problem = self.problem
        low, high = problem.boxes[:, :2], problem.boxes[:, :2] + problem.boxes[:, 2:]
        self.leader = np.arange(len(problem))
        self.before, self.after = np.zeros((2, len(problem), 2))
        for group in np.unique(problem.group[problem.group != NO_GROUP]):
            members = np.flatnonzero(problem.group == group)
            if self.pinned[members].any():
                self.pinned[members] = True
                continue
            self.leader[members] = leader = members[problem.depth[members].argmin()]
            beside = members[problem.parent[members] == problem.parent[leader]]
            self.before[leader] = low[leader] - low[beside].min(axis=0)
            self.after[leader] = high[beside].max(axis=0) - high[leader]

    def _bound_edges(self, reach: float) -> None:
        boxes = self.problem.boxes
        low, high = np.nan_to_num(boxes[:, :2]), np.nan_to_num(boxes[:, :2] + boxes[:, 2:])
        high_play = np.where(np.isnan(boxes[:, :2]), np.inf, reach)
        low_play = np.where(self.pinned[:, None], 0, high_play)
        self.low_min, self.low_max = low - low_play, low + low_play
        self.high_min, self.high_max = high - high_play, high + high_play

    def _bound_sizes(self) -> None:
        fitted = self.original * np.minimum((self.page / self.original).min(axis=1, keepdims=True), 1)
        sized, keeps_ratio = self.sized[:, None], self.keeps_ratio[:, None]
        self.least = np.where(sized, self.original, np.where(keeps_ratio, SMALLEST_SCALE * fitted, 1))
        self.most = np.where(sized, self.original, np.where(keeps_ratio, LARGEST_SCALE * fitted, self.page))

    def _make_descendants_fit(self) -> None:
        """Raise each lower bound until every descendant fits, the pinned ones where they are."""
        needed = np.zeros_like(self.least)
        for index in reversed(range(len(self.problem))):
            if not self.sized[index]:
                span = np.maximum(needed[index], self.high_min[index] - self.low_max[index])
                growth = np.maximum(span / self.least[index], 1)
                self.least[index] *= growth.max() if self.keeps_ratio[index] else growth
                self.most[index] = np.maximum(self.most[index], self.least[index])
            if (parent := self.problem.parent[index]) != NO_PARENT:
                whole = self.before[index] + self.least[index] + self.after[index]
                needed[parent] = np.maximum(needed[parent], whole)
                far_edge = np.maximum(self.high_min[index], self.low_min[index] + self.least[index])
                self.high_min[parent] = np.maximum(self.high_min[parent], far_edge)
                if not self.pinned[parent]:
                    self.low_max[parent] = np.minimum(self.low_max[parent], self.low_max[index])
