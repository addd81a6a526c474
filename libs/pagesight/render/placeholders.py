"""What stands in for content that an element does not have: bars for text, a hill and a sun for a picture."""

from collections.abc import Iterator
from typing import NamedTuple

from pagesight.design import Box, Element
from pagesight.design.colour import rgba
from pagesight.render.look import Look, ink_on

BAR_OPACITY = "8c"
ICON_OPACITY = "40"
BAR_SHARE = 0.5  # of the line's height: about the height of lower-case letters
LAST_LINE_SHARE = 0.62
USUAL_LINE_PX = 24.0
TALLEST_SINGLE_LINE_PX = 56.0
MOST_BARS = 60
HILLS = ((0.0, 1.0), (0.35, 0.0), (0.6, 0.68), (0.75, 0.4), (1.0, 1.0))
ICON_PX = (14.0, 56.0)  # smaller is noise, and larger draws the eye more than a neutral stand-in should
GRAPHIC_ROUNDING = 0.28
LARGEST_GRAPHIC_RADIUS_PX = 16.0


class Mark(NamedTuple):
    """A rounded rectangle in canvas pixels, or a polygon whose corners are given as shares of that rectangle."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    colour: str
    corners: tuple[tuple[float, float], ...] = ()


def marks(element: Element, box: Box, look: Look, has_children: bool) -> Iterator[Mark]:
    """The stand-in for an element with neither text nor image."""
    if has_children or element.text is not None or element.image:
        return
    ink = look.ink[:7] + BAR_OPACITY
    if element.label == "text":
        yield from text_bars(element, box, ink)
    elif element.style and element.style.font_family:  # measured from a page, so it really is empty
        return
    elif element.label in ("button", "input") and box.width > 1.5 * box.height:
        height, width = min(box.height / 5, 10.0), box.width * (0.5 if element.label == "button" else 0.35)
        x = (box.width - width) / 2 if element.label == "button" else min(12.0, box.width / 10)
        y = (min(box.height, TALLEST_SINGLE_LINE_PX if element.label == "input" else box.height) - height) / 2
        colour = ink if element.label == "button" else ink[:7] + ICON_OPACITY
        yield Mark(box.x + x, box.y + y, width, height, height, colour)
    elif element.label == "image" and look.fill and rgba(look.fill)[3]:
        yield from _picture_icon(box, ink_on(look.surface) + ICON_OPACITY)


def corner_radius(element: Element, box: Box, look: Look) -> float:
    """The look's radius, except that an icon with no picture is softened so that it reads as an icon."""
    if element.label == "graphic" and not element.image and (element.style is None or element.style.radius is None):
        return min(min(box.width, box.height) * GRAPHIC_ROUNDING, LARGEST_GRAPHIC_RADIUS_PX)
    return look.radius


def text_bars(element: Element, box: Box, colour: str) -> Iterator[Mark]:
    usual = 1.4 * element.font_size if element.font_size else USUAL_LINE_PX
    single = element.font_size is None and box.height <= TALLEST_SINGLE_LINE_PX
    count = min(element.lines or (1 if single else max(1, round(box.height / usual))), MOST_BARS)
    pitch = box.height / count
    height = pitch * BAR_SHARE if count == 1 else pitch * BAR_SHARE * 0.8
    for line in range(count):
        width = box.width * (LAST_LINE_SHARE if 0 < line == count - 1 else 1.0)
        yield Mark(box.x, box.y + (line + 0.5) * pitch - height / 2, width, height, height / 3, colour)


def _picture_icon(box: Box, colour: str) -> Iterator[Mark]:
    side = min(min(box.width, box.height) * 0.36, ICON_PX[1])
    if side >= ICON_PX[0]:
        x, y = box.x + (box.width - side) / 2, box.y + (box.height - side) / 2
        yield Mark(x + 0.68 * side, y + 0.1 * side, 0.22 * side, 0.22 * side, side, colour)
        yield Mark(x, y + 0.3 * side, side, 0.55 * side, 0.0, colour, HILLS)
