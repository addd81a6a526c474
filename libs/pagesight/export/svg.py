"""A design as SVG: a group for each element, nested as the tree is, with live text."""

from collections.abc import Iterator

from pagesight.design import ROOT
from pagesight.export.fonts import font_faces
from pagesight.export.markup import Attributes, number, opening, text
from pagesight.export.sheet import Sheet
from pagesight.render.placeholders import Mark, corner_radius, marks

ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}


def svg_document(sheet: Sheet) -> str:
    page = sheet.placed.boxes[ROOT]
    root: Attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "xmlns:xlink": "http://www.w3.org/1999/xlink",
        "width": page.width,
        "height": page.height,
        "viewBox": f"0 0 {number(page.width)} {number(page.height)}",
        "xml:lang": sheet.language,
        "text-rendering": "geometricPrecision",
    }
    lines = [opening("svg", root), f"<title>{text(sheet.title)}</title>"]
    lines += ["<style>", *font_faces(sheet.texts.values()), "</style>"]
    for index, uri in enumerate(sheet.images):  # a symbol takes the size of each use, so an image is stored once
        image = {"width": "100%", "height": "100%", "preserveAspectRatio": "xMidYMid slice", "xlink:href": uri}
        lines.append(f'<symbol id="image-{index}">{opening("image", image, "/>")}</symbol>')
    lines.append(_shape(Mark(0, 0, page.width, page.height, 0, sheet.looks[ROOT].fill or "none")))
    pending: list[str | None] = list(sheet.placed.children[ROOT][::-1])  # None closes a group
    while pending:
        name = pending.pop()
        if name is None:
            lines.append("</g>")
        else:
            lines += [opening("g", {"data-id": name}), *_content(sheet, name, f"clip-{sheet.placed.index[name]}")]
            pending += [None, *sheet.placed.children[name][::-1]]
    return "\n".join([*lines, "</svg>", ""])


def _content(sheet: Sheet, name: str, clip: str) -> Iterator[str]:
    element, box, look = sheet.placed.elements[name], sheet.placed.boxes[name], sheet.looks[name]
    outline = Mark(box.x, box.y, box.width, box.height, corner_radius(element, box, look), look.fill or "none")
    if element.alt:
        yield f"<title>{text(element.alt)}</title>"
    yield _shape(outline)
    if name in sheet.image_of:
        yield f'<clipPath id="{clip}">{_shape(outline)}</clipPath>'
        use = opening("use", {"xlink:href": f"#image-{sheet.image_of[name]}", **_place(outline)}, "/>")
        yield f'<g clip-path="url(#{clip})">{use}</g>'
    if look.border_width:
        width = min(look.border_width, box.width / 2, box.height / 2)
        radius = max(outline.radius - width / 2, 0)
        middle = Mark(box.x + width / 2, box.y + width / 2, box.width - width, box.height - width, radius, "none")
        yield _shape(middle, {**_paint("stroke", look.border_color), "stroke-width": width})
    if name in sheet.texts:
        yield _text(sheet, name)
    yield from map(_shape, marks(element, box, look, bool(sheet.placed.children[name])))


def _text(sheet: Sheet, name: str) -> str:
    box, block = sheet.placed.boxes[name], sheet.texts[name]
    anchor, share = ANCHORS[block.align]
    if block.paragraph.right_to_left:  # where `start` is the right-hand end
        anchor = {"start": "end", "end": "start"}.get(anchor, anchor)
    spans = (
        opening("tspan", {"x": box.x + left + share * line.width, "y": box.y + baseline}) + f"{text(line.text)}</tspan>"
        for line, left, baseline in block.placed()
    )
    direction = "rtl" if block.paragraph.right_to_left else None
    attributes = {**sheet.font_css(name), **_paint("fill", sheet.looks[name].ink)}
    return opening("text", {**attributes, "text-anchor": anchor, "direction": direction}) + "".join(spans) + "</text>"


def _shape(mark: Mark, extra: Attributes | None = None) -> str:
    paint = {**_paint("fill", mark.colour), **(extra or {})}
    if mark.corners:
        points = (f"{number(mark.x + x * mark.width)},{number(mark.y + y * mark.height)}" for x, y in mark.corners)
        return opening("polygon", {"points": " ".join(points), **paint}, "/>")
    radius = min(mark.radius, mark.width / 2, mark.height / 2)
    return opening("rect", {**_place(mark), "rx": radius or None, **paint}, "/>")


def _place(mark: Mark) -> Attributes:
    return {"x": mark.x, "y": mark.y, "width": mark.width, "height": mark.height}


def _paint(kind: str, colour: str) -> Attributes:
    """Opacity goes in its own attribute, since design tools do not read `#rrggbbaa`."""
    return {kind: colour[:7], f"{kind}-opacity": int(colour[7:], 16) / 255 if colour[7:] else None}
