"""A design: a canvas and its elements, with the rules that hold between them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, FailFast, Field, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from pagesight.api.base import Wire
from pagesight.design.colour import Colour
from pagesight.design.element import LONGEST_PX, Element
from pagesight.design.hierarchy import ROOT, Cycle, depths
from pagesight.errors import InvalidInput, from_validation, name_ids

WIDEST_CANVAS_PX = 16_384
MOST_ELEMENTS = 5_000  # the ceiling of the `elements` limit; a longer list is not even read
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Canvas(Wire):
    width: Annotated[float, Field(ge=16, le=WIDEST_CANVAS_PX)]
    height: Annotated[float, Field(ge=16, le=LONGEST_PX)] | None = None
    """Left out, the page grows to fit."""
    viewport_height: Annotated[float, Field(ge=100, le=WIDEST_CANVAS_PX)] | None = None
    """The height of one screen."""
    color: Colour | None = None


def _fault(code: str, index: int, field: str, problem: str, fix: str, ids: list[str]) -> PydanticCustomError:
    context = {"path": ("elements", index, field), "fix": fix, "elements": ids, "problem": problem}
    return PydanticCustomError(code, "{problem}", context)


def _not_endless(elements: Any) -> Any:
    if isinstance(elements, list) and len(elements) > MOST_ELEMENTS:
        context = {"count": len(elements), "fix": "Send the page in parts."}
        raise PydanticCustomError("limit_exceeded", "{count} elements are far past the limit.", context)
    return elements


class Design(Wire):
    canvas: Canvas
    elements: Annotated[list[Element], FailFast(), BeforeValidator(_not_endless)]

    @property
    def parents(self) -> dict[str, str]:
        """The parents that were given."""
        return {element.id: element.parent for element in self.elements if element.parent is not None}

    def require(self, ids: Iterable[str], field: str) -> None:
        """Refuse `ids`, given in the request's `field`, unless they all name elements."""
        known = {element.id for element in self.elements}
        if unknown := [name for name in ids if name not in known]:
            raise InvalidInput(
                f"{field} names {name_ids(unknown)}, which the design lacks.",
                code="unknown_element",
                field=field,
                fix="List ids of the design's elements.",
                elements=unknown,
            )

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_tree(self._check_ids())
        self._check_geometry()
        return self

    def _check_ids(self) -> dict[str, int]:
        places: dict[str, int] = {}
        for index, element in enumerate(self.elements):
            name = element.id
            if name == ROOT:
                raise _fault("reserved_id", index, "id", "'root' names the canvas.", "Choose another id.", [name])
            if places.setdefault(name, index) != index:
                raise _fault("repeated_id", index, "id", f"{name!r} is used twice.", "Make every id unique.", [name])
        return places

    def _check_tree(self, places: dict[str, int]) -> None:
        parents = self.parents
        for name, parent in parents.items():
            if parent != ROOT and parent not in places:
                problem = f"the parent of {name!r}, {parent!r}, is not in the design."
                fix = "Name an element or `root`, or leave `parent` out."
                raise _fault("unknown_parent", places[name], "parent", problem, fix, [name])
        try:
            depths(parents)
        except Cycle as cycle:
            problem = f"{name_ids(cycle.members)} would contain itself."
            fix = "Give one of them another parent."
            raise _fault("parent_cycle", places[cycle.members[0]], "parent", problem, fix, cycle.members) from None

    def _check_geometry(self) -> None:
        holders = {element.parent for element in self.elements}
        unplaced = sum(element.parent is None for element in self.elements)
        for index, element in enumerate(self.elements):
            name = element.id
            may_adopt = element.label == "container" and unplaced > (element.parent is None)
            if not (element.natural_size or element.aspect_ratio or element.text or name in holders or may_adopt):
                problem = f"{name!r} has no children or text to take its size from."
                fix = "Give it a `box`, a `size` or an `aspect_ratio`."
                raise _fault("missing_size", index, "size", problem, fix, [name])
            if element.box is None and (element.position_locked or element.group is not None):
                problem = f"{name!r} is locked or grouped, but has no place to keep."
                raise _fault("missing_box", index, "box", problem, "Give it a `box`.", [name])
            if element.size_locked and element.natural_size is None:
                problem = f"{name!r} is locked, but has no size to keep."
                raise _fault("missing_size", index, "size", problem, "Give it a `box` or a `size`.", [name])


def read_design(data: bytes) -> Design:
    """A design from the bytes of a UTF-8 JSON file."""
    try:
        return Design.model_validate_json(data.removeprefix(BYTE_ORDER_MARK))
    except ValidationError as error:
        raise from_validation(error.errors()) from None


def open_design(path: Path) -> Design:
    """A design from a file, which errors name."""
    try:
        return read_design(path.read_bytes())
    except InvalidInput as error:
        error.detail = f"{path} is not a design. {error.detail}"
        raise
