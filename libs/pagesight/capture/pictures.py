"""Each element's own image, free of whatever lies over or under it, and the check that they add up to the page.

The paper takes one screenshot for each element. Elements that do not touch can share one, so a page needs about as
many screenshots as its tree is deep.
"""

import io

import numpy as np
from PIL import Image

from pagesight.design import Box, Design, Element
from pagesight.design.colour import rgba
from pagesight.render.assets import to_data_uri

CLEARANCE_PX = 2  # between elements in one screenshot: glyphs and edges are smoothed a little past their boxes
COMPARISON_SCALE = 4  # pictures are compared at a quarter of their size, where smoothing and hairlines vanish
VISIBLE_DIFFERENCE = 32  # of 255, in any channel
FLAT_DEVIATION = 4  # of 255: a patch that varies less is one colour
SOLID_SHARE = 0.7  # of a box's pixels; a circle fills 0.79
PLAIN_SHARE = 0.98  # of a box's pixels: with this many alike, it shows no picture
SMALL_PX = 64  # smaller images are judged at full size
CLEAR = "#00000000"
QUALITY = 85


def corners(box: Box) -> tuple[int, int, int, int]:
    return round(box.x), round(box.y), round(box.right), round(box.bottom)


def boxes_of(design: Design) -> dict[str, Box]:
    return {element.id: element.box for element in design.elements if element.box}


def pack_layers(boxes: dict[str, Box]) -> list[list[str]]:
    """The ids in few groups, so that no two boxes in a group touch."""
    layers: list[list[str]] = []
    for name, box in boxes.items():
        free = next((layer for layer in layers if not any(_touch(box, boxes[other]) for other in layer)), None)
        if free is None:
            layers.append([name])
        else:
            free.append(name)
    return layers


def _touch(a: Box, b: Box) -> bool:
    return max(a.x - b.right, b.x - a.right, a.y - b.bottom, b.y - a.bottom) < CLEARANCE_PX


def recompose(design: Design, stack: list[str], images: dict[str, Image.Image]) -> Image.Image:
    """The elements' images laid on the canvas, bottom first."""
    size = round(design.canvas.width), round(design.canvas.height or 0)
    page, boxes = Image.new("RGB", size, design.canvas.color or "white"), boxes_of(design)
    for name in stack:
        page.paste(images[name], corners(boxes[name])[:2], images[name])
    return page


def difference(first: Image.Image, second: Image.Image) -> float:
    """The share of the area where two RGB pictures of one size visibly differ."""
    a, b = (np.asarray(picture.reduce(COMPARISON_SCALE), np.int16) for picture in (first, second))
    return float((np.abs(a - b).max(axis=2) > VISIBLE_DIFFERENCE).mean())


def is_blank(screenshot: Image.Image) -> bool:
    pixels = np.asarray(screenshot.reduce(COMPARISON_SCALE))
    return bool(np.ptp(pixels, axis=(0, 1)).max() <= FLAT_DEVIATION)


def encode(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "WEBP", quality=QUALITY, method=0)
    return file.getvalue()


def with_appearance(element: Element, image: Image.Image, file: bytes, *, relabel: bool = False) -> Element:
    """The element with its mean colour and, unless a flat fill draws it as well, its `image` from the WebP `file`.

    With `relabel`, an image is judged by its pixels as in the paper: an opaque patch is an image if its colours vary
    and a container if they do not, and anything else is a graphic.
    """
    if element.text or element.label == "input":
        return element
    sample = image.reduce(COMPARISON_SCALE) if min(image.size) > SMALL_PX else image
    pixels = np.asarray(sample, np.float32).reshape(-1, 4)
    alpha = pixels[:, 3]
    if not alpha.any():  # without a colour, it would be drawn as a placeholder
        return element.model_copy(update={"color": CLEAR, "label": "container" if relabel else element.label})
    typical = np.median(pixels, axis=0)
    flat_share = (np.abs(pixels - typical).max(axis=1) <= FLAT_DEVIATION).mean()
    if element.label == "container" and flat_share >= SOLID_SHARE and _is_fill(element.color, typical):
        return element
    label = element.label
    if relabel and label == "image":
        solid = (alpha > 0).mean() >= SOLID_SHARE
        label = "graphic" if not solid else "container" if flat_share >= PLAIN_SHARE else "image"
    mean = np.average(pixels[:, :3], axis=0, weights=alpha).round().astype(np.uint8)
    # A fill is drawn under an image, so it is clear where it could show through.
    colour = f"#{bytes(mean).hex()}{'' if alpha.min() == 255 else '00'}"
    return element.model_copy(update={"label": label, "color": colour, "image": to_data_uri(file, "image/webp")})


def _is_fill(colour: str | None, pixel: np.ndarray) -> bool:
    """Whether an RGBA pixel, 0 to 255, looks like this fill on any backdrop."""
    fill = np.array(rgba(colour or CLEAR))
    error = np.abs(fill[:3] * fill[3] - pixel[:3] * pixel[3]).max() / 255 + abs(fill[3] - pixel[3])
    return bool(error <= VISIBLE_DIFFERENCE / 2)
