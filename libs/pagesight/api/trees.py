"""POST /v1/trees."""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Reply, Seed, Wire
from pagesight.design import Design

Method = Literal["default", "paper"]
Probability = Annotated[float, Field(ge=0, le=1)]
MOST_READINGS = 8


class TreeRequest(Wire):
    design: Design
    method: Method = "default"
    count: Annotated[int, Field(ge=1, le=MOST_READINGS)] = 1
    """How many readings to return at most. Only a doubtful tree has more than one."""
    seed: Seed = 0


class Reading(Wire):
    """One way to nest and order a design's elements."""

    parents: dict[str, str]
    """Each element's parent: an id or `root`."""
    confidence: dict[str, Probability]
    """The chance that each parent is right; 1 where it was given."""
    order: list[str]
    """All ids in reading order, depth first."""
    probability: Probability = 1
    """This reading's share among those returned."""


class TreeReply(Reply, Reading):
    alternatives: list[Reading] = Field(default_factory=list)
    """The other readings, likeliest first."""
