"""Analyses as one CSV table, with a row for each element and area."""

import csv
import io
from collections.abc import Mapping

from pagesight.api.attention import Analysis

FIGURES = (
    "screen",
    "attention_share",
    "own_share",
    "relative_attention",
    "seen_1s",
    "seen_3s",
    "seen_5s",
    "first_look_ms",
    "dwell_ms",
    "rank",
)
COLUMNS = ("page", "id", "label", "name", "x", "y", "width", "height", *FIGURES, "contrast")
PAGE_COLUMNS = ("page", "width", "height", "screens", "focus", "focus_percentile", "clutter", "clutter_percentile")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def elements_csv(analyses: Mapping[str, Analysis]) -> bytes:
    """`analyses` are by page name."""
    rows = [
        (
            page,
            e.id,
            e.label,
            e.name,
            *dict(e.box).values(),
            *(getattr(e, f) for f in FIGURES),
            e.contrast and e.contrast.ratio,
        )
        for page, analysis in analyses.items()
        for e in analysis.elements
    ]
    return _csv(COLUMNS, rows)


def pages_csv(analyses: Mapping[str, Analysis]) -> bytes:
    rows = [
        (page, a.width, a.height, len(a.screens), *dict(a.scores.focus).values(), *dict(a.scores.clutter).values())
        for page, a in analyses.items()
    ]
    return _csv(PAGE_COLUMNS, rows)


def _csv(columns: tuple[str, ...], rows: list[tuple[object, ...]]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Text that a spreadsheet would run gets a leading quote."""
    text = io.StringIO()
    inert = (
        [f"'{c}" if isinstance(c, str) and c.lstrip(" ").startswith(FORMULA_STARTS) else c for c in row] for row in rows
    )
    csv.writer(text).writerows([columns, *inert])
    return text.getvalue().encode("utf-8-sig", "replace")
