"""The colours and corners that an element is drawn with, defaults included. Pictures and exports share them."""

from collections import Counter
from dataclasses import dataclass

from pagesight.design import ROOT, Element
from pagesight.design.colour import Rgb, contrast, over
from pagesight.layout.placed import Placed
from pagesight.text.element import PLAIN

DARK_INK, LIGHT_INK = "#111827", "#ffffff"
PAGE = "#ffffff"
DEFAULT_FILL = {"button": "#2563eb", "input": "#ffffff", "image": "#cbd5e1", "graphic": "#94a3b8"}
CONTROL_RADIUS_PX = 6.0
INPUT_BORDER = "#cbd5e1"
HINT_OPACITY = "99"  # an input's text is a hint
WHITE_INK_FROM = 2.6  # designers put white on mid-tone fills even where black has more contrast


@dataclass(frozen=True)
class Look:
    fill: str | None
    ink: str
    radius: float
    border_width: float
    border_color: str
    surface: Rgb
    """The colour that its text and children lie on."""
    centred: bool
    """Whether its text is centred unless its style says otherwise."""


def looks(placed: Placed) -> dict[str, Look]:
    """A look for `root` and each element."""
    page = placed.canvas.color or PAGE
    found = {ROOT: Look(page, ink_on(over(page)), 0.0, 0.0, page, over(page), centred=False)}
    for parent in (ROOT, *(element.id for element in placed.painted())):
        centred = _centred(placed, parent)
        for child in placed.children[parent]:
            found[child] = _look(placed.elements[child], found[parent].surface, child in centred)
    return found


def ink_on(surface: Rgb) -> str:
    return LIGHT_INK if contrast(surface, over(LIGHT_INK)) >= WHITE_INK_FROM else DARK_INK


def _centred(placed: Placed, parent: str) -> set[str]:
    """The children that share an axis with more siblings than they share a left edge with."""
    boxes = {child: placed.boxes[child] for child in placed.children[parent]}
    if len(boxes) < 2:
        return set()
    middles = Counter(round(box.x + box.width / 2) for box in boxes.values())
    lefts = Counter(round(box.x) for box in boxes.values())

    def near(counts: Counter[int], value: float) -> int:
        return sum(counts[round(value) + step] for step in (-1, 0, 1))

    return {name for name, box in boxes.items() if near(middles, box.x + box.width / 2) > near(lefts, box.x)}


def _look(element: Element, backdrop: Rgb, on_axis: bool) -> Look:
    style, label = element.style or PLAIN, element.label
    fill = None if label == "text" else element.color
    # A control gets the usual corners unless it was measured from a page or a file, which always gives its font.
    plain_control = label in ("button", "input") and style.font_family is None
    outlined = label == "button" and bool(style.border_width)
    if fill is None and not (element.image or outlined or (label == "graphic" and element.text)):
        fill = DEFAULT_FILL.get(label)
    surface = over(fill, backdrop)
    if element.image and label in ("image", "graphic"):
        fill = None  # there `color` is the picture's mean, and must not show through its transparent parts

    ink = (element.color if label == "text" else None) or style.ink
    ink = ink or ink_on(surface) + (HINT_OPACITY if label == "input" else "")
    radius = style.radius if style.radius is not None else CONTROL_RADIUS_PX if plain_control else 0.0
    # Otherwise a white field on a white page, or an outline button measured as one colour, would vanish.
    needs_edge = label in ("button", "input") and not element.image and contrast(surface, backdrop) < 1.05
    needs_edge &= plain_control or label == "input"
    width = style.border_width if style.border_width is not None else float(needs_edge or bool(style.border_color))
    edge = style.border_color or (INPUT_BORDER if label == "input" else ink)
    return Look(fill, ink, radius, width, edge, surface, label == "button" or (on_axis and label != "input"))
