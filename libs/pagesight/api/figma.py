"""POST /v1/imports/figma. The request is the part of Figma's REST format that we read; other fields are ignored."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from pagesight.api.base import Wire
from pagesight.design import Design

Share = Annotated[float, Field(ge=-0.001, le=1.001)]  # Figma's floats are single precision


class _Figma(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, allow_inf_nan=False)


class FigmaColour(_Figma):
    r: Share
    g: Share
    b: Share
    a: Share = 1


class FigmaStop(_Figma):
    color: FigmaColour


class FigmaPaint(_Figma):
    type: str
    visible: bool = True
    opacity: Share = 1
    color: FigmaColour | None = None
    gradient_stops: list[FigmaStop] = []
    image_ref: str | None = None


class FigmaRectangle(_Figma):
    x: float
    y: float
    width: float
    height: float


class FigmaLink(_Figma):
    url: str | None = None


class FigmaType(_Figma):
    font_family: str | None = None
    font_weight: float | None = None
    font_size: float | None = None
    italic: bool = False
    text_case: str | None = None
    text_align_horizontal: str | None = None
    letter_spacing: float = 0
    line_height_px: float | None = None
    hyperlink: FigmaLink | None = None


class FigmaNode(_Figma):
    id: str = ""
    name: str = ""
    type: str = ""
    visible: bool = True
    opacity: Share = 1
    absolute_bounding_box: FigmaRectangle | None = None
    fills: list[FigmaPaint] = []
    strokes: list[FigmaPaint] = []
    stroke_weight: float = 1
    corner_radius: float = 0
    rectangle_corner_radii: list[float] = []
    clips_content: bool = False
    is_mask: bool = False
    characters: str = ""
    style: FigmaType = FigmaType()
    children: list["FigmaNode"] = []
    """From the bottom of the stack up."""


class FigmaEntry(_Figma):
    document: FigmaNode


class FigmaFile(FigmaNode):
    """Figma's reply to GET /v1/files/:key or GET /v1/files/:key/nodes, or one node from either."""

    document: FigmaNode | None = None
    nodes: dict[str, FigmaEntry | None] = {}


class FigmaOptions(Wire):
    frame: Annotated[str, Field(min_length=1, max_length=1024)] | None = None
    """The id or name of the frame to import. Left out, the first."""


class Frame(Wire):
    id: str
    name: str


class FigmaImport(Wire):
    design: Design
    """Each element has its Figma node's id, and its name in `meta`."""
    frame: Frame
    """The frame that was imported."""
    frames: list[Frame]
    """Every top-level frame in the file."""
    images: dict[str, str]
    """The `imageRef` of each element that has a picture. Figma's JSON holds no pixels."""
    notes: list[str]
    """What was chosen or left out, for a person to read."""
