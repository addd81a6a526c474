"""The rules for narrow screens: rows wrap, spaces close up, display type shrinks, and overlays join the flow."""

from itertools import pairwise

from pagesight.export.html.parts import Part
from pagesight.export.html.wide import NARROWEST_COLUMN_PX, Rules, is_short_line, px, shorthand
from pagesight.export.markup import number

GUTTER_PX = 20.0
WIDEST_GAP_PX = 24.0
WRAPPED_GAP_PX = 16.0
TALLEST_MARGIN_PX = 40.0
TALLEST_PADDING_PX = 56.0
COMPACT_PX = 200.0  # a part this narrow fits any phone as it is
WRAP_BASIS_PX = 220.0  # a column that would get narrower than this moves to the next line
WRAP_BASIS_SHARE = 0.55
WIDEST_STRETCH_PX = 430.0  # a card fills a large phone, but not a whole line of a tablet
DISPLAY_FROM_PX = 32.0
DISPLAY_VW = 9.0  # 35 px on a phone
TALLEST_EMPTY_PX = 240.0


def narrow_rules(part: Part) -> Rules:
    """What changes from the wide rules."""
    return _size(part) | _place(part) | _flow(part) | _type(part)


def _size(part: Part) -> Rules:
    box = part.node.box
    if part.parent is None:
        return {"min-height": "100vh"}
    rules = {"min-width": "0", "max-width": "100%"}
    is_text = part.element is not None and part.element.label == "text"
    if part.in_row and box.width >= NARROWEST_COLUMN_PX and _stretches(part):
        rules["flex"] = f"1 1 {px(round(min(box.width, max(WRAP_BASIS_PX, WRAP_BASIS_SHARE * box.width))))}"
        rules["max-width"] = f"min(100%, {px(round(max(box.width, WIDEST_STRETCH_PX)))})"
    elif box.width > COMPACT_PX and _spans_column(part):
        rules["width"] = "100%"
    elif part.in_row and part.is_row and part.element is None:
        rules["width"] = "auto"
    if part.text and part.text.cut:
        rules["height"] = "auto"
    if not part.is_picture and box.width > COMPACT_PX:
        rules["min-height"] = "0" if part.children or (is_text and part.text) else px(min(box.height, TALLEST_EMPTY_PX))
    return rules


def _spans_column(part: Part) -> bool:
    frame = part.parent.node if part.parent and not part.parent.is_row and not part.floats else None
    if frame is None or frame.flow is None:
        return False
    return part.node.box.width >= frame.box.width - frame.flow.padding[1] - frame.flow.padding[3] - 1


def _stretches(part: Part) -> bool:
    """Columns and content fill a wrapped line. Buttons, logos and menus keep their size."""
    if part.element is None:
        return not part.is_row or any(c.node.box.width >= NARROWEST_COLUMN_PX and _stretches(c) for c in part.children)
    if part.is_picture:
        return part.element.label == "image" and part.node.box.height >= NARROWEST_COLUMN_PX / 2
    return part.element.label != "button"


def _place(part: Part) -> Rules:
    parent, box = part.parent, part.node.box
    if parent is None:
        return {}
    rules: Rules = {"position": "static"} if part.floats else {}
    if part.visual_order is not None:
        rules["order"] = "0"
    top = max(part.node.margin[0], 0.0) if part.node.margin else 0.0
    if parent.is_row:
        above, below = box.y - parent.node.box.y, parent.node.box.bottom - box.bottom
        if top and 2 * min(above, below) > max(above, below):
            rules["align-self"] = "center"
    side, _ = _gutter(part)
    rules["margin"] = shorthand("0" if parent.is_row else px(min(top, TALLEST_MARGIN_PX)), px(side), "0", px(side))
    return rules | ({"max-width": f"calc(100% - {px(2 * side)})"} if side else {})


def _gutter(part: Part) -> tuple[float, float]:
    """The side margin that keeps a part clear of its element's sides, if it was; and the clearance that results."""
    frame = parent = part.parent
    while frame is not None and frame.node.id is None:
        frame = frame.parent
    if frame is None or parent is None or frame.node.box.width <= COMPACT_PX:
        return 0.0, 0.0
    given = min(_padding(parent)[1::2]) if parent is frame else _gutter(parent)[1]
    box, outer = part.node.box, frame.node.box
    margin = max(min(box.x - outer.x, outer.right - box.right, GUTTER_PX) - given, 0.0)
    return margin, given + margin


def _padding(part: Part) -> tuple[float, float, float, float]:
    if part.node.flow is None:
        return (WRAPPED_GAP_PX / 2,) * 4 if part.node.overlays else (0.0,) * 4
    top, right, bottom, left = part.node.flow.padding
    if part.node.box.width <= COMPACT_PX:
        return top, right, bottom, left
    return min(top, TALLEST_PADDING_PX), min(right, GUTTER_PX), min(bottom, TALLEST_PADDING_PX), min(left, GUTTER_PX)


def _flow(part: Part) -> Rules:
    flow = part.node.flow
    if not part.children:
        return {}
    rules = {"padding": shorthand(*map(px, _padding(part)))}
    if flow is None:
        return rules | {"display": "flex", "flex-direction": "column", "gap": px(WRAPPED_GAP_PX / 2)}
    if not part.is_row:
        return rules | {"gap": px(min(flow.gap, TALLEST_MARGIN_PX))}
    boxes = [child.box for child in part.node.children or ()]
    gaps = [after.x - before.right for before, after in pairwise(boxes)]
    across = max(0, min(int(sum(gaps) / max(len(gaps), 1)), WIDEST_GAP_PX))
    down = WRAPPED_GAP_PX if part.node.box.height > TALLEST_MARGIN_PX else WRAPPED_GAP_PX / 2
    rules |= {"flex-wrap": "wrap", "gap": f"{px(down if across else 0)} {px(across)}"}
    if len(gaps) == 1 and gaps[0] > COMPACT_PX:  # such as a logo and a menu
        return rules | {"justify-content": "space-between"}
    return rules | ({"justify-content": "flex-start"} if flow.justify == "end" else {})


def _type(part: Part) -> Rules:
    if part.text is None:
        return {}
    rules = {"white-space": "pre-line"} if is_short_line(part) and part.node.box.width > COMPACT_PX else {}
    if part.text.font_size > DISPLAY_FROM_PX:
        rules["font-size"] = f"clamp({px(DISPLAY_FROM_PX)}, {number(DISPLAY_VW)}vw, {px(part.text.font_size)})"
    return rules
