"""Attention goals in POST /v1/layouts, and what each suggestion does for them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pagesight.api.attention import Share
from pagesight.api.base import Wire
from pagesight.design import Colour, Id

MOST_TARGETS = 6  # nobody's first seconds take in more
MOST_COLOURS = 12


class Goals(Wire):
    focus: Annotated[list[Id], Field(max_length=MOST_TARGETS)] = Field(default_factory=list)
    """Elements that should get more attention."""
    sequence: Annotated[list[Id], Field(max_length=MOST_TARGETS)] = Field(default_factory=list)
    """Elements that visitors should first look at in this order."""
    palette: Annotated[list[Colour], Field(max_length=MOST_COLOURS)] = Field(default_factory=list)
    """Colours that those elements may be given. Without it, no colour changes."""

    @property
    def targets(self) -> list[str]:
        """Each element that a goal names, once."""
        return list(dict.fromkeys([*self.focus, *self.sequence]))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.sequence)) < len(self.sequence):
            raise ValueError("a sequence is an order of first looks, so it can name an element only once")
        return self


class TargetFigures(Wire):
    """As in an analysis. The chances of being seen may be absent until the search is done."""

    id: str
    screen: int | None = None
    attention_share: Share
    seen_3s: Share | None = None
    seen_5s: Share | None = None


class GoalFigures(Wire):
    focus_share: float | None = None
    """The summed attention shares of the focus elements."""
    sequence_followed: Share | None = None
    """The share of simulated viewers who look at the whole sequence, first looks in order."""
    elements: list[TargetFigures]


class Outcome(Wire):
    before: GoalFigures
    after: GoalFigures
    improved: bool
    changes: list[str]
    """What was done for the goals, in plain words."""


class GoalSummary(Wire):
    improved: bool
    """False if nothing better was found. The layouts are then those that the request gives without goals."""
    message: str
    baseline: Literal["given", "suggestion"]
    """What `before` describes: in `tidy` mode the design as given, or else the first suggestion without goals."""
    candidates: int
    """How many were drawn and scored."""
    done: bool
    """False in the events of a stream that more will follow."""
