"""POST /v1/variations on the layout service: the candidates of the gateway's search for attention goals."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from pagesight.api.base import Wire
from pagesight.api.layouts import Layout
from pagesight.api.styles import InlineStyle
from pagesight.design import Box, Colour, Design, Id

MOST_RECIPES, MOST_MOVES = 32, 16
Ids = Annotated[tuple[Id, ...], Field(min_length=1)]
Pixels = Annotated[float, Field(ge=-1000, le=1000)]


class Scale(Wire):
    """Resize elements with all that they hold, as far towards `factor` as there is room."""

    kind: Literal["scale"] = "scale"
    elements: Ids
    factor: Annotated[float, Field(ge=0.5, le=2)]


class Slide(Wire):
    """Pull an element one way. What is close to it or in line with it comes along."""

    kind: Literal["slide"] = "slide"
    element: Id
    right: Pixels = 0
    down: Pixels = 0


class Space(Wire):
    """Widen the gaps above and below an element, or narrow them."""

    kind: Literal["space"] = "space"
    element: Id
    by: Pixels


class Swap(Wire):
    """Exchange two runs of siblings in a row or column; `between` are the siblings that lie between them."""

    kind: Literal["swap"] = "swap"
    first: Ids
    second: Ids
    between: tuple[Id, ...] = ()
    direction: Literal["row", "column"]


class Recolour(Wire):
    """Give an element a colour. Its text takes one of `inks` if it would no longer be legible."""

    kind: Literal["recolour"] = "recolour"
    element: Id
    colour: Colour
    inks: tuple[Colour, ...] = ()


Move = Annotated[Scale | Slide | Space | Swap | Recolour, Field(discriminator="kind")]


class VariationJob(Wire):
    design: Design
    """A finished layout."""
    recipes: Annotated[list[Annotated[list[Move], Field(max_length=MOST_MOVES)]], Field(max_length=MOST_RECIPES)]
    """Each gives one variation of it."""
    anchors: dict[Id, Box] = Field(default_factory=dict)
    """The caller's own boxes, which `max_change` is measured from."""
    max_change: Annotated[float, Field(ge=0, le=1)] | None = None
    scope: list[Id] | None = None
    grows: bool = False
    """Whether the canvas may get taller."""
    style: InlineStyle | None = None
    fonts: dict[str, Base64Bytes] = Field(default_factory=dict)


class Variation(Wire):
    layout: Layout
    moves: list[Move]
    """Those of the recipe that could be made."""


class VariationReply(Wire):
    variations: list[Variation]
    """Recipes that change nothing, or would cost validity or craft, are left out."""
