"""A colour from the caller's palette, if everything stays legible and visible in it."""

from pagesight.api.variations import Recolour
from pagesight.attention.analysis.legibility import required_contrast
from pagesight.design import Design, Element, ElementStyle
from pagesight.design.colour import Rgb, contrast, over
from pagesight.layout.placed import Placed
from pagesight.render.look import looks

STANDS_OUT = 1.5  # the contrast with its surroundings below which a fill stops reading as a shape


def recolour(design: Design, move: Recolour) -> Design | None:
    placed = Placed.build(design)
    element = placed.elements[move.element]
    if element.color == move.colour or element.label == "image" or (element.image and element.label != "text"):
        return None
    parent = next(name for name, children in placed.children.items() if element.id in children)
    backdrop = looks(placed)[parent].surface
    least = required_contrast(element) if element.label == "text" else STANDS_OUT
    if contrast(over(move.colour, backdrop), backdrop) < least:
        return None
    changed = {element.id: element.model_copy(update={"color": move.colour})}
    old_looks, new_looks = looks(placed), looks(Placed.build(_with(design, changed)))
    for inner in (changed[element.id], *placed.painted(element.id)):
        look = new_looks[inner.id]
        worded = inner.text or inner.label == "text"
        if worded and look.surface != old_looks[inner.id].surface and not _legible(inner, look.ink, look.surface):
            ink = next((ink for ink in move.inks if _legible(inner, ink, look.surface)), None)
            if ink is None:
                return None
            changed[inner.id] = _inked(inner, ink)
    return _with(design, changed)


def _legible(element: Element, ink: str, surface: Rgb) -> bool:
    return contrast(over(ink, surface), surface) >= required_contrast(element)


def _inked(element: Element, ink: str) -> Element:
    if element.label == "text":
        return element.model_copy(update={"color": ink})
    return element.model_copy(update={"style": (element.style or ElementStyle()).model_copy(update={"ink": ink})})


def _with(design: Design, changed: dict[str, Element]) -> Design:
    return design.model_copy(update={"elements": [changed.get(element.id, element) for element in design.elements]})
