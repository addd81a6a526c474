"""An element's text, shaped in the font that its style asks for."""

from pagesight.design import Element, ElementStyle
from pagesight.text.faces import REGULAR, Fonts
from pagesight.text.paragraph import Paragraph, shape

PLAIN = ElementStyle()
DEFAULT_FONT_PX = 16.0
HEADING_FROM_PX = 28  # text this large reads as a heading even when it is not marked as one
HEADING_WEIGHT = 700
BUTTON_WEIGHT = 600


def font_weight(element: Element) -> int:
    """The given weight, or the usual one for this kind of element."""
    if element.style and element.style.font_weight:
        return element.style.font_weight
    if element.label == "button":
        return BUTTON_WEIGHT
    return HEADING_WEIGHT if element.heading or (element.font_size or 0) >= HEADING_FROM_PX else REGULAR


def shape_element(element: Element, fonts: Fonts | None = None) -> Paragraph:
    """The element's text as the renderer and the exports will set it."""
    style = element.style or PLAIN
    tracking = (style.letter_spacing or 0.0) / (element.font_size or DEFAULT_FONT_PX)
    return shape(element.text or "", style.font_family, font_weight(element), fonts, tracking)
