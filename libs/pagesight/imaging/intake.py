"""Image files as a browser shows them: read by content, upright, in sRGB, with transparency on white."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from pagesight.errors import InvalidInput, TooLarge
from pagesight.limits import Limits

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif")  # only for finding files in a folder
DEFAULT_MAX_PIXELS = Limits().image_pixels
BAND_PIXELS = 4_000_000  # converted at a time, so that a huge capture is never held twice
# What turns each EXIF orientation upright. From 5 on, width and height change places.
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
FIRST_SIDEWAYS = 5
# Pillow scales a PNG's samples to 8 bits but leaves its colour key as stored. The factors, by raw mode:
KEY_SCALES = {"L;2": 85, "L;4": 17, "RGB;16B": 1 / 256}
# What Pillow's decoders raise on a damaged file.
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, IndexError, TypeError, struct.error)
FIX = "Send a complete PNG, JPEG, WebP, GIF or AVIF file."


@dataclass(frozen=True)
class Header:
    width: int
    height: int
    media_type: str


@dataclass(frozen=True)
class Picture(Header):
    """`width` and `height` are the file's, upright. `image` is smaller if a `max_width` was asked for."""

    image: Image.Image


def probe_image(data: bytes, *, max_pixels: int = DEFAULT_MAX_PIXELS, field: str = "image") -> Header:
    """The stored size and the type of an image file, without decoding it."""
    with _opened(data, max_pixels, field) as source:
        return Header(source.width, source.height, _media_type(source))


def read_image(
    data: bytes,
    *,
    max_pixels: int = DEFAULT_MAX_PIXELS,
    max_width: int | None = None,
    keep_alpha: bool = False,
    field: str = "image",
) -> Picture:
    """Decode a file (an animation's first frame) to RGB, or to RGBA with `keep_alpha`.

    An image wider than `max_width` is reduced by the smallest whole factor that makes it fit.
    """
    with _opened(data, max_pixels, field) as source:
        _scale_colour_key(source)
        source.load()
        orientation = _orientation(source)
        width, height = source.size[::-1] if orientation >= FIRST_SIDEWAYS else source.size
        image = _flatten(source, math.ceil(width / (max_width or width)), keep_alpha)
        if orientation in UPRIGHT:
            image = image.transpose(UPRIGHT[orientation])
        image.info = {}
        return Picture(width, height, _media_type(source), image)


@contextmanager
def _opened(data: bytes, max_pixels: int, field: str) -> Iterator[Image.Image]:
    """An image whose header is within the limit. Whatever goes wrong in decoding it becomes one of our errors."""
    # Pillow's own guard stays on for the frames that it allocates while opening, but must not undercut ours.
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS or 0, max_pixels)
    too_large = TooLarge(
        f"{field} has more than {max_pixels / 1e6:g} megapixels.",
        code="image_too_large",
        field=field,
        fix="Capture it at a lower pixel ratio, or send the page in parts.",
    )
    try:
        source = Image.open(io.BytesIO(data), formats=FORMATS)
        if source.width * source.height > max_pixels:
            raise too_large
        yield source
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except UnidentifiedImageError:
        problem = "is not a PNG, JPEG, WebP, GIF or AVIF image" if data else "is empty"
        raise InvalidInput(f"{field} {problem}.", code="unreadable_image", field=field, fix=FIX) from None
    except DAMAGE as error:
        detail = f"{field} is damaged or cut short: {error}"
        raise InvalidInput(detail, code="unreadable_image", field=field, fix=FIX) from None


def _media_type(source: Image.Image) -> str:
    return "image/jpeg" if source.format == "MPO" else f"image/{source.format}".lower()


def _orientation(source: Image.Image) -> int:
    """The EXIF orientation, 1 to 8. Like a browser, this ignores metadata that cannot be read."""
    try:
        value = source.getexif().get(ExifTags.Base.Orientation)
    except DAMAGE:
        return 1
    return value if isinstance(value, int) and value in UPRIGHT else 1


def _scale_colour_key(source: Image.Image) -> None:
    key = source.info.get("transparency")
    tiles = getattr(source, "tile", None)
    if source.format == "PNG" and key is not None and tiles and (scale := KEY_SCALES.get(tiles[0].args)):
        source.info["transparency"] = tuple(int(c * scale) for c in key) if isinstance(key, tuple) else key * scale


def _flatten(source: Image.Image, factor: int, keep_alpha: bool) -> Image.Image:
    """`source` in 8-bit sRGB, `factor` times smaller, made band by band."""
    to_srgb = _colour_transform(source)
    if source.mode == "RGB" and not (source.has_transparency_data or keep_alpha or to_srgb):
        return source.reduce(factor) if factor > 1 else source
    size = (math.ceil(source.width / factor), math.ceil(source.height / factor))
    result = Image.new("RGBA" if keep_alpha else "RGB", size, "white")
    rows = max(1, BAND_PIXELS // source.width // factor) * factor
    for top in range(0, source.height, rows):
        band = source.crop((0, top, source.width, min(top + rows, source.height)))
        band = _to_rgba(band, factor, to_srgb)
        result.paste(band, (0, top // factor), None if keep_alpha else band)
    return result


def _to_rgba(band: Image.Image, factor: int, to_srgb: ImageCms.ImageCmsTransform | None) -> Image.Image:
    if band.mode == "CMYK" and to_srgb:
        return to_srgb.apply(band.reduce(factor)).convert("RGBA")
    if band.mode.startswith("I"):  # 16-bit grey, which Pillow's conversion would clip to white
        samples = np.asarray(band)
        opaque = samples != band.info.get("transparency", -1)
        band = Image.fromarray(np.dstack([samples >> 8, opaque * np.uint8(255)]).astype(np.uint8))
    band = band.convert("RGBA").reduce(factor)
    return to_srgb.apply(band) if to_srgb else band


def _colour_transform(source: Image.Image) -> ImageCms.ImageCmsTransform | None:
    """From the embedded profile to sRGB. Like a browser, this ignores a profile that does not fit the image."""
    embedded = source.info.get("icc_profile")
    if not embedded:
        return None
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if ImageCms.getProfileDescription(profile).startswith("sRGB"):
            return None
        modes = ("CMYK", "RGB") if source.mode == "CMYK" else ("RGBA", "RGBA")
        return ImageCms.ImageCmsTransform(profile, ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")), *modes)
    except (ImageCms.PyCMSError, *DAMAGE):
        return None
