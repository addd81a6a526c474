"""Every picture of one page, by the name that the API gives it."""

import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from pagesight.api.attention import PictureName
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.display.gaze_plot import gaze_plot
from pagesight.attention.display.maps import FOG_SCALE, covered, layer, viewed_map
from pagesight.attention.survey import Survey
from pagesight.imaging.intake import read_image
from pagesight.render.assets import to_data_uri

MOST_PIXELS = 24_000_000  # a longer page is drawn smaller
LONGEST_SIDE_PX = 32_000  # what every browser can show
FIRST_SECONDS = {"first_1s": 1, "first_3s": 3, "first_5s": 5}
JPEG_QUALITY = 85


@dataclass(frozen=True)
class Pictures:
    """Pictures are one pixel to a CSS pixel. Those made from paths need a `viewing`."""

    image_file: bytes
    max_pixels: int
    survey: Survey
    viewing: Viewing | None = None

    def png(self, name: PictureName, seconds: float | None = None) -> bytes:
        return to_png(self.draw(name, seconds))

    def data_uris(self, names: Iterable[PictureName]) -> dict[PictureName, str]:
        """JPEG, which keeps a reply small, except where transparency needs PNG."""
        uris: dict[PictureName, str] = {}
        for name in dict.fromkeys(names):
            if name == "overlay":
                uris[name] = to_data_uri(self.png(name), "image/png")
            else:
                file = io.BytesIO()
                self.draw(name).save(file, "JPEG", quality=JPEG_QUALITY)
                uris[name] = to_data_uri(file.getvalue(), "image/jpeg")
        return uris

    def draw(self, name: PictureName, seconds: float | None = None) -> Image.Image:
        """With `seconds`, a map shows where the viewers looked in that time, in place of the saliency map."""
        if name == "page":
            return self._page
        if name == "gaze":
            assert self.viewing is not None
            return gaze_plot(self._page, self.viewing, self.survey.scroll)
        page_map = self.survey.page_map
        if seconds := FIRST_SECONDS.get(name, seconds):
            assert self.viewing is not None
            page_map = viewed_map(self.viewing, self.survey.scroll, page_map.shape, seconds)
        if name == "overlay":
            return layer(page_map, self._size)
        return covered(
            self._page, layer(page_map, self._size, FOG_SCALE) if name == "fog" else layer(page_map, self._size)
        )

    @cached_property
    def _size(self) -> tuple[int, int]:
        width, height = self.survey.scroll.width, self.survey.scroll.height
        zoom = min(1, math.sqrt(MOST_PIXELS / width / height), LONGEST_SIDE_PX / max(width, height))
        return max(1, round(zoom * width)), max(1, round(zoom * height))

    @cached_property
    def _page(self) -> Image.Image:
        image = read_image(self.image_file, max_pixels=self.max_pixels, max_width=2 * self._size[0] - 1).image
        return image.resize(self._size, Image.Resampling.BICUBIC)


def to_png(picture: Image.Image, effort: int = 1) -> bytes:
    """`effort` is zlib's level: 1 takes a third of the default's time, and 0 only wraps the pixels."""
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=effort)
    return file.getvalue()
