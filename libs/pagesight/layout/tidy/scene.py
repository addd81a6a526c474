"""A draft as the snapping prior sees it. Row N, which index -1 also reaches, is the canvas."""

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.design.colour import over
from pagesight.layout.problem import IMAGE, NO_PARENT, Problem

CANVAS_LABEL = 6
ROUGH_PX = 11.0  # the usual error in the distance between two boxes placed by eye
START, CENTRE, END = range(3)


class Scene:
    """Attributes, over N elements and the canvas:

    lines: (2, 3, N + 1) start, centre and end along x and y. A page that grows has no centre or end in y.
    before, after: (2, N) the sibling that each element faces along each axis, or else its parent.
    """

    def __init__(self, problem: Problem, boxes: Floats) -> None:
        self.count = len(problem)
        framed = problem.with_canvas(boxes)
        self.size = np.maximum(framed[:, 2:].T, 1)
        self.lines = framed[:, :2].T[:, None] + self.size[:, None] * np.array([0, 0.5, 1])[:, None]
        self.endless = problem.canvas.height is None
        self.parent = np.append(np.where(problem.parent == NO_PARENT, self.count, problem.parent), -1)
        self.label = np.append(problem.label, CANVAS_LABEL)
        self.font = np.array([*(element.font_size or 0 for element in problem.elements), 0])
        self.color = np.array([*(over(element.color) for element in problem.elements), over(problem.canvas.color)])
        self.color[self.label == IMAGE] = 0
        self.siblings = self.parent[:, None] == self.parent
        np.fill_diagonal(self.siblings, False)
        self.nested = np.pad(problem.ancestors | problem.ancestors.T, (0, 1), constant_values=True)
        np.fill_diagonal(self.nested, True)
        ahead = self.lines[:, START, None] - self.lines[:, END, :, None]
        self.gap = np.maximum(ahead, ahead.transpose(0, 2, 1))  # (2, N + 1, N + 1); negative where they overlap
        self.twins = self._twins()
        self.before, self.after = self._neighbours()
        self.support = self._support()
        self.own = self._own()

    def _twins(self) -> Floats:
        """(N + 1, N + 1) near 1 for elements of one kind, font and colour."""
        color_gap = sum(np.abs(channel[:, None] - channel) for channel in self.color.T)
        return np.asarray(
            (self.label[:, None] == self.label) * np.exp(-4 * color_gap - np.abs(self.font[:, None] - self.font))
        )

    def _neighbours(self) -> tuple[Ints, Ints]:
        found = np.empty((2, 2, self.count), dtype=np.intp)
        for axis in range(2):
            centres = self.lines[axis, CENTRE]
            facing = self.siblings & (self.gap[1 - axis] < np.minimum(self.gap[axis], ROUGH_PX / 2))
            for side, sign in enumerate((1, -1)):
                distance = np.where(facing & (sign * (centres[:, None] - centres) > 0), self.gap[axis], np.inf)[:-1]
                found[side, axis] = np.where(np.isfinite(distance.min(1)), distance.argmin(1), self.parent[:-1])
        return found[0], found[1]

    def _support(self) -> Floats:
        """(2, 3, N + 1, 3) how many siblings, twins and other elements lie near each line of each element."""
        near = np.exp(-(((self.lines[..., None] - self.lines[:, :, None]).astype(np.float32) / ROUGH_PX) ** 2) / 2)
        kinds = np.stack([self.siblings, self.twins * ~self.nested, ~self.nested & ~self.siblings], -1)
        return np.asarray(np.log1p((near[..., None, :] @ kinds.astype(np.float32))[..., 0, :]))

    def _own(self) -> Floats:
        """(2, N + 1, F) each element by itself, seen along x and along y."""
        rows = np.arange(self.count + 1)
        frame = self.size[:, self.parent]
        family = np.bincount(self.parent[:-1], minlength=self.count + 1)
        shared = np.column_stack(
            [
                np.eye(CANVAS_LABEL + 1)[self.label],
                np.log1p(self.font) / 3,
                self.size[1] > 2 * np.where(self.font > 0, self.font, np.inf),
                np.log1p(family),
                np.log(family[self.parent].clip(1)) / 2,
                self.parent == self.count,
            ]
        )
        is_first, is_last = (np.pad(side == self.parent[:-1], ((0, 0), (0, 1))) for side in (self.before, self.after))
        lead = self.lines[:, START] - self.lines[:, START, self.parent]
        trail = self.lines[:, END, self.parent] - self.lines[:, END]
        centred = np.exp(-(((lead - trail) / 2 / ROUGH_PX) ** 2) / 2)
        along = [np.log(self.size) / 2 - 2, (self.size / frame).clip(max=1), is_first, is_last, centred]
        along += [np.exp(-np.abs(lead) / 20), np.exp(-np.abs(trail) / 20), np.exp(-np.abs(frame - self.size) / 2)]
        directed = np.stack(along, -1)
        return np.concatenate([np.broadcast_to(shared, (2, len(rows), shared.shape[1])), directed, directed[::-1]], -1)

    def compare(self, axis: Ints, first: Ints, second: Ints) -> Floats:
        """(C, F) how two elements stand to each other, seen along `axis` (C,)."""
        along = np.abs(self.size[axis, first] - self.size[axis, second])
        across = np.abs(self.size[1 - axis, first] - self.size[1 - axis, second])
        parents = self.parent[first], self.parent[second]
        return np.column_stack(
            [
                first == second,
                self.siblings[first, second],
                (parents[0] == second) | (parents[1] == first),
                self.twins[first, second],
                self.label[first] == self.label[second],
                self.font[first] == self.font[second],
                self.twins[parents] * np.exp(-np.abs(self.size[:, parents[0]] - self.size[:, parents[1]]).min(0) / 2),
                along <= 0.5,
                np.exp(-along / 3),
                np.exp(-along / 20),
                np.exp(-across / 2),
                np.exp(-across / 20),
                np.arcsinh(self.gap[1 - axis, first, second] / 20) / 2,
                np.arcsinh(np.maximum(self.gap[axis, first, second], 0) / 30) / 2,
                np.exp(-np.abs(self.lines[1 - axis, :, first] - self.lines[1 - axis, :, second]) / (2 * ROUGH_PX)),
                np.exp(-np.abs(first - second) / 3),
            ]
        )
