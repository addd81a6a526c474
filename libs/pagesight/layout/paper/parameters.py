"""The layout parameterization of section 4.2: each element is placed and scaled relative to its parent."""

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.layout.paper.bounds import Bounds

X, Y, WIDTH, HEIGHT = range(4)
FIXED = -1  # as a parameter's index it picks the constant that `boxes` appends


class Parameters:
    """Maps points of the unit cube to layouts in which every element lies inside its parent.

    An element has three parameters. Its x and y run from flush with the parent's left or top (0) to flush with
    its right or bottom (1). Its height runs, on a log scale, from its lower bound (0) to its upper bound or the
    most that its parent holds (1). A parent without a size or ratio has a fourth, for its width. What the caller
    fixed has no parameter.
    """

    def __init__(self, bounds: Bounds) -> None:
        self.bounds, problem = bounds, bounds.problem
        moves = ~bounds.pinned & (bounds.leader == np.arange(len(problem)))
        free = np.stack([moves, moves, ~bounds.sized & ~bounds.keeps_ratio, ~bounds.sized])
        self.count = int(free.sum())
        self.index = np.full(free.shape, FIXED)
        """(4, N) the parameter behind each element's x, y, width and height."""
        self.index[free] = np.arange(self.count)
        self.index[WIDTH, bounds.keeps_ratio] = self.index[HEIGHT, bounds.keeps_ratio]
        self._levels = [_Level(bounds, np.flatnonzero(problem.depth == depth)) for depth in np.unique(problem.depth)]

    def boxes(self, points: Floats) -> Floats:
        """(P, count) points as (P, N, 4) boxes in pixels."""
        shares = np.concatenate([points.T, np.zeros((1, len(points)))], dtype=np.float32)[self.index]
        return self._place(shares)

    def point(self, boxes: Floats) -> Floats:
        """(count,) the point whose layout is `boxes` (N, 4), as nearly as the bounds allow. NaN means midway."""
        shares = np.zeros((*self.index.shape, 1), np.float32)
        self._place(shares, boxes.T[..., None])
        point = np.zeros(self.count + 1)
        point[self.index] = shares[..., 0]
        return point[:-1]

    def _place(self, shares: Floats, wanted: Floats | None = None) -> Floats:
        table = np.zeros((4, len(self.bounds.problem) + 1, shares.shape[-1]), np.float32)
        table[2:, -1] = self.bounds.page[:, None]
        for level in self._levels:
            level.place(shares, table, wanted)
        return table[:, :-1].T


class _Level:
    """The elements at one depth of the tree, with their bounds as (2, n, 1) columns."""

    def __init__(self, bounds: Bounds, members: Ints) -> None:
        def columns(values: Floats) -> Floats:
            return np.ascontiguousarray(values[members].T[..., None], np.float32)

        self.members, self.parents = members, bounds.problem.parent[members]
        self.least, self.most = columns(bounds.least), columns(bounds.most)
        self.low_min, self.low_max = columns(bounds.low_min), columns(bounds.low_max)
        self.high_min, self.high_max = columns(bounds.high_min), columns(bounds.high_max)
        self.before, self.after = columns(bounds.before), columns(bounds.after)
        self.keeps_ratio, self.sized = bounds.keeps_ratio[members, None], bounds.sized[members, None]
        self.followers = members[bounds.leader[members] != members]
        self.leaders = bounds.leader[self.followers]
        given = bounds.problem.boxes[:, :2]
        self.offsets = (given[self.followers] - given[self.leaders]).T[..., None]

    def place(self, shares: Floats, table: Floats, wanted: Floats | None) -> None:
        """Fill this level's rows of `table` (4, N + 1, P) from `shares` (4, N, P). The parents' rows are ready.

        With `wanted` boxes (4, N, P), this level's shares are first set to come nearest to them.
        """
        share, frame = shares.take(self.members, axis=1), table.take(self.parents, axis=1)
        start = np.maximum(frame[:2] + self.before, self.low_min)
        end = np.minimum(frame[:2] + frame[2:] - self.after, self.high_max)
        fit = np.minimum(np.maximum(end - start, 1) / self.most, 1)
        most = self.most * np.where(self.sized, 1, np.where(self.keeps_ratio, np.minimum(fit[0], fit[1]), fit))
        least = np.minimum(self.least, most)
        if wanted is not None:
            share[2:] = _share(np.log(wanted[2:, self.members] / least), np.log(most / least))
            share[2] = np.where(self.keeps_ratio, share[3], share[2])
        size = least * np.exp(share[2:] * np.log(most / least))
        first = np.maximum(start, self.high_min - size)
        play = np.maximum(np.minimum(end - size, self.low_max) - first, 0)
        if wanted is not None:
            share[:2] = _share(wanted[:2, self.members] - first, play)
            shares[:, self.members] = share
        table[:2, self.members] = np.minimum(first + share[:2] * play, self.low_max)
        table[2:, self.members] = size
        if len(self.followers):
            table[:2, self.followers] = table[:2, self.leaders] + self.offsets


def _share(part: Floats, whole: Floats) -> Floats:
    return np.nan_to_num(np.clip(part / np.maximum(whole, 1e-6), 0, 1), nan=0.5)
