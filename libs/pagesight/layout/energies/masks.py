"""Label and depth masks (section 4.4.1), on a coarse grid stretched over the page."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import LABELS
from pagesight.layout.energies.population import Population
from pagesight.layout.energies.scene import Scene
from pagesight.layout.problem import Problem

# Rows and columns of the energies' masks. A cell of a 1366 x 768 page is 57 x 48 px. Cells hold
# the share that is covered, so a move of one pixel still shows. The grid is the same for every
# page, which makes pages of any size comparable and tall ones no dearer.
GRID = (16, 24)
# One channel for each label, then the depth.
CHANNELS = len(LABELS) + 1


def masks(population: Population, grid: tuple[int, int] = GRID) -> Floats:
    """The masks of each candidate: (CHANNELS, P, rows, columns), from 0 to 1.

    In a valid layout a cell is the exact mean of the paper's pixel mask over that cell. Where
    siblings overlap, their cover adds up and is cut off at 1.
    """
    scene = population.scene
    down, across = _cover(population, 1, grid[0]), _cover(population, 0, grid[1])
    result = np.zeros((CHANNELS, population.count, *grid), np.float32)
    for channel, members in enumerate(scene.outermost_by_label):
        if len(members):
            _paint(down[members], across[members], result[channel])
    _paint(down * scene.depth_step[:, None, None], across, result[-1])
    return np.minimum(result, 1, out=result)


def _cover(population: Population, axis: int, cells: int) -> Floats:
    """The share of each cell along an axis that each element covers: (N, P, cells)."""
    scale = cells / population.size[axis, -1]
    edges = np.arange(cells, dtype=np.float32)[:, None, None]
    cover = np.minimum(population.high[axis, :-1] * scale, edges + 1)
    cover -= np.maximum(population.low[axis, :-1] * scale, edges)
    return np.ascontiguousarray(np.maximum(cover, 0, out=cover).transpose(1, 2, 0))


def _paint(down: Floats, across: Floats, out: Floats) -> None:
    """Sum each element's row cover times its column cover into (P, rows, columns)."""
    np.matmul(down.transpose(1, 2, 0), across.transpose(1, 0, 2), out=out)


def page_masks(page: Problem, grid: tuple[int, int] = GRID) -> Floats:
    """The masks of a finished page, at its own boxes: (CHANNELS, rows, columns)."""
    return masks(Population(Scene(page), page.boxes[None], page.height(page.boxes)), grid)[:, 0]
