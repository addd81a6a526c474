"""The rules for colours, corners, stacking and type."""

import math

from pagesight.design import ROOT
from pagesight.export.html.parts import Part
from pagesight.export.html.wide import Rules, px, shorthand
from pagesight.export.markup import number
from pagesight.export.sheet import Sheet
from pagesight.render.placeholders import corner_radius

FIELDS = ("input", "textarea")
LOOSEST_LONE_LINE = 1.5  # should a lone line wrap on a phone, its lines are no further apart than this


def paint_rules(sheet: Sheet, part: Part, tag: str) -> Rules:
    rules = _stacking(sheet, part)
    if part.element is None:
        return rules
    name, box = part.element.id, part.node.box
    look = sheet.looks[name]
    if look.fill:
        rules["background-color"] = look.fill
        if _bleeds(sheet, part):  # painted past the page's sides on a wider window, without making it scroll
            rules["border-image"] = f"conic-gradient({look.fill} 0 0) 1 / 0 100vw / 0 100vw"
    if radius := corner_radius(part.element, box, look):
        rules["border-radius"] = px(radius)
    if look.border_width:  # a shadow takes no room, so padding and text stay where they were measured
        edge = f"{px(look.border_width)} solid {look.border_color}"
        inset = f"inset 0 0 0 {px(look.border_width)} {look.border_color}"
        rules |= {"border": edge} if tag == "img" else {"box-shadow": inset}
    if part.text or tag in FIELDS:
        rules["color"] = look.ink
    return rules | (_type(sheet, part, name, tag) if part.text else {})


def _bleeds(sheet: Sheet, part: Part) -> bool:
    box, page = part.node.box, sheet.placed.boxes[ROOT]
    on_page = part.parent is not None and part.parent.parent is None
    return on_page and box.x == 0 and box.width == page.width and part.node.id not in sheet.image_of


def _stacking(sheet: Sheet, part: Part) -> Rules:
    """Where there are overlays, siblings are stacked explicitly. Flex items obey `z-index` without being positioned."""
    rules = {"position": "relative", "isolation": "isolate"} if part.node.overlays else {}
    if part.floats:
        rules.pop("position", None)
    holder = part.parent
    while holder is not None and holder.node.id is None:
        holder = holder.parent
    if part.element and holder and holder.node.overlays:
        rules["z-index"] = str(sheet.placed.children[holder.node.id or ROOT].index(part.element.id))
    return rules


def _type(sheet: Sheet, part: Part, name: str, tag: str) -> Rules:
    block = sheet.texts[name]
    pitch = block.pitch if len(block.lines) > 1 else min(block.pitch, LOOSEST_LONE_LINE * block.font_size)
    rules = sheet.font_css(name) | {"line-height": number(pitch / block.font_size - 0.0005)}
    if block.align != ("right" if block.paragraph.right_to_left else "left"):
        rules["text-align"] = block.align
    rules["white-space"] = "nowrap" if len(block.lines) == 1 and not block.cut else "pre-line"
    if block.cut:
        rules["overflow"] = "hidden"
    top = 0.0 if tag == "input" else math.floor(10 * block.top + 5 * (block.pitch - pitch)) / 10
    bottom = top if part.element and part.element.label == "button" else 0.0
    if top or block.inset:
        rules["padding"] = shorthand(px(top), px(block.inset), px(bottom), px(block.inset))
    return rules
