"""The images and fonts that a design refers to, each read once."""

import base64
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from PIL import Image

from pagesight.design import Element
from pagesight.errors import InvalidInput, TooLarge
from pagesight.imaging.intake import probe_image, read_image
from pagesight.text import Fonts

WIDEST_PICTURE_PX = 4096
FIELD = "design.elements[{}].image"


class Assets:
    """`files` holds stored assets by id. All the images of a request share one budget of `most_pixels`.

    An element comes with its `index` in the design, which errors name.
    """

    def __init__(self, files: Mapping[str, bytes], most_pixels: int) -> None:
        self.fonts: Fonts = files
        self._files = files
        self._most_pixels = self._pixels_left = most_pixels
        self._pictures: dict[str | None, Image.Image] = {}

    def picture(self, element: Element, index: int) -> Image.Image:
        """The element's image: RGBA if any of it is transparent, else RGB."""
        if element.image not in self._pictures:
            field = FIELD.format(index)
            data = self._file(element, field)
            header = probe_image(data, max_pixels=self._most_pixels, field=field)
            self._pixels_left -= header.width * header.height
            if self._pixels_left < 0:
                raise TooLarge(
                    f"The design's images have more than {self._most_pixels / 1e6:g} megapixels in all.",
                    code="image_too_large",
                    field=field,
                    fix="Scale the images down to the size that they are shown at.",
                )
            picture = read_image(
                data, max_pixels=self._most_pixels, max_width=WIDEST_PICTURE_PX, keep_alpha=True, field=field
            ).image
            opaque = picture.getchannel("A").getextrema()[0] == 255
            self._pictures[element.image] = picture.convert("RGB") if opaque else picture
        return self._pictures[element.image]

    def data_uri(self, element: Element, index: int) -> str:
        """The element's image, checked and encoded afresh, so that nothing the caller wrote reaches a document."""
        field = FIELD.format(index)
        data = self._file(element, field)
        header = probe_image(data, max_pixels=self._most_pixels, field=field)
        return to_data_uri(data, header.media_type)

    def _file(self, element: Element, field: str) -> bytes:
        reference = element.image or ""
        if reference in self._files:
            return self._files[reference]
        header, comma, payload = reference.partition(",")
        if comma and header.lower().startswith("data:"):
            try:
                data = unquote_to_bytes(payload)
                return base64.b64decode(data + b"==") if header.lower().endswith(";base64") else data
            except ValueError:
                pass
        raise InvalidInput(
            f"{field} is neither a whole data URI nor a stored asset.",
            code="unknown_image",
            field=field,
            fix="Send the image as a data URI, or store it with /v1/assets and use its id. URLs are never fetched.",
            elements=[element.id],
        )


def to_data_uri(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
