"""A design whose elements all have boxes, as a tree: what drawing, measuring structure and exporting start from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pagesight.design import ROOT, Box, Canvas, Design, Element
from pagesight.design.hierarchy import depths
from pagesight.errors import InvalidInput, name_ids

INSIDE_SLACK_PX = 2.0  # measured boxes are rounded
SHORTEST_PAGE_PX = 16.0
DEEPEST_GUESS = 16  # boxes nested deeper than this are a pattern, not a tree


@dataclass(frozen=True)
class Placed:
    canvas: Canvas
    elements: dict[str, Element]
    boxes: dict[str, Box]
    """By id; `root` is the canvas."""
    children: dict[str, list[str]]
    """For `root` and every element, from the lowest in the stack to the highest."""

    @classmethod
    def build(cls, design: Design) -> Self:
        """Given parents stand. Any other element belongs to the smallest one that contains it."""
        boxes = {element.id: element.box for element in design.elements if element.box}
        _refuse_unplaced(design)
        stack = sorted(design.elements, key=lambda element: _stacking_key(element, boxes[element.id]))
        parents = _complete_parents(design, boxes)
        children: dict[str, list[str]] = {name: [] for name in (ROOT, *boxes)}
        for element in stack:
            children[parents[element.id]].append(element.id)
        height = design.canvas.height or max([SHORTEST_PAGE_PX, *(box.bottom for box in boxes.values())])
        boxes[ROOT] = Box.model_construct(x=0.0, y=0.0, width=design.canvas.width, height=height)
        return cls(design.canvas, {element.id: element for element in design.elements}, boxes, children)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each element's place in the design's list."""
        return {name: index for index, name in enumerate(self.elements)}

    def painted(self, name: str = ROOT) -> list[Element]:
        """The descendants of `name` in the order that they are painted."""
        order, pending = [], self.children[name][::-1]
        while pending:
            order.append(self.elements[pending.pop()])
            pending += self.children[order[-1].id][::-1]
        return order


def contains(outer: Box, inner: Box, slack: float = INSIDE_SLACK_PX) -> bool:
    return (
        inner.x >= outer.x - slack
        and inner.y >= outer.y - slack
        and inner.right <= outer.right + slack
        and inner.bottom <= outer.bottom + slack
    )


def _refuse_unplaced(design: Design) -> None:
    unplaced = {element.id: index for index, element in enumerate(design.elements) if element.box is None}
    if unplaced:
        raise InvalidInput(
            f"There is no box for {name_ids(list(unplaced))}, so the design cannot be drawn.",
            code="missing_box",
            field=f"design.elements[{min(unplaced.values())}].box",
            fix="Give every element a `box`, or take a finished design from /v1/layouts.",
            elements=list(unplaced),
        )


def _stacking_key(element: Element, box: Box) -> tuple[int, int, float, str]:
    """Without a z-index or a reading order, the smaller of two elements lies on top."""
    z_index = element.style.z_index if element.style else None
    return z_index or 0, element.order or 0, -box.width * box.height, element.id


def _complete_parents(design: Design, boxes: dict[str, Box]) -> dict[str, str]:
    parents = design.parents
    if len(parents) == len(boxes):
        return parents
    # Of two equal boxes, the one more like a backdrop holds the other.
    backdrop = {"container": 2, "image": 1}
    rising = sorted(
        design.elements, key=lambda e: (boxes[e.id].width * boxes[e.id].height, backdrop.get(e.label, 0), e.id)
    )
    for rank, element in enumerate(rising):
        if element.parent is None:
            around = (e.id for e in rising[rank + 1 :] if not e.text and contains(boxes[e.id], boxes[element.id]))
            parents[element.id] = next((name for name in around if _may_hold(name, element.id, parents)), ROOT)
    too_deep = {name for name, depth in depths(parents).items() if depth > DEEPEST_GUESS} - set(design.parents)
    return parents | dict.fromkeys(too_deep, ROOT)


def _may_hold(holder: str, child: str, parents: dict[str, str]) -> bool:
    """Whether making `holder` the parent of `child` closes no cycle."""
    while holder not in (ROOT, child):
        holder = parents.get(holder, ROOT)
    return holder == ROOT
