"""Maps as pictures. A colour means the same density on every page, so that two pictures can be compared."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from pagesight.arrays import Array, Floats
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.screens import Scroll

# Density, as a multiple of evenly spread attention, and its red, green, blue and opacity.
HEAT_SCALE = (
    (0.0, (40, 70, 220, 0)),
    (0.5, (40, 70, 220, 0)),
    (1.0, (30, 120, 240, 80)),
    (2.0, (20, 200, 170, 125)),
    (3.0, (120, 220, 50, 145)),
    (4.5, (255, 220, 30, 160)),
    (7.0, (255, 110, 20, 170)),
    (10.0, (225, 20, 40, 180)),
)
FOG_SCALE = ((0.0, (12, 16, 28, 240)), (0.5, (12, 16, 28, 225)), (1.5, (12, 16, 28, 110)), (3.0, (12, 16, 28, 0)))
HOTTEST = HEAT_SCALE[-1][0]
BLUR_CELLS = 3  # 30 px on a 1280 px screen, near the blur of eye-tracking maps

Scale = tuple[tuple[float, tuple[int, int, int, int]], ...]


def layer(page_map: Floats, size: tuple[int, int], scale: Scale = HEAT_SCALE) -> Image.Image:
    """An RGBA picture of `size` (width, height) to lay over the page."""
    # The square root spends the 256 levels where the colours change fastest.
    levels = np.sqrt(page_map * (page_map.size / page_map.sum() / HOTTEST)).clip(0, 1)
    picture = Image.fromarray((255 * levels).round().astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
    picture.putpalette(_palette(scale).tobytes(), "RGBA")
    return picture.convert("RGBA")


def _palette(scale: Scale) -> Array:
    """(256, 4) uint8."""
    densities, colours = zip(*scale, strict=True)
    at_level = HOTTEST * np.linspace(0, 1, 256) ** 2
    return np.column_stack([np.interp(at_level, densities, c) for c in np.transpose(colours)]).round().astype(np.uint8)


def covered(page: Image.Image, cover: Image.Image) -> Image.Image:
    picture = page.copy()
    picture.paste(cover, mask=cover)
    return picture


def viewed_map(viewing: Viewing, scroll: Scroll, shape: tuple[int, ...], seconds: float) -> Floats:
    """A map of `shape` over the page: the time that viewers spent at each place in their first `seconds`."""
    x, y, start, duration = viewing.fixations[viewing.fixations[..., 2] < 1000 * seconds].T
    tops = scroll.tops[:, None]
    screens_there = ((y >= tops) & (y <= tops + scroll.screen_height)).sum(0).clip(1)  # the last screen overlaps
    weights = np.minimum(duration, 1000 * seconds - start) / screens_there
    density = np.histogram2d(y, x, shape[:2], [(0, scroll.height), (0, scroll.width)], weights=weights)[0]
    reach = 3 * BLUR_CELLS
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / BLUR_CELLS) ** 2)
    for _ in range(2):
        density = (sliding_window_view(np.pad(density, ((0, 0), (reach, reach))), len(kernel), 1) @ kernel).T
    density += np.finfo(np.float32).tiny
    return np.asarray(density / density.sum())
