"""/v1/styles."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, TypeAdapter, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticCustomError

from pagesight.api.base import Reply, Seed, Wire
from pagesight.design import Design, Id

MOST_REFERENCES = 16
_ID = TypeAdapter[str](Id)
Name = Annotated[str, Field(min_length=1, max_length=200)]


def _finished(design: Design) -> Design:
    unplaced = [element.id for element in design.elements if element.box is None]
    if unplaced or not design.elements:
        context = {"path": ("elements",), "fix": "Send a page whose elements all have a `box`.", "elements": unplaced}
        raise PydanticCustomError("unfinished_reference", "a reference must be a finished page.", context)
    return design


def _id_or_design(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    """Checks an object as a design alone, so that its faults are not reported as "not a string"."""
    return handler(
        _finished(Design.model_validate(value)) if isinstance(value, dict | Design) else _ID.validate_python(value)
    )


FinishedDesign = Annotated[Design, AfterValidator(_finished)]
References = Annotated[
    list[Annotated[Id | Design, WrapValidator(_id_or_design)]], Field(min_length=1, max_length=MOST_REFERENCES)
]


class InlineStyle(Wire):
    """All that the layout service needs to know of a style."""

    format: Literal[1] = 1
    weights: dict[str, Annotated[float, Field(ge=0, le=1e6)]]
    """The weight of each of the 44 energy terms."""
    references: Annotated[list[FinishedDesign], Field(min_length=1)]
    """The geometry of the pages that it was learned from, without their text, colours or images."""


class StyleRequest(Wire):
    references: References
    """Pages to learn from: ids from /v1/references, or finished designs."""
    name: Name | None = None
    """A name for people."""
    seed: Seed = 0


class StyleJob(Wire):
    """What the gateway sends to the layout service to learn a style. References have their trees."""

    references: Annotated[list[FinishedDesign], Field(min_length=1, max_length=MOST_REFERENCES)]
    seed: Seed = 0


class LearnedStyle(Reply):
    style: InlineStyle


class StyleSummary(Wire):
    id: str
    """What `style` in /v1/layouts takes."""
    name: str | None = None
    created: datetime


class StoredStyle(StyleSummary, InlineStyle, Reply):
    """A style with all that was learned."""


class StyleList(Wire):
    styles: list[StyleSummary]
    """Newest first."""
