"""The places on a screen that draw the most attention."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pagesight.api.attention import Hotspot
from pagesight.attention.analysis.targets import Target
from pagesight.attention.survey import Survey

MOST_HOTSPOTS = 5
RADIUS_CELLS = 8  # 80 px on a 1280 px screen: about the two degrees that the eye sees sharply
WEAKEST_PEAK = 1.5  # times the screen's mean


def find_hotspots(survey: Survey, screen: int, targets: Sequence[Target]) -> list[Hotspot]:
    """The map's highest local peaks, far enough apart that their circles do not overlap."""
    scroll, grid = survey.scroll, survey.maps[screen]
    highest_near = sliding_window_view(np.pad(grid, 1), (3, 3)).max((2, 3))
    peaks = np.argwhere((grid >= highest_near) & (grid >= WEAKEST_PEAK * grid.mean()))
    cell_height, cell_width = scroll.screen_height / grid.shape[0], scroll.width / grid.shape[1]
    rows, columns = np.indices(grid.shape, sparse=True)
    claimed = np.zeros(grid.shape, dtype=bool)
    found: list[Hotspot] = []
    for row, column in peaks[np.argsort(-grid[*peaks.T], kind="stable")].tolist():
        if claimed[row, column]:
            continue
        distance = np.hypot(rows - row, columns - column)
        x, y = (column + 0.5) * cell_width, scroll.tops[screen] + (row + 0.5) * cell_height
        share = min(float(grid[distance <= RADIUS_CELLS].sum()), 1)
        claimed |= distance < 2 * RADIUS_CELLS
        found.append(
            Hotspot(
                screen=screen,
                x=round(x, 1),
                y=round(y, 1),
                radius=round(RADIUS_CELLS * cell_width, 1),
                attention_share=round(share, 4),
                element=_smallest_at(targets, x, y),
            )
        )
        if len(found) == MOST_HOTSPOTS:
            break
    return sorted(found, key=lambda spot: -spot.attention_share)


def _smallest_at(targets: Sequence[Target], x: float, y: float) -> str | None:
    under = [t for t in targets if t.box.x <= x <= t.box.right and t.box.y <= y <= t.box.bottom]
    return min(under, key=lambda target: target.box.width * target.box.height).id if under else None
