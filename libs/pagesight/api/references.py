"""/v1/references."""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Reply, Wire
from pagesight.api.styles import FinishedDesign, Name
from pagesight.design import Design

MOST_RESULTS = 100
MOST_OWN = 1_000  # every search compares the query with all of a tenant's references


class Credit(Wire):
    """Where a library page's geometry was measured."""

    template: str
    licence: str
    url: str | None = None


class ReferenceSummary(Wire):
    id: str
    """What `references` in /v1/layouts and /v1/styles takes."""
    source: Literal["library", "own"]
    name: str | None = None
    credit: Credit | None = None
    preview: str
    """The path of its wireframe, a PNG."""


class Reference(ReferenceSummary):
    design: Design
    """Its geometry: no text, colours or images."""


class ReferenceList(Wire):
    references: list[ReferenceSummary]
    total: int
    """How many there are, on all pages of the list."""


class ReferenceUpload(Wire):
    design: FinishedDesign
    """A finished page. Only its geometry is kept."""
    name: Name | None = None


class SearchOptions(Wire):
    design: FinishedDesign
    """A page or a rough sketch like the one wanted."""
    count: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 8
    source: Literal["all", "library", "own"] = "all"


class SearchJob(SearchOptions):
    """What the gateway sends to the layout service: the query with its tree, and the caller's own references."""

    own: Annotated[list[Reference], Field(max_length=MOST_OWN)] = Field(default_factory=list)


class Match(ReferenceSummary):
    distance: float
    """Between the two pages' codes, with a surcharge for labels that the reference lacks. 0 is the same page."""


class SearchReply(Reply):
    references: list[Match]
    """Nearest first."""
