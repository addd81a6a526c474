"""The elements and caller-drawn areas that an analysis measures, and what to call them."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import FailFast, TypeAdapter, ValidationError

from pagesight.api.attention import Contrast, Region
from pagesight.arrays import Floats
from pagesight.attention.analysis.legibility import contrasts
from pagesight.design import ROOT, Box, Design, Element, Label
from pagesight.design.model import BYTE_ORDER_MARK
from pagesight.errors import InvalidInput, from_validation
from pagesight.layout.placed import Placed
from pagesight.layout.problem import importance_of

NAME_LETTERS = 36
HEADING_FROM_PX = 22
_REGIONS = TypeAdapter[list[Region]](Annotated[list[Region], FailFast()])


@dataclass(frozen=True)
class Target:
    id: str
    label: Label | Literal["area"]
    name: str
    box: Box
    parent: str = ROOT
    """A text on a button or an image names it here. An area stands alone."""
    element: Element | None = None
    contrast: Contrast | None = None

    @property
    def prominence(self) -> tuple[float, float, float]:
        """Orders elements of one label by how much their author stressed them."""
        assert self.element is not None
        return importance_of(self.element), self.element.font_size or 0, self.box.width * self.box.height


def read_areas(data: bytes) -> list[Region]:
    """Areas from the bytes of a UTF-8 JSON file."""
    try:
        return _REGIONS.validate_json(data.removeprefix(BYTE_ORDER_MARK))
    except ValidationError as error:
        raise from_validation([{**item, "loc": ("areas", *item["loc"])} for item in error.errors()]) from None


def list_targets(design: Design | None, areas: Sequence[Region] = ()) -> list[Target]:
    """The design's elements in the order given, then the areas."""
    targets = _elements(design) if design else []
    taken = {ROOT, *(target.id for target in targets)}
    for index, area in enumerate(areas):
        if area.id in taken:
            raise InvalidInput(
                f"The area id {area.id!r} is already in use.",
                code="repeated_id",
                field=f"areas[{index}].id",
                fix="Give each area an id that no element or other area has, and not `root`.",
                elements=[area.id],
            )
        taken.add(area.id)
        targets.append(Target(area.id, "area", f"the area {_quoted(area.id)}", area.box))
    return targets


def boxes_of(boxes: Sequence[Box]) -> Floats:
    """(N, 4) x, y, width and height."""
    return np.array([(box.x, box.y, box.width, box.height) for box in boxes]).reshape(-1, 4)


def _elements(design: Design) -> list[Target]:
    placed = Placed.build(design)
    parents = {child: parent for parent, children in placed.children.items() for child in children}
    legibility = contrasts(placed)
    return [
        Target(e.id, e.label, _name(e, placed), placed.boxes[e.id], parents[e.id], e, legibility.get(e.id))
        for e in design.elements
    ]


def _name(element: Element, placed: Placed) -> str:
    wording = element.text or element.alt
    if not wording and element.label in ("button", "input"):
        wording = next((inner.text for inner in placed.painted(element.id) if inner.text), None)
    is_heading = element.label == "text" and (element.heading or (element.font_size or 0) >= HEADING_FROM_PX)
    return f"the {'heading' if is_heading else element.label} {_quoted((wording or '').strip() or element.id)}"


def _quoted(text: str) -> str:
    short = textwrap.shorten(text[: 4 * NAME_LETTERS], NAME_LETTERS, placeholder="…")
    return f"“{short if short != '…' else text[:NAME_LETTERS] + '…'}”"
