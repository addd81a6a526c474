"""The two measurements that everything else is built on: a map's mass in a box, and viewers' looks at a box."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesight.api.attention import GazeReply
from pagesight.arrays import Floats
from pagesight.attention.survey import Survey

MARGIN_PX = 20.0  # half a degree at a desk: the eye takes in what lies this near to a fixation


def shares(survey: Survey, screen: int, boxes: Floats) -> Floats:
    """(N,) the part of a screen's attention inside each box (N, 4). A cell counts by how much of it is covered."""
    scroll, grid = survey.scroll, survey.maps[screen]
    across = _coverage(boxes[:, 0], boxes[:, 2], scroll.width, grid.shape[1])
    down = _coverage(boxes[:, 1] - scroll.tops[screen], boxes[:, 3], scroll.screen_height, grid.shape[0])
    return np.asarray(((down @ grid.astype(float)) * across).sum(1).clip(0, 1))


def _coverage(start: Floats, length: Floats, extent: float, cells: int) -> Floats:
    """(N, cells) how much of each of the cells along `extent` each interval covers."""
    edges = np.linspace(0, extent, cells + 1)
    return np.diff(np.clip(edges, start[:, None], (start + length)[:, None]), axis=1) * cells / extent


@dataclass(frozen=True, eq=False)
class Viewing:
    fixations: Floats
    """(screens, viewers, steps, 4) x and y in CSS pixels, start and duration in ms; padded with NaN."""

    @classmethod
    def of(cls, reply: GazeReply) -> Self:
        fixations = np.full((len(reply.paths), max(len(path.fixations) for path in reply.paths), 4), np.nan)
        for row, path in zip(fixations, reply.paths, strict=True):
            row[: len(path.fixations)] = [(f.x, f.y, f.start_ms, f.duration_ms) for f in path.fixations]
        return cls(fixations.reshape(len(reply.screens), -1, *fixations.shape[1:]))

    def looks(self, screen: int, boxes: Floats) -> tuple[Floats, Floats]:
        """Each viewer's time to the first look (infinite for none) and dwell on each box: both (N, viewers) ms."""
        x, y, start, duration = np.moveaxis(self.fixations[screen], -1, 0)
        left, top, width, height = boxes.T[..., None, None]
        on = (x >= left - MARGIN_PX) & (x <= left + width + MARGIN_PX)
        on &= (y >= top - MARGIN_PX) & (y <= top + height + MARGIN_PX)
        return np.where(on, start, np.inf).min(-1), np.where(on, duration, 0).sum(-1)
