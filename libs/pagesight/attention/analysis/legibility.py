"""Text contrast by WCAG 2 (success criterion 1.4.3), where the design states the colours."""

import math

from pagesight.api.attention import Contrast
from pagesight.design import Element
from pagesight.design.colour import Rgb, contrast, over
from pagesight.layout.placed import Placed

NORMAL_TEXT, LARGE_TEXT = 4.5, 3.0
LARGE_PX, LARGE_BOLD_PX, BOLD = 24.0, 18.66, 700  # 18 point, or 14 point bold


def contrasts(placed: Placed) -> dict[str, Contrast]:
    """By id, for each element whose ink is given and lies on plain colour."""
    painted = placed.painted()
    found = {}
    for index, element in enumerate(painted):
        ink = _ink(element)
        if ink and (backdrop := _backdrop(placed, element, painted[: index + 1])):
            ratio, required = contrast(over(ink, backdrop), backdrop), required_contrast(element)
            # WCAG does not round up: 4.499 fails.
            shown = math.floor(100 * ratio + 1e-9) / 100
            found[element.id] = Contrast(ratio=shown, required=required, passes=ratio >= required)
    return found


def _ink(element: Element) -> str | None:
    if element.label == "text":
        return element.color
    return element.style.ink if element.style and element.text else None


def _backdrop(placed: Placed, text: Element, layers: list[Element]) -> Rgb | None:
    """The colour under the middle of `text` once `layers` are painted, or None on a picture or an unstated fill."""
    box = placed.boxes[text.id]
    x, y = box.x + box.width / 2, box.y + box.height / 2
    colour: Rgb | None = over(placed.canvas.color)
    for layer in layers:
        under = placed.boxes[layer.id]
        if layer.label == "text" or not (under.x <= x <= under.right and under.y <= y <= under.bottom):
            continue
        if layer.image or layer.label in ("image", "graphic") or (layer.color is None and layer.label != "container"):
            colour = None
        elif colour is not None:
            colour = over(layer.color, colour)
        elif layer.color and len(layer.color) == len("#rrggbb"):
            colour = over(layer.color)
    return colour


def required_contrast(element: Element) -> float:
    bold = element.style is not None and (element.style.font_weight or 0) >= BOLD
    return LARGE_TEXT if (element.font_size or 0) >= (LARGE_BOLD_PX if bold else LARGE_PX) else NORMAL_TEXT
