"""/v1/references."""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Reply, Wire
from pagesight.api.styles import FinishedDesign, Name
from pagesight.design import Design

MOST_RESULTS = 100
LIBRARY_PREFIX, OWN_PREFIX = "library_", "own_"  # of ids


def preview_path(name: str) -> str:
    return f"/v1/references/{name}/preview"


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
    design: FinishedDesign
    """Its geometry: no text, colours or images."""


class Paging(Wire):
    offset: Annotated[int, Field(ge=0)] = 0
    count: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 24


class ReferenceQuery(Paging):
    source: Literal["library", "own"] = "library"


class PreviewQuery(Wire):
    width: Annotated[int, Field(ge=32, le=1024)] = 480
    """In pixels. A page more than four times as tall as it is wide comes out narrower."""


class ReferenceList(Wire):
    references: list[ReferenceSummary]
    total: int
    """How many there are, on all pages of the list."""


class ReferenceUpload(Wire):
    design: FinishedDesign
    """A finished page. Only its geometry is kept."""
    name: Name | None = None


class SearchRequest(Wire):
    design: Design
    """A page or a rough sketch like the one wanted. Without boxes, its first suggested layout stands for it."""
    count: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 8
    source: Literal["all", "library", "own"] = "all"


class SearchJob(SearchRequest):
    """What the gateway sends to the layout service: the query with its tree, and the caller's own references."""

    design: FinishedDesign
    own: list[Reference] = Field(default_factory=list)


class Match(ReferenceSummary):
    distance: float
    """Between the two pages' codes, with surcharges for labels that the reference lacks and for another width."""


class SearchReply(Reply):
    references: list[Match]
    """Nearest first."""
