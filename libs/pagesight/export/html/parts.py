"""The page's flex structure, with each node joined to its element and its place in the document."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pagesight.api.structure import Node
from pagesight.design import ROOT, Element
from pagesight.export.sheet import Sheet
from pagesight.layout.flex import structure
from pagesight.text.fit import TextBlock

UNORDERED = 2**31  # after every given `order`


@dataclass(eq=False)
class Part:
    node: Node
    parent: "Part | None"
    element: Element | None
    text: TextBlock | None
    floats: bool  # an overlay
    children: list["Part"] = field(default_factory=list)
    """Flowing children and overlays, in reading order."""
    name: str = ""
    """Its CSS class."""
    visual_order: int | None = None
    """Its place in the flow, where that differs from the reading order."""
    first_read: int = UNORDERED

    @property
    def in_row(self) -> bool:
        return not self.floats and self.parent is not None and self.parent.is_row

    @property
    def is_row(self) -> bool:
        return self.node.flow is not None and self.node.flow.direction == "row"

    @property
    def is_picture(self) -> bool:
        """A leaf that keeps its shape when it is made narrower."""
        pictured = self.element is not None and self.element.label in ("image", "graphic")
        return pictured and not self.children and self.text is None

    def walk(self) -> Iterator["Part"]:
        pending = [self]
        while pending:
            yield (part := pending.pop())
            pending += part.children[::-1]


def page_parts(sheet: Sheet) -> Part:
    root = _part(sheet, structure(sheet.placed), None, floats=False)
    for index, part in enumerate(root.walk()):
        kind = part.element.label if part.element else "row" if part.is_row else "column"
        part.name = "page" if part.node.id == ROOT else f"{kind}-{index}"
    return root


def _part(sheet: Sheet, node: Node, parent: Part | None, *, floats: bool) -> Part:
    element = sheet.placed.elements.get(node.id or ROOT)
    part = Part(node, parent, element, sheet.texts.get(node.id or ROOT), floats)
    flowing = [_part(sheet, child, part, floats=False) for child in node.children or ()]
    children = list(flowing)
    for overlay in node.overlays or ():  # without an order, it is read before the first thing below it
        below = (index for index, child in enumerate(children) if child.node.box.y >= overlay.box.y)
        children.insert(next(below, len(children)), _part(sheet, overlay, part, floats=True))
    part.children = sorted(children, key=lambda child: child.first_read)
    own = element.order if element else None
    part.first_read = own if own is not None else min((c.first_read for c in children), default=UNORDERED)
    if [child for child in part.children if not child.floats] != flowing:
        for place, child in enumerate(flowing):
            child.visual_order = place
    return part
