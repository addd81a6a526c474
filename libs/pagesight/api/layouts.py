"""POST /v1/layouts."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from pagesight.api.base import Reply, Seed, Wire
from pagesight.api.goals import Goals, GoalSummary, Outcome
from pagesight.api.structure import Node
from pagesight.api.styles import InlineStyle, References
from pagesight.api.trees import Method, Reading
from pagesight.design import Canvas, Design, Element, Id


class LayoutOptions(Wire):
    design: Design
    mode: Literal["generate", "tidy"] = "generate"
    """`generate` arranges afresh; `tidy` snaps a draft to what its author meant."""
    method: Method = "default"
    count: Annotated[int, Field(ge=1)] = 4
    """How many suggestions to return at most. Near duplicates are left out."""
    seed: Seed = 0
    scope: Annotated[list[Id], Field(min_length=1)] | None = None
    """The elements that may be rearranged, with all that they contain. The rest only make room."""
    max_change: Annotated[float, Field(ge=0, le=1)] | None = None
    """How far any edge may move from its given box, as a share of the canvas's width."""


class LayoutRequest(LayoutOptions):
    style: Id | None = None
    """The id of a stored style."""
    references: References | None = None
    """Pages to take the style from: ids from /v1/references, or finished designs."""
    goals: Goals | None = None
    """Where visitors should look. Places, sizes and spacing change to achieve it, within `max_change`."""


class LayoutJob(LayoutOptions):
    """What the gateway sends to the layout service: the request, with trees and style resolved."""

    readings: Annotated[list[Reading], Field(min_length=1)]
    style: InlineStyle | None = None
    """Left out, the default style."""
    fonts: dict[str, Base64Bytes] = Field(default_factory=dict)
    """The font assets that the design names."""


class Layout(Wire):
    """One suggestion. Its `canvas` and `elements` are a complete design that any call accepts."""

    canvas: Canvas
    elements: list[Element]
    energy: float
    """The style's weighted sum of `energies`; lower is closer to the style."""
    energies: dict[str, float]
    """Each energy term before weighting."""
    structure: Node
    """Its rows, columns, gaps and padding, as flexbox."""
    attention: Outcome | None = None
    """With `goals`: before and after."""

    @property
    def design(self) -> Design:
        return Design(canvas=self.canvas, elements=self.elements)


class LayoutReply(Reply):
    layouts: list[Layout]
    """Best first."""
    goals: GoalSummary | None = None
    """With `goals`: how the search went."""
