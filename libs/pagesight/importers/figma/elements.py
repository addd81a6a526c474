"""Figma's layers as labelled elements. Groups and frames that paint nothing are only looked through."""

import re
from collections.abc import Iterator
from typing import Any

from pagesight.api.figma import FigmaNode
from pagesight.design import Box, Element, ElementStyle, Label
from pagesight.importers.figma.looks import colour_of, edge_style, image_ref, is_painted, type_style, wording
from pagesight.limits import Limits

THINNEST_PX = 3  # anything thinner is a rule
DRAWING_TYPES = ("VECTOR", "BOOLEAN_OPERATION", "STAR", "REGULAR_POLYGON")
SURFACE_TYPES = ("FRAME", "GROUP", "TRANSFORM_GROUP", "COMPONENT", "INSTANCE", "SECTION", "RECTANGLE", "ELLIPSE")
TEXT_TYPES = ("TEXT", "TEXT_PATH")
BUTTON_NAME = re.compile(r"btn|button|\bcta\b", re.IGNORECASE)
INPUT_NAME = re.compile(r"input|field|text ?(area|box)|search|select\b|dropdown", re.IGNORECASE)
TALLEST_BUTTON_PX, TALLEST_INPUT_PX = 100, 260
# A layer with no telling name is a button if it has a button's size and one centred text.
BUTTON_HEIGHTS_PX, WIDEST_BUTTON_PX, OFF_CENTRE_PX = (28, 72), 400, 2
LARGEST_ICON_PX = 64
CONTROL_SHARE = 0.9  # of a control's area that its background layer fills


class FrameReader:
    def __init__(self, frame: FigmaNode, limits: Limits) -> None:
        assert frame.absolute_bounding_box
        self._origin = frame.absolute_bounding_box
        self._limits = limits
        self.page = Box(x=0, y=0, width=self._origin.width, height=self._origin.height)
        self.elements: list[Element] = []
        """From the bottom of the stack up."""
        self.images: dict[str, str] = {}
        self.left_out: list[str] = []
        if image_ref(frame):
            self._add_surface(frame, self.page, 1)
        self._visit_children(frame, self.page, 1)

    def _box(self, node: FigmaNode, clip: Box) -> Box | None:
        """What `clip` leaves of the node, measured from the frame's corner."""
        box = node.absolute_bounding_box
        if box is None:
            return None
        x, y = box.x - self._origin.x, box.y - self._origin.y
        left, top = round(max(x, clip.x), 2), round(max(y, clip.y), 2)
        width, height = min(x + box.width, clip.right) - left, min(y + box.height, clip.bottom) - top
        if min(width, height) < THINNEST_PX:
            if min(box.width, box.height) < THINNEST_PX and is_painted(node):
                self.left_out.append(node.name)
            return None
        return Box(x=left, y=top, width=round(width, 2), height=round(height, 2))

    def _visit_children(self, node: FigmaNode, clip: Box, opacity: float) -> None:
        for child in _shown(node):
            if not child.is_mask:
                self._visit(child, clip, opacity * child.opacity)
            elif masked := self._box(child, clip):  # a mask is not drawn, and clips the siblings above it
                clip = masked
            else:
                return

    def _visit(self, node: FigmaNode, clip: Box, opacity: float) -> None:
        box = self._box(node, clip)
        if box is None:
            if not node.clips_content:
                self._visit_children(node, clip, opacity)
        elif node.type in TEXT_TYPES:
            if (ink := colour_of(node.fills or node.strokes, opacity)) and node.characters.strip():
                self._add(node, "text", box, ink, type_style(node), **_text_fields(node))
        elif node.type not in SURFACE_TYPES + DRAWING_TYPES:
            self.left_out.append(node.name)
        elif label := _control_label(node):
            self._add_control(node, label, box, opacity)
        elif _is_drawing(node, box):
            colours = (colour_of(part.fills or part.strokes, opacity) for part in _walk(node) if not part.children)
            self._add(node, "graphic", box, colour_of(node.fills, opacity) or next(filter(None, colours), None), {})
        else:
            if is_painted(node):
                self._add_surface(node, box, opacity)
            self._visit_children(node, box if node.clips_content else clip, opacity)

    def _add_surface(self, node: FigmaNode, box: Box, opacity: float) -> None:
        picture = image_ref(node)
        if picture:
            self.images[node.id] = picture
        self._add(
            node, "image" if picture else "container", box, colour_of(node.fills, opacity), edge_style(node, opacity)
        )

    def _add_control(self, node: FigmaNode, label: Label, box: Box, opacity: float) -> None:
        surface = _surface_of(node) or node
        style, fields = edge_style(surface, opacity), {}
        for text in _texts(node):
            style |= type_style(text) | {"ink": colour_of(text.fills, opacity * text.opacity), "line_height": None}
            style |= {"text_align": None} if label == "button" else {}
            fields = _text_fields(text)
        self._add(node, label, box, colour_of(surface.fills, opacity) or "transparent", style, **fields)

    def _add(
        self, node: FigmaNode, label: Label, box: Box, colour: str | None, style: dict[str, Any], **fields: Any
    ) -> None:
        self._limits.check("elements", len(self.elements) + 1, "frame")
        look = ElementStyle(**style) if any(style.values()) else None
        meta = {"name": node.name}
        self.elements.append(Element(id=node.id, label=label, box=box, color=colour, style=look, meta=meta, **fields))


