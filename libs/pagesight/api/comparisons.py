"""POST /v1/comparisons: two to eight variants side by side, each measured against the first."""

from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.attention import Analysis, Finding, PageOptions, PictureName, ViewingOptions
from pagesight.api.base import Reply, Wire

FEWEST_VARIANTS, MOST_VARIANTS = 2, 8
Measure = Literal["attention_share", "relative_attention", "seen_1s", "seen_3s", "seen_5s", "first_look_ms", "dwell_ms"]


class ComparisonOptions(PageOptions, ViewingOptions):
    viewers: Annotated[int, Field(ge=2, lt=2**31)] = 192
    """Simulated viewers of each screen. More of them give narrower intervals."""
    seconds: Annotated[float, Field(ge=5)] = 5
    """How long each viewer looks at a screen: at least the 5 s that `seen_5s` needs."""
    pictures: list[PictureName] = Field(default_factory=list)
    """Pictures to add to each variant's analysis. Repeat the parameter for each."""


class Variant(Wire):
    name: str
    analysis: Analysis


class Difference(Wire):
    baseline: float
    value: float
    difference: float
    """`value` minus `baseline`."""
    interval: tuple[float, float] | None = None
    """The 95% sampling interval of the difference. Absent for figures read from the map, which is not sampled."""
    clear: bool | None = None
    """Whether the interval leaves out zero."""


class ElementDifferences(Wire):
    id: str
    measures: dict[Measure, Difference]


class VariantDifferences(Wire):
    """One variant against the first."""

    variant: str
    focus: Difference
    clutter: Difference
    elements: list[ElementDifferences]
    """Those whose id is in both."""
    added: list[str]
    removed: list[str]
    findings: list[Finding]


class Comparison(Reply):
    variants: list[Variant]
    differences: list[VariantDifferences]
    """One for each variant after the first."""
