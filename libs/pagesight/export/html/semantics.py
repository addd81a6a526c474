"""Which HTML tag each part of the page is."""

from pagesight.export.html.parts import Part
from pagesight.export.markup import safe_link
from pagesight.text.element import HEADING_WEIGHT, font_weight
from pagesight.text.fit import TEXT_AREA_FROM_PX

TITLE_FROM_PX = 22.0
LONGEST_HEADING = 140  # characters
BAND_SHARE = 0.9  # of the page's width
TALLEST_HEADER_PX = 160.0
TALLEST_FOOTER_SHARE = 0.35  # of the page's height
FEWEST_MENU_LINKS = 3


def choose_tags(root: Part) -> dict[Part, str]:
    """Tags that the HTML parser will keep nested as they are: no link in a link, and no block in a paragraph."""
    levels = _heading_levels(root)
    tags = {root: "div"}
    interactive: set[Part | None] = set()
    for part in root.walk():
        inside = part.parent in interactive
        if part is not root:
            tags[part] = "span" if inside else _tag(part, levels.get(part))
        if inside or tags[part] in ("a", "button"):
            interactive.add(part)
    return tags


def link_of(part: Part) -> str | None:
    return safe_link(part.element.href) if part.element else None


def _tag(part: Part, level: int | None) -> str:
    element = part.element
    if level and not part.children:
        return f"h{level}"
    if link_of(part):
        return "a"
    if element and element.label == "button":
        return "button"
    if element and not part.children:
        if element.label == "input":
            return "textarea" if part.node.box.height > TEXT_AREA_FROM_PX else "input"
        return "p" if element.label == "text" else "div"
    if part.is_row and len(part.children) >= FEWEST_MENU_LINKS and all(_is_menu_link(c) for c in part.children):
        return "nav"
    return _landmark(part) if element else "div"


def _is_menu_link(part: Part) -> bool:
    return bool(link_of(part)) and not part.children


def _landmark(part: Part) -> str:
    """A full-width band of the page is its header, its footer or a section."""
    page = part.parent
    if page is None or page.parent is not None or part.node.box.width < BAND_SHARE * page.node.box.width:
        return "div"
    box, among_others = part.node.box, len(page.children) > 1
    if among_others and part is page.children[0] and box.height <= TALLEST_HEADER_PX:
        return "header"
    if (
        len(page.children) > 2
        and part is page.children[-1]
        and box.height <= TALLEST_FOOTER_SHARE * page.node.box.height
    ):
        return "footer"
    return "section"


def _heading_levels(root: Part) -> dict[Part, int]:
    """The given levels. If there are none, the largest text is the h1, and other large or bold titles follow it."""
    parts = list(root.walk())
    given = {part: part.element.heading for part in parts if part.element and part.element.heading and part.text}
    if given:
        return given
    sizes = {
        part: part.element.font_size or part.text.font_size
        for part in parts
        if part.element and part.text and part.element.label == "text"
        if len(part.element.text or "") <= LONGEST_HEADING and font_weight(part.element) >= HEADING_WEIGHT - 100
    }
    titles = {part: size for part, size in sizes.items() if size >= TITLE_FROM_PX}
    if not titles:
        return {}
    first = max(titles, key=lambda part: titles[part])
    second = max((size for part, size in titles.items() if part is not first), default=0.0)
    return {part: 1 if part is first else 2 if size >= 0.9 * second else 3 for part, size in titles.items()}
