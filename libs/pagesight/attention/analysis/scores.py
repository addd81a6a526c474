"""Focus and clutter of a screen, and where they stand among real pages."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from pagesight.api.attention import Score, Scores
from pagesight.attention.survey import Survey

PERCENTILES_FILE = "percentiles.json"
MOST_WATCHED = 0.1  # of the screen's area
EDGE_STEP = 16  # 8-bit levels between neighbouring thumbnail pixels: body text passes, gradients and noise do not


class Percentiles(BaseModel, frozen=True):
    """The scores of real pages at each percentile from 1 to 100."""

    format: Literal[1] = 1
    pages: int
    saliency_model: str
    focus: list[float]
    clutter: list[float]

    @classmethod
    def of(cls, surveys: Sequence[Survey]) -> Self:
        steps = (np.arange(100) + 0.5) / 100
        focuses, clutters = (np.quantile([f(s, 0) for s in surveys], steps).round(4).tolist() for f in (focus, clutter))
        return cls(pages=len(surveys), saliency_model=surveys[0].models["saliency"], focus=focuses, clutter=clutters)


@cache
def real_pages() -> Percentiles:
    return Percentiles.model_validate_json((files(__package__) / PERCENTILES_FILE).read_bytes())


def focus(survey: Survey, screen: int) -> float:
    """The share of attention in the most watched tenth of the screen: 0.1 if it is spread evenly, at most 1."""
    rising = np.sort(survey.maps[screen], axis=None)
    return min(float(rising[-max(1, round(MOST_WATCHED * rising.size)) :].sum(dtype=float)), 1)


def clutter(survey: Survey, screen: int) -> float:
    """Edge density: the share of thumbnail pixels that differ sharply from the next one across or down."""
    thumbnail = survey.thumbnails[screen]
    inside = thumbnail[survey.scroll.frame(thumbnail.shape[:2])].astype(np.int16)
    steps = np.maximum(np.abs(inside[:-1, 1:] - inside[:-1, :-1]), np.abs(inside[1:, :-1] - inside[:-1, :-1]))
    edges = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2]) >= EDGE_STEP
    return float(edges.mean()) if edges.size else 0.0


def score_screen(survey: Survey, screen: int) -> Scores:
    reference = real_pages()
    return Scores(
        screen=screen,
        focus=_among(reference.focus, focus(survey, screen)),
        clutter=_among(reference.clutter, clutter(survey, screen)),
    )


def _among(percentiles: list[float], value: float) -> Score:
    return Score(value=round(value, 4), percentile=int(np.searchsorted(percentiles, value)))
