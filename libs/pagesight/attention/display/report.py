"""One HTML file for any number of analyses, with no scripts and nothing to fetch."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from pagesight.api.attention import Analysis, ElementAttention, PictureName
from pagesight.attention.analysis.expectations import Verdict
from pagesight.attention.analysis.findings import percent
from pagesight.attention.analysis.scores import real_pages
from pagesight.attention.display.maps import HEAT_SCALE, HOTTEST

VIEWS: dict[PictureName, str] = {
    "heatmap": "Heatmap",
    "fog": "Fog",
    "gaze": "Gaze path",
    "first_1s": "First 1 s",
    "first_3s": "3 s",
    "first_5s": "5 s",
    "page": "Page",
}
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def html_report(analyses: Mapping[str, Analysis], verdicts: Sequence[Verdict] = ()) -> bytes:
    """`analyses` are by page name, and hold the pictures named in `VIEWS`."""
    stops = (
        f"rgb({r} {g} {b} / {min(1, 1.4 * a / 255):.2f}) {math.sqrt(density / HOTTEST):.0%}"
        for density, (r, g, b, a) in HEAT_SCALE
    )
    page = _template().render(
        analyses=analyses,
        verdicts=verdicts,
        views=VIEWS,
        in_viewing_order=_in_viewing_order,
        policy=POLICY,
        gradient=", ".join(stops),
        hottest=HOTTEST,
        real_pages=real_pages().pages,
    )
    return page.encode("utf-8", "replace")


def _in_viewing_order(elements: Sequence[ElementAttention]) -> list[ElementAttention]:
    """Screen by screen, with containers after what they hold."""
    return sorted(elements, key=lambda e: (e.screen is None, e.screen, e.label == "container", e.rank or math.inf))


@cache
def _template() -> Template:
    loader = PackageLoader(__package__, "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["percent"] = percent
    return environment.get_template("report.html")
