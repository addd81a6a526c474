"""How a page is cut into screens, and how a screen of any shape sits in the models' 16:9 frame."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from pagesight.api.attention import Screen
from pagesight.arrays import Floats
from pagesight.errors import LimitExceeded

FRAME_ASPECT = 16 / 9
MOST_SCREENS = 100  # about a minute's scrolling; each screen costs two model calls
SLIVER = 0.02  # of a screen: a remainder this small is rounding, and is shared among the other screens
# Each kind of device: its greatest width, then the height over width of its usual screen and of its tallest one.
PHONE, TABLET, DESKTOP = (600, 19.5 / 9, 2.4), (1024, 4 / 3, 1.65), (math.inf, 9 / 16, 0.85)
# Device pixels across common phones. No desktop window is this wide, so the capture is a phone's at any pixel ratio.
PHONE_CAPTURE_WIDTHS = frozenset({750, 828, 1080, 1125, 1170, 1179, 1206, 1242, 1284, 1290, 1320})


@dataclass(frozen=True)
class Scroll:
    """A page and the screens that a visitor scrolls through, in CSS pixels."""

    width: float
    height: float
    screen_height: float

    @classmethod
    def of(cls, width: float, height: float, viewport_height: float | None = None) -> Self:
        scroll = cls(width, height, min(viewport_height or usual_screen_height(width, height), height))
        if scroll.count > MOST_SCREENS:
            raise LimitExceeded(
                f"The page has {scroll.count} screens of {scroll.screen_height:.0f} px; {MOST_SCREENS} are allowed.",
                field="viewport_height",
                fix="Check `viewport_height` and `pixel_ratio`, or send the page in parts.",
            )
        return scroll

    @property
    def count(self) -> int:
        return math.ceil(self.height / self.screen_height - SLIVER)

    @property
    def tops(self) -> Floats:
        """(screens,) where each begins. The last ends with the page, as in a browser."""
        tops = np.arange(self.count, dtype=float) * self.screen_height
        if self.count > 1:
            tops[-1] = self.height - self.screen_height
        return tops

    @property
    def screens(self) -> list[Screen]:
        height = round(self.screen_height, 1)
        return [Screen(index=i, top=round(top, 1), height=height) for i, top in enumerate(self.tops.tolist())]

    def screen_of(self, boxes: Floats) -> np.ndarray:
        """(N,) the first screen that shows most of each box (N, 4), or -1 where none shows any of it."""
        tops, (left, top, width, height) = self.tops, boxes.T[..., None]
        shown = np.minimum(top + height, tops + self.screen_height) - np.maximum(top, tops)
        on_page = (shown.max(1) > 0) & (left[:, 0] < self.width) & (left + width > 0)[:, 0]
        return np.where(on_page, shown.round(3).argmax(1), -1)

    def frame(self, grid: tuple[int, ...]) -> tuple[slice, slice]:
        """The rows and columns of a 16:9 `grid` that a screen fills: centred across, and from the top down."""
        rows, columns = grid
        wideness = self.width / self.screen_height / FRAME_ASPECT
        across = max(1, round(columns * min(wideness, 1)))
        left = (columns - across) // 2
        return slice(0, max(1, round(rows / max(wideness, 1)))), slice(left, left + across)


def usual_screen_height(width: float, height: float) -> float:
    """The whole picture if it has the shape of one screen of its device, or else that device's usual screen."""
    device = next(kind for kind in (PHONE, TABLET, DESKTOP) if width <= kind[0])
    _, usual, tallest = PHONE if width in PHONE_CAPTURE_WIDTHS else device
    return height if height <= tallest * width else max(1, round(usual * width))


def letterbox(
    page: Image.Image, scroll: Scroll, top: float, size: tuple[int, int], grid: tuple[int, ...]
) -> Image.Image:
    """The screen at `top` of an RGB `page`, in its own shape, on a 16:9 picture of `size` (width, height).

    The bars take the colour of the screen's border, as the margins of a page would.
    """
    rows, columns = scroll.frame(grid)
    left, right = (round(column * size[0] / grid[1]) for column in (columns.start, columns.stop))
    zoom = page.height / scroll.height
    if scroll.screen_height < scroll.height:
        first = min(round(top * zoom), page.height - 1)
        page = page.crop((0, first, page.width, min(first + math.ceil(scroll.screen_height * zoom), page.height)))
    inner = (right - left, round(rows.stop * size[1] / grid[0]))
    screen = page.resize(inner, Image.Resampling.BILINEAR, reducing_gap=1)
    if inner == size:
        return screen
    pixels = np.asarray(screen)
    border = np.concatenate([pixels[:, 0], pixels[:, -1], pixels[-1]])
    framed = Image.new("RGB", size, tuple(np.median(border, axis=0).astype(int).tolist()))
    framed.paste(screen, (left, 0))
    return framed
