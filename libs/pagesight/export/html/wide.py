"""The rules that put each part on its box at the canvas's width, and let the page give way as it narrows.

Short labels, buttons and icons keep their size. Large spaces shrink with the window, and columns, paragraphs and
pictures shrink down to a floor. `narrow_below` finds the width at which that is no longer enough.
"""

import math

from pagesight.api.structure import Sides
from pagesight.export.html.parts import Part
from pagesight.export.markup import number

Rules = dict[str, str]

FIXED_SPACE_PX = 32.0  # smaller spaces never shrink
RIGID_PX = 96.0  # nor do things this narrow
SHORT_LINE_PX = 240.0
SHRINK_SHARE = 0.5
NARROWEST_COLUMN_PX = 160.0
BREAKPOINTS_PX = (768, 900, 1024, 1200, 1440)
FLEX_KEYWORDS = {"start": "flex-start", "end": "flex-end"}


def px(value: float) -> str:
    return f"{number(value)}px" if round(value, 3) else "0"


def shorthand(top: str, right: str, bottom: str, left: str) -> str:
    if left != right:
        return f"{top} {right} {bottom} {left}"
    return f"{top} {right} {bottom}" if top != bottom else f"{top} {right}" if top != right else top


def layout_rules(part: Part, page_width: float) -> Rules:
    return _size(part) | _place(part, page_width) | _flow(part, page_width)


def narrow_below(root: Part) -> int:
    """The narrowest window, in pixels, that the wide rules still fit."""
    width = root.node.box.width
    if any(part.floats for part in root.children):  # overlays placed on the canvas itself follow nothing
        return math.floor(width)
    fitting = (point for point in BREAKPOINTS_PX if point < width and _least_width(root, point / width) <= point)
    return next(fitting, math.floor(width))


def is_short_line(part: Part) -> bool:
    text = part.text
    return text is not None and len(text.lines) == 1 and not text.cut and text.lines[0].width <= SHORT_LINE_PX


def _size(part: Part) -> Rules:
    box = part.node.box
    if part.parent is None:
        return {"max-width": px(box.width), "min-height": px(box.height), "margin": "0 auto"}
    rules = {"width": px(box.width)}
    if part.is_picture:
        rules["aspect-ratio"] = f"{number(box.width)} / {number(box.height)}"
    elif part.element or (part.is_row and all(child.node.box.height < box.height for child in part.children)):
        rules["height" if part.text and part.text.cut else "min-height"] = px(box.height)
    return rules


def _place(part: Part, page_width: float) -> Rules:
    node, box = part.node, part.node.box
    if part.parent is None:
        return {}
    if part.floats:
        frame = part.parent.node.box
        # Anchored to the nearer side, so that a badge stays on its corner.
        left, right = box.x - frame.x, frame.right - box.right
        side = {"left": _space(left, page_width)} if left <= right else {"right": _space(right, page_width)}
        return {"position": "absolute", "top": px(box.y - frame.y), **side}
    rules: Rules = {}
    _, right, _, left = margin = node.margin or (0.0, 0.0, 0.0, 0.0)
    if part.in_row:
        least = _least_width(part, 1.0)
        rules |= {"flex": "none"} if least >= box.width else {"min-width": px(math.floor(least))}
    elif min(left, right) >= 0:
        kept = [_space(size, page_width) for size in (left, _gutters(part)) if size]
        rules["max-width"] = f"calc({' - '.join(['100%', *kept])})" if kept else "100%"
    if node.margin:
        rules["margin"] = _sides(margin, page_width)
    if node.align_self:
        rules["align-self"] = FLEX_KEYWORDS.get(node.align_self, node.align_self)
    if part.visual_order is not None:
        rules["order"] = str(part.visual_order)
    return rules


def _gutters(part: Part) -> float:
    """Room kept beside content in a column with no padding, so that it never meets the window's edge."""
    frame = part.parent.node if part.parent else None
    if frame is None or frame.flow is None or frame.flow.direction == "row" or any(frame.flow.padding[1::2]):
        return 0.0
    box = part.node.box
    clear = min(box.x - frame.box.x, frame.box.right - box.right) >= FIXED_SPACE_PX and box.width > SHORT_LINE_PX
    return FIXED_SPACE_PX if clear else 0.0


def _flow(part: Part, page_width: float) -> Rules:
    flow = part.node.flow
    if flow is None:
        return {}
    rules = {"display": "flex"} if part.is_row else {"display": "flex", "flex-direction": "column"}
    if flow.justify != "start":
        rules["justify-content"] = FLEX_KEYWORDS.get(flow.justify, flow.justify)
    rules["align-items"] = FLEX_KEYWORDS.get(flow.align, flow.align)
    if flow.gap:
        rules["gap"] = _space(flow.gap, page_width) if part.is_row else px(flow.gap)
    if any(flow.padding):
        rules["padding"] = _sides(flow.padding, page_width)
    return rules


def _sides(sides: Sides, page_width: float) -> str:
    top, right, bottom, left = sides
    return shorthand(px(top), _space(right, page_width), px(bottom), _space(left, page_width))


def _space(width: float, page_width: float) -> str:
    """A horizontal space. The share of the window is rounded up, so that at full width the pixels apply."""
    if width <= FIXED_SPACE_PX:
        return px(width)
    return f"min({px(width)}, {number(math.ceil(width / page_width * 10_000) / 100)}vw)"


def _least_width(part: Part, window: float) -> float:
    """How narrow the part can get, in pixels, when the window is this share of the canvas's width."""
    node, width = part.node, part.node.box.width

    def space(size: float) -> float:
        return size * window if size > FIXED_SPACE_PX else size

    if width <= RIGID_PX or node.overlays:
        return width
    if node.flow is None:
        if part.text and is_short_line(part):
            is_text = part.element is not None and part.element.label == "text"
            return min(width, part.text.lines[0].width + 1) if is_text else width
        longest_word = part.text.paragraph.min_width(part.text.font_size) if part.text else 0.0
        return min(width, max(width * SHRINK_SHARE, NARROWEST_COLUMN_PX, longest_word))
    padding = space(node.flow.padding[1]) + space(node.flow.padding[3])
    needs = [
        # A row's children have their floors written into the CSS, so those do not follow the window.
        _least_width(child, 1.0 if part.is_row else window)
        + space(child.node.margin[3] if child.node.margin else 0)
        + _gutters(child)
        for child in part.children
    ]
    content = sum(needs) + space(node.flow.gap) * (len(needs) - 1) if part.is_row else max(needs)
    return min(width, padding + content)
