"""One element of a design. Lengths are CSS pixels, measured from the canvas's top left."""

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue
from pydantic_core import from_json, to_json

from pagesight.api.base import Wire
from pagesight.design.colour import Colour

LONGEST_PX = 1_000_000  # far past any page, and small enough for exact arithmetic on areas
WRAPPING_LEVELS = 16  # how deep a request or reply may hold an element


def _any_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _writable(value: JsonValue) -> JsonValue:
    """Python's parser lets through what a reply cannot carry: half an emoji, NaN, or nesting without end."""
    if value is not None:
        from_json(b"[" * WRAPPING_LEVELS + to_json(value) + b"]" * WRAPPING_LEVELS, allow_inf_nan=False)
    return value


AnyCase = BeforeValidator(_any_case)
Label = Literal["text", "button", "input", "graphic", "image", "container"]
LABELS: tuple[Label, ...] = get_args(Label)
Id = Annotated[str, Field(min_length=1, max_length=256)]
Coordinate = Annotated[float, Field(ge=-LONGEST_PX, le=LONGEST_PX)]
Length = Annotated[float, Field(ge=0.01, le=LONGEST_PX)]
Distance = Annotated[float, Field(ge=0, le=LONGEST_PX)]


class Size(Wire):
    width: Length
    height: Length


class Box(Wire):
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class ElementStyle(Wire):
    """What a faithful picture needs beyond `color`."""

    ink: Colour | None = None
    """The colour of the text on a button or input. Left out, black or white, whichever reads better."""
    font_family: Annotated[str, Field(max_length=512)] | None = None
    """A CSS font-family list, or the id of a font asset."""
    font_weight: Annotated[int, Field(ge=1, le=1000)] | None = None
    italic: bool | None = None
    line_height: Annotated[float, Field(ge=0.5, le=10)] | None = None
    """As a multiple of the font size."""
    letter_spacing: Annotated[float, Field(ge=-100, le=1000)] | None = None
    text_align: Annotated[Literal["left", "center", "right"], AnyCase] | None = None
    radius: Distance | None = None
    border_width: Distance | None = None
    border_color: Colour | None = None
    z_index: Annotated[int, Field(ge=-(2**31), lt=2**31)] | None = None
    """Stacking order among siblings. Left out, later in reading order is on top."""


class Element(Wire):
    id: Id
    """The caller's name for it. `root` is reserved for the canvas."""
    label: Annotated[Label, AnyCase]
    parent: Id | None = None
    """An id or `root`. Left out, it is estimated; given, it is kept."""
    box: Box | None = None
    """Where it is now. Its size is the natural size unless `size` says otherwise."""
    size: Size | None = None
    """Its natural size, kept unless nothing fits."""
    aspect_ratio: Annotated[float, Field(ge=1e-4, le=1e4)] | None = None
    """Width over height, kept while the solver picks the scale."""
    order: Annotated[int, Field(ge=-(2**31), lt=2**31)] | None = None
    """Reading order. Left out, it comes from the boxes or is inferred. The position in the list means nothing."""
    importance: Annotated[int, Field(ge=0, le=4)] | None = None
    text: Annotated[str, Field(max_length=20_000)] | None = None
    font_size: Annotated[float, Field(gt=0, le=2000)] | None = None
    lines: Annotated[int, Field(ge=1, le=20_000)] | None = None
    color: Colour | None = None
    """A text's ink, and any other element's fill."""
    image: str | None = None
    """A data URI or an asset id."""
    style: ElementStyle | None = None
    href: Annotated[str, Field(max_length=8192)] | None = None
    alt: Annotated[str, Field(max_length=8192)] | None = None
    heading: Annotated[int, Field(ge=1, le=6)] | None = None
    meta: Annotated[JsonValue, AfterValidator(_writable)] = None
    """The caller's own data. It comes back untouched."""
    lock: Annotated[Literal["position", "size", "both"], AnyCase] | None = None
    group: Id | None = None
    """Elements with the same group keep their relative places and sizes."""

    @property
    def natural_size(self) -> Size | Box | None:
        return self.size or self.box

    @property
    def position_locked(self) -> bool:
        return self.lock in ("position", "both")

    @property
    def size_locked(self) -> bool:
        return self.lock in ("size", "both")