def _shown(node: FigmaNode) -> list[FigmaNode]:
    return [child for child in node.children if child.visible and child.opacity > 0]


def _walk(node: FigmaNode) -> Iterator[FigmaNode]:
    pending = [node]
    while pending:
        yield (found := pending.pop())
        pending += _shown(found)[::-1]


def _texts(node: FigmaNode) -> list[FigmaNode]:
    return [part for part in _walk(node) if part.type in TEXT_TYPES and part.characters.strip()]


def _text_fields(node: FigmaNode) -> dict[str, Any]:
    link = node.style.hyperlink
    return {"text": wording(node), "font_size": node.style.font_size, "href": link.url if link else None}


def _area(node: FigmaNode) -> float:
    box = node.absolute_bounding_box
    return box.width * box.height if box else 0


def _surface_of(node: FigmaNode) -> FigmaNode | None:
    """The layer that gives a control its shape: itself, or a rectangle behind its label."""
    shapes = (part for part in _walk(node) if part.type not in TEXT_TYPES and is_painted(part))
    return next((part for part in shapes if _area(part) >= CONTROL_SHARE * _area(node)), None)


def _control_label(node: FigmaNode) -> Label | None:
    box = node.absolute_bounding_box
    if box is None or box.height > TALLEST_INPUT_PX or any(map(image_ref, _walk(node))):
        return None
    texts = _texts(node)
    if len(texts) > 1 or _surface_of(node) is None or node.type in DRAWING_TYPES:
        return None
    if BUTTON_NAME.search(node.name) and box.height <= TALLEST_BUTTON_PX and node.children:
        return "button"
    if INPUT_NAME.search(node.name) and texts:
        return "input"
    words = texts[0].absolute_bounding_box if texts else None
    sized = BUTTON_HEIGHTS_PX[0] <= box.height <= BUTTON_HEIGHTS_PX[1] and box.height < box.width <= WIDEST_BUTTON_PX
    centred = words and abs(words.x + words.width / 2 - box.x - box.width / 2) <= OFF_CENTRE_PX
    return "button" if sized and centred else None


def _is_drawing(node: FigmaNode, box: Box) -> bool:
    """An icon, logo or illustration: paths, and no text or photograph. A painted frame around one is its card."""
    if node.type in DRAWING_TYPES:
        return is_painted(node) and not image_ref(node)
    parts = list(_walk(node))
    card = is_painted(node) and max(box.width, box.height) > LARGEST_ICON_PX
    several = (
        any(part.type in ("INSTANCE", "FRAME") for part in parts[1:]) and max(box.width, box.height) > LARGEST_ICON_PX
    )
    paths = any(part.type in DRAWING_TYPES for part in parts)
    return paths and not (card or several or _texts(node) or any(map(image_ref, parts)))
