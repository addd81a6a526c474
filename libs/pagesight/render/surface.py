"""An RGB picture of part of a canvas, and smooth shapes on it. Work is bounded by what is visible."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from pagesight.design import Box
from pagesight.design.colour import rgba
from pagesight.errors import LimitExceeded
from pagesight.limits import Limits

MOST_PIXELS = Limits().image_pixels
MOST_LAYERS = 4  # times `most_pixels` may be painted in all, which bounds the time that one picture takes
BAND_ROWS = 256
POLYGON_SAMPLES = 4  # each way, in each pixel
CACHED_MASK_PIXELS = 200_000

Edges = tuple[int, int, int, int]
"""Left, top, right, bottom, in output pixels."""


class Patch(NamedTuple):
    """Where a box falls on a surface."""

    size: tuple[int, int]  # of the whole box
    window: Edges  # its visible part, from its own top left
    corner: tuple[int, int]  # where that part starts on the surface


class Surface:
    def __init__(self, region: Box, scale: float, colour: str, most_pixels: int = MOST_PIXELS) -> None:
        size = max(1, round(region.width * scale)), max(1, round(region.height * scale))
        if size[0] * size[1] > most_pixels:
            raise LimitExceeded(
                f"The picture would be {size[0]} by {size[1]} pixels, where {most_pixels:,} are allowed.",
                field="design.canvas",
                fix="Draw a smaller canvas, or use a smaller scale.",
            )
        self.scale = scale
        self._paint_left = MOST_LAYERS * most_pixels
        self._origin = round(region.x * scale), round(region.y * scale)
        self.image = Image.new("RGB", size, "white")
        self.stamp((0, 0), colour, None, size)

    def patch(self, x: float, y: float, width: float, height: float) -> Patch | None:
        """The patch for a box in canvas pixels, or None if none of it shows."""
        left, top = round(x * self.scale) - self._origin[0], round(y * self.scale) - self._origin[1]
        size = (
            max(1, round((x + width) * self.scale) - round(x * self.scale)),
            max(1, round((y + height) * self.scale) - round(y * self.scale)),
        )
        right, bottom = min(size[0], self.image.width - left), min(size[1], self.image.height - top)
        window = max(0, -left), max(0, -top), right, bottom
        if window[0] >= right or window[1] >= bottom:
            return None
        self._paint_left -= (right - window[0]) * (bottom - window[1])
        if self._paint_left < 0:
            raise LimitExceeded(
                "The design has too many large elements on top of each other to draw.",
                field="design.elements",
                fix="Remove those that are hidden, or draw a smaller canvas.",
            )
        return Patch(size, window, (max(left, 0), max(top, 0)))

    def fill(self, patch: Patch, colour: str, radius: float = 0.0) -> None:
        self.stamp(patch.corner, colour, self._outline(patch, radius), window_size(patch.window))

    def stroke(self, patch: Patch, colour: str, width: float, radius: float = 0.0) -> None:
        """A border just inside the patch's edge."""
        self.stamp(patch.corner, colour, _mask(patch.size, patch.window, radius * self.scale, width * self.scale))

    def polygon(self, patch: Patch, colour: str, corners: tuple[tuple[float, float], ...]) -> None:
        """A small shape whose corners are given as shares of the patch."""
        width, height = (side * POLYGON_SAMPLES for side in patch.size)
        mask = Image.new("L", (width, height))
        ImageDraw.Draw(mask).polygon([(x * width, y * height) for x, y in corners], fill=255)
        self.stamp(patch.corner, colour, mask.reduce(POLYGON_SAMPLES).crop(patch.window))

    def paste(self, patch: Patch, picture: Image.Image, radius: float = 0.0) -> None:
        """An RGB or RGBA picture of the patch's visible part."""
        mask = self._outline(patch, radius)
        if picture.mode == "RGBA":
            mask = picture if mask is None else ImageChops.multiply(mask, picture.getchannel("A"))
        self.image.paste(picture, patch.corner, mask)

    def stamp(
        self, corner: tuple[int, int], colour: str, mask: Image.Image | None, size: tuple[int, int] = (0, 0)
    ) -> None:
        """A colour through a coverage mask, or over a whole rectangle of `size` if there is no mask."""
        *channels, alpha = rgba(colour)
        if alpha < 255:
            opacity = Image.new("L", mask.size if mask else size, alpha)
            mask = ImageChops.multiply(mask, opacity) if mask else opacity
        width, height = mask.size if mask else size
        self.image.paste(tuple(channels), (*corner, corner[0] + width, corner[1] + height), mask)

    def _outline(self, patch: Patch, radius: float) -> Image.Image | None:
        return _mask(patch.size, patch.window, radius * self.scale, None) if radius * self.scale >= 1 else None


def window_size(window: Edges) -> tuple[int, int]:
    return window[2] - window[0], window[3] - window[1]


def _mask(size: tuple[int, int], window: Edges, radius: float, border: float | None) -> Image.Image:
    width, height = window_size(window)
    return (_cached_mask if width * height <= CACHED_MASK_PIXELS else _draw_mask)(size, window, radius, border)


def _draw_mask(size: tuple[int, int], window: Edges, radius: float, border: float | None) -> Image.Image:
    """Coverage of a rounded rectangle, or of its border alone."""
    radius = min(radius, min(size) / 2)
    coverage = _coverage(size, window, radius, 0.0)
    if border is not None:
        coverage -= np.minimum(coverage, _coverage(size, window, max(radius - border, 0.0), border))
    return Image.fromarray(coverage)


_cached_mask = lru_cache(maxsize=128)(_draw_mask)


def _coverage(size: tuple[int, int], window: Edges, radius: float, inset: float) -> np.ndarray:
    """(rows, columns) uint8, for the rectangle drawn in by `inset` on every side."""
    depth_x, depth_y = (
        size[axis] / 2 - inset - np.abs(np.arange(window[axis], window[axis + 2]) + 0.5 - size[axis] / 2)
        for axis in (0, 1)
    )
    coverage = np.minimum(_to_bytes(depth_y)[:, None], _to_bytes(depth_x))
    rows, columns = np.flatnonzero(depth_y < radius), np.flatnonzero(depth_x < radius)
    for start in range(0, len(rows) if radius else 0, BAND_ROWS):  # in bands, since a corner can fill the picture
        band = rows[start : start + BAND_ROWS]
        from_centre = np.hypot(radius - depth_y[band, None], radius - depth_x[columns], dtype=np.float32)
        coverage[np.ix_(band, columns)] = _to_bytes(radius - from_centre)
    return np.asarray(coverage)


def _to_bytes(depth: np.ndarray) -> np.ndarray:
    """How much of a pixel is covered when its centre lies `depth` inside an edge."""
    return np.asarray(((depth + 0.5).clip(0, 1) * 255).round().astype(np.uint8))
