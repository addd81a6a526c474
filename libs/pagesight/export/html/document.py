"""The HTML document: markup in reading order, and a style sheet with a class for each part."""

import math
from collections import Counter
from collections.abc import Iterator

from pagesight.design import ROOT
from pagesight.export.fonts import font_faces
from pagesight.export.html.narrow import narrow_rules
from pagesight.export.html.paint import FIELDS, paint_rules
from pagesight.export.html.parts import Part, page_parts
from pagesight.export.html.semantics import choose_tags, link_of
from pagesight.export.html.wide import Rules, is_short_line, layout_rules, narrow_below
from pagesight.export.markup import opening, text
from pagesight.export.sheet import Sheet

BASE_CSS = """\
body { margin: 0; overflow-x: clip; }
.page { position: relative; overflow-y: clip; text-rendering: geometricPrecision; -webkit-text-size-adjust: 100%; }
.page, :where(.page *) { box-sizing: border-box; }
:where(.page *) { display: block; margin: 0; padding: 0; border: 0; background: none center / cover no-repeat;
  color: inherit; font: inherit; text-align: inherit; text-decoration: none; overflow-wrap: anywhere; }
:where(.page img) { object-fit: cover; }
:where(.page button) { cursor: pointer; }
:where(.page textarea) { resize: vertical; }
:where(.page :is(input, textarea)) { font-family: sans-serif; }
.page ::placeholder { color: inherit; opacity: 1; }
.page main { display: contents; }
.page .described { position: absolute; width: 1px; height: 1px; }"""


def html_document(sheet: Sheet) -> str:
    page = _Page(sheet)
    lines = [
        "<!doctype html>",
        opening("html", {"lang": sheet.language}),
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{text(sheet.title)}</title>",
        "<style>",
        *page.style_sheet(),
        "</style>",
        "</head>",
        "<body>",
        *page.markup(page.root, 0),
        "</body>",
        "</html>",
    ]
    return "\n".join(lines) + "\n"


class _Page:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.root = page_parts(sheet)
        self.tags = choose_tags(self.root)
        # An image that is used once, on its own, is an <img>. Any other is a background, stored once in a class.
        uses = Counter(sheet.image_of.values())
        self.backgrounds: dict[Part, int] = {}
        for part in self.root.walk():
            image = sheet.image_of.get(part.node.id or ROOT)
            if image is not None and uses[image] == 1 and part.is_picture and not link_of(part):
                self.tags[part] = "img"
            elif image is not None:
                self.backgrounds[part] = image

    def style_sheet(self) -> Iterator[str]:
        parts, width = list(self.root.walk()), self.root.node.box.width
        yield BASE_CSS
        yield f"body {{ background: {self.sheet.looks[ROOT].fill}; }}"
        wide = {part: layout_rules(part, width) | paint_rules(self.sheet, part, self.tags[part]) for part in parts}
        yield from (_rule(part.name, wide[part]) for part in parts)
        long_lines = [f".{p.name}" for p in parts if wide[p].get("white-space") == "nowrap" and not is_short_line(p)]
        if long_lines:
            yield f"@media (width < {math.floor(width)}px) {{ {', '.join(long_lines)} {{ white-space: pre-line; }} }}"
        yield f"@media (width < {narrow_below(self.root)}px) {{"
        for part in parts:
            changes = {name: value for name, value in narrow_rules(part).items() if wide[part].get(name, "0") != value}
            if changes:
                yield "  " + _rule(part.name, changes)
        yield "}"
        for image in sorted(set(self.backgrounds.values())):
            yield _rule(f"picture-{image}", {"background-image": f"url({self.sheet.images[image]})"})
        yield from font_faces(self.sheet.texts.values())

    def markup(self, part: Part, depth: int) -> Iterator[str]:
        indent, tag = "  " * depth, self.tags[part]
        start = indent + opening(tag, self._attributes(part, tag))
        if tag in ("img", "input"):
            yield start
        elif not part.children:
            yield f"{start}{self._wording(part, tag)}</{tag}>"
        elif part.text:  # beside text, line breaks in the markup would show
            inner = "".join(line.lstrip(" ") for line in self._children(part, 0))
            yield f"{start}{self._wording(part, tag)}{inner}</{tag}>"
        else:
            yield start
            yield from self._children(part, depth + 1)
            yield f"{indent}</{tag}>"

    def _children(self, part: Part, depth: int) -> Iterator[str]:
        if part.element and part.element.alt and part in self.backgrounds:
            yield "  " * depth + opening("span", {"class": "described", "role": "img", "aria-label": part.element.alt})
            yield "  " * depth + "</span>"
        main = [c for c in part.children if self.tags[c] not in ("header", "footer")] if part is self.root else []
        for child in part.children:
            if main and child is main[0]:
                yield "  " * depth + "<main>"
            yield from self.markup(child, depth + (child in main))
            if main and child is main[-1]:
                yield "  " * depth + "</main>"

    def _attributes(self, part: Part, tag: str) -> dict[str, str | None]:
        background = f" picture-{self.backgrounds[part]}" if part in self.backgrounds else ""
        found: dict[str, str | None] = {"class": part.name + background}
        element = part.element
        if element is None:
            return found
        found["data-id"] = element.id
        if part.text and part.text.paragraph.right_to_left:
            found["dir"] = "rtl"
        if tag == "img":
            return found | {"alt": element.alt or "", "src": self.sheet.images[self.sheet.image_of[element.id]]}
        if tag in FIELDS:
            return found | {"placeholder": element.text, "aria-label": element.alt or element.text}
        if tag in ("a", "button"):
            kind = {"href": link_of(part)} if tag == "a" else {"type": "button"}
            return found | kind | {"aria-label": None if part.text else element.alt}
        return found | ({"role": "img", "aria-label": element.alt} if part.is_picture and element.alt else {})

    def _wording(self, part: Part, tag: str) -> str:
        if part.element is None or part.text is None or tag in FIELDS:
            return ""
        wording = text("\n".join((part.element.text or "").strip().splitlines()))
        link = link_of(part) if tag[1:].isdigit() else None  # a heading holds its link
        return f"{opening('a', {'href': link})}{wording}</a>" if link else wording


def _rule(name: str, rules: Rules) -> str:
    return f".{name} {{ {' '.join(f'{key}: {value};' for key, value in rules.items())} }}"
