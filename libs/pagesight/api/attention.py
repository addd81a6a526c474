"""POST /v1/saliency, /v1/gaze and /v1/analyses. Places and lengths are CSS pixels from the page's top left.

The calls take multipart files, and the `...Options` models here are their query parameters.
"""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Reply, Seed, Wire
from pagesight.design import Box, Id, Label
from pagesight.limits import Limits

Share = Annotated[float, Field(ge=0, le=1)]
MapPicture = Literal["heatmap", "overlay", "fog"]
PictureName = Literal["page", "heatmap", "overlay", "fog", "gaze", "first_1s", "first_3s", "first_5s"]


class PageOptions(Wire):
    pixel_ratio: Annotated[float, Field(ge=0.1, le=8)] | None = None
    """Image pixels to a CSS pixel: 2 for a retina capture. Left out, it follows from the design, or is 1."""
    viewport_height: Annotated[float, Field(ge=100, le=16_384)] | None = None
    """The height of one screen. Left out, it is the design's, or usual for a device of this width."""


class ViewingOptions(Wire):
    viewers: Annotated[int, Field(ge=1, lt=2**31)] = 48
    """Simulated viewers of each screen."""
    seconds: Annotated[float, Field(ge=0.1)] = 5
    """How long each of them looks at it."""
    seed: Seed = 0

    def check(self, limits: Limits) -> None:
        limits.check("viewers", self.viewers, "viewers")
        limits.check("seconds", self.seconds, "seconds")


class SurveyOptions(PageOptions):
    """What the gateway tells the saliency service."""

    width: Annotated[float, Field(ge=1, le=16_384)] | None = None
    """The page's width, where a design gives it."""
    height: Annotated[float, Field(ge=1, le=2_000_000)] | None = None
    """Its height, likewise. The image may show more or less of the page than that."""
    blend: bool = True
    """Whether to predict between the screens too, which a map of the whole page needs to have no seams."""


class SaliencyOptions(PageOptions):
    format: Literal["json", MapPicture] = "json"
    """Or a PNG: `heatmap` over the page, the same `overlay` alone on transparency, or `fog` over what is missed."""


class GazeOptions(PageOptions, ViewingOptions):
    format: Literal["json", "gaze", MapPicture] = "json"
    """Or a PNG: `gaze` is a numbered path, and the others show where viewers looked within `seconds`."""


class AnalysisOptions(PageOptions, ViewingOptions):
    seconds: Annotated[float, Field(ge=5)] = 5
    """How long each viewer looks at a screen: at least the 5 s that `seen_5s` needs."""
    pictures: list[PictureName] = Field(default_factory=list)
    """Pictures to add to the reply. Repeat the parameter for each."""
    format: Literal["json", "html", "csv"] = "json"
    """Or a self-contained `html` report, or the elements as `csv`."""


class Region(Wire):
    """An area that the caller drew. The multipart field `areas` is a JSON list of these."""

    id: Id
    box: Box


class Screen(Wire):
    """What a visitor sees after scrolling to `top`. The last screen ends with the page, so it may overlap."""

    index: int
    top: float
    height: float


class PageReply(Reply):
    width: int
    height: int
    screens: list[Screen]


class SaliencyReply(PageReply):
    map: list[list[float]]
    """Rows of probabilities that sum to 1 and cover the whole page at a lower resolution."""


class Fixation(Wire):
    x: float
    y: float
    start_ms: float
    """Time since the viewer arrived at this screen."""
    duration_ms: float


class GazePath(Wire):
    screen: int
    fixations: list[Fixation]


class GazeReply(PageReply):
    paths: list[GazePath]
    """One for each viewer of each screen."""


class Contrast(Wire):
    """By WCAG 2."""

    ratio: float
    required: float
    """For level AA: 4.5, or 3 for large text."""
    passes: bool


class ElementAttention(Wire):
    """How one element or area fares on the screen that shows most of it."""

    id: str
    label: Label | Literal["area"]
    name: str
    """What findings call it, such as `the button “Start free”`."""
    box: Box
    screen: int | None = None
    """Absent if it lies wholly off the page."""
    attention_share: Share
    """The part of its screen's attention that falls inside its box."""
    own_share: Share
    """The same without the elements inside it."""
    relative_attention: float
    """Its share of attention over its share of the screen's area; 1 is average."""
    seen_1s: Share
    """The share of viewers who look at it within 1 s."""
    seen_3s: Share
    seen_5s: Share
    first_look_ms: float | None = None
    """The median time to the first look, among viewers who look. Absent if nobody does."""
    dwell_ms: float
    """The mean time that a viewer spends on it."""
    rank: int | None = None
    """Its place in its screen's viewing order, from 1. Absent if nobody looks."""
    contrast: Contrast | None = None
    """For text whose ink and backdrop are known."""


class Hotspot(Wire):
    screen: int
    x: float
    y: float
    radius: float
    attention_share: Share
    element: str | None = None
    """The smallest element or area under its peak."""


class Score(Wire):
    value: Share
    percentile: Annotated[int, Field(ge=0, le=100)]
    """The percentage of real pages that score lower."""


class Scores(Wire):
    screen: int
    focus: Score
    """The share of attention that the most watched tenth of the screen takes."""
    clutter: Score
    """The share of the screen that lies on an edge."""


class Finding(Wire):
    code: str
    """Stable, for programs."""
    level: Literal["good", "note", "warning"]
    text: str
    screen: int
    elements: list[str] = Field(default_factory=list)


class Analysis(SaliencyReply, GazeReply):
    viewers: int
    seconds: float
    scores: Scores
    """Of the first screen."""
    screen_scores: list[Scores]
    hotspots: list[Hotspot]
    """Screen by screen, the strongest first."""
    elements: list[ElementAttention]
    """The design's elements in the order given, then the areas."""
    findings: list[Finding]
    pictures: dict[PictureName, str] = Field(default_factory=dict)
    """Those asked for, as data URIs."""
