"""Figma's paints and type styles in the design model's terms."""

import re
from typing import Any

import numpy as np

from pagesight.api.figma import FigmaNode, FigmaPaint

ALIGNMENTS = {"CENTER": "center", "RIGHT": "right"}


def colour_of(paints: list[FigmaPaint], opacity: float = 1) -> str | None:
    """The visible paints laid over one another, bottom first. A gradient counts as the mean of its stops."""
    mixed = np.zeros(4)  # premultiplied RGBA
    for paint in paints:
        colours = [paint.color] if paint.color else [stop.color for stop in paint.gradient_stops]
        if paint.visible and colours:
            top = np.mean([np.array([c.r, c.g, c.b, 1]) * c.a for c in colours], axis=0) * paint.opacity
            mixed = top + (1 - top[3]) * mixed
    if round(255 * mixed[3] * opacity) <= 0:
        return None
    channels = np.append(mixed[:3] / mixed[3], mixed[3] * opacity).clip(0, 1)
    return "#" + bytes(np.rint(255 * channels).astype(np.uint8)).hex()


def image_ref(node: FigmaNode) -> str | None:
    return next((paint.image_ref for paint in node.fills[::-1] if paint.visible and paint.image_ref), None)


def is_painted(node: FigmaNode) -> bool:
    return bool(colour_of(node.fills) or image_ref(node) or (node.stroke_weight > 0 and colour_of(node.strokes)))


def edge_style(node: FigmaNode, opacity: float) -> dict[str, Any]:
    box = node.absolute_bounding_box
    half = min(box.width, box.height) / 2 if box else 0
    radius = half if node.type == "ELLIPSE" else min(half, max([node.corner_radius, *node.rectangle_corner_radii]))
    border = colour_of(node.strokes, opacity) if node.stroke_weight > 0 else None
    return {"radius": radius or None, "border_color": border, "border_width": node.stroke_weight if border else None}


def type_style(node: FigmaNode) -> dict[str, Any]:
    style = node.style
    leading = style.line_height_px / style.font_size if style.line_height_px and style.font_size else None
    return {
        "font_family": style.font_family,
        "font_weight": round(style.font_weight) if style.font_weight else None,
        "italic": style.italic or None,
        "line_height": round(min(max(leading, 0.5), 10), 3) if leading else None,
        "letter_spacing": round(style.letter_spacing, 3) or None,
        "text_align": ALIGNMENTS.get(style.text_align_horizontal or "", "left"),
    }


def wording(node: FigmaNode) -> str:
    """The characters as they are shown. Figma writes a soft line break as U+2028."""
    text = "\n".join(node.characters.strip().splitlines())
    if node.style.text_case == "TITLE":
        return re.sub(r"(?<!\S)\w", lambda first: first[0].upper(), text)
    return {"UPPER": text.upper(), "LOWER": text.lower()}.get(node.style.text_case or "", text)
