"""POST /v1/exports."""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Wire
from pagesight.design import Design
from pagesight.design.element import AnyCase

ExportFormat = Literal["html", "svg", "png"]
MEDIA_TYPES: dict[ExportFormat, str] = {"html": "text/html", "svg": "image/svg+xml", "png": "image/png"}


class ExportRequest(Wire):
    design: Design
    """Every element needs a `box`. One without a `parent` belongs to the smallest element around it."""
    format: Annotated[ExportFormat, AnyCase] = "html"
    title: Annotated[str, Field(max_length=512)] | None = None
    """The document's title. Left out, it is the largest text."""
    language: Annotated[str, Field(pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8}){0,6}$", examples=["en"])] | None = None
    """The language of the text, as a BCP 47 tag."""
    scale: Annotated[float, Field(ge=0.05, le=4)] = 1
    """Pixels of a PNG to one CSS pixel."""
