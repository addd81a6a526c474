"""One page with the gaze recorded on it, and its place on the 16:9 screen that the models see."""

import hashlib
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from pagesight.arrays import Array
from pagesight.attention.saliency import GRID, SCREEN, pixels
from pagesight.attention.screens import Scroll, letterbox
from pagesight.errors import InvalidInput
from pagesight.imaging.intake import read_image

SIGMA_PX = 25.0  # the blur that turns fixations into a map, as both public web data sets are published


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    file: Path
    size: tuple[int, int]
    """Width and height, in the pixels that fixations are given in."""
    split: str
    page_class: str
    points: Array
    """(n, 2) x and y of all viewers' fixations."""
    paths: Sequence[Array]
    """Each viewer's (n, 3) x, y and duration in ms, which is NaN where none was recorded."""

    @property
    def frame(self) -> tuple[slice, slice]:
        """The rows and columns of `GRID` that it fills, as in serving. The rest are bars."""
        return Scroll(*self.size, self.size[1]).frame(GRID)

    @property
    def corner(self) -> Array:
        """Its top left, as fractions of the screen."""
        return np.asarray(np.divide([self.frame[1].start, self.frame[0].start], GRID[::-1]))

    @property
    def screen_size(self) -> Array:
        """Width and height of the whole screen, in the page's pixels."""
        rows, columns = self.frame
        return np.asarray(np.multiply(self.size, GRID[::-1]) / [columns.stop - columns.start, rows.stop - rows.start])

    def to_screen(self, xy: Array) -> Array:
        """The page's pixels (..., 2) as fractions of the screen."""
        return np.asarray(xy / self.screen_size + self.corner)

    def from_screen(self, xy: Array) -> Array:
        return np.asarray((xy - self.corner) * self.screen_size)

    def fold(self, folds: int) -> int:
        """Which of `folds` parts it belongs to, whatever other pages there are."""
        return zlib.crc32(self.name.encode()) % folds


@dataclass(frozen=True)
class Recordings:
    name: str
    credit: str
    terms: str
    pages: Sequence[Page]

    def split(self, name: str) -> list[Page]:
        return [page for page in self.pages if page.split == name]

    def require(self, split: str, paths: bool = False) -> list[Page]:
        """The pages of a split, or only those with scanpaths. It is an error if there are none."""
        pages = [page for page in self.split(split) if page.paths or not paths]
        if not pages:
            raise InvalidInput(
                f"{self.name} has no {split} pages{' with scanpaths' if paths else ''}.",
                fix="Check the split column of pages.csv" + (" and the rows of scanpaths.csv." if paths else "."),
            )
        return pages


def read_screen(file: Path, size: tuple[int, int] = SCREEN) -> Image.Image:
    """An image file on a 16:9 screen of `size` pixels."""
    image = read_image(file.read_bytes(), field=str(file)).image
    return letterbox(image, Scroll(*image.size, image.height), 0, size, GRID)


def read_screens(files: Sequence[Path], size: tuple[int, int] = SCREEN) -> Array:
    """uint8 (files, height, width, 3)."""
    with ThreadPoolExecutor() as pool:
        return np.stack(list(pool.map(lambda file: pixels(read_screen(file), size), files)))


def fingerprint(pages: Sequence[Page]) -> str:
    """Changes when the pages or their gaze do, so that a checkpoint is never continued on other data."""
    digest = hashlib.sha256()
    for page in pages:
        for part in (page.file.read_bytes(), page.points.tobytes(), *(path.tobytes() for path in page.paths)):
            digest.update(part)
    return digest.hexdigest()[:12]
