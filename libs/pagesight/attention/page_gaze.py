"""Simulated viewers of every screen of a surveyed page."""

from typing import Any

import numpy as np
from PIL import Image

from pagesight.api.attention import ViewingOptions
from pagesight.attention.gaze import GazeModel, onsets
from pagesight.attention.saliency import GRID
from pagesight.attention.survey import Survey
from pagesight.errors import InvalidInput, LimitExceeded

MOST_PATHS = 6400  # in one reply: the default viewers on the longest page fit, at about 7 MB of JSON


def simulate(survey: Survey, options: ViewingOptions, model: GazeModel) -> dict[str, Any]:
    """A `GazeReply` as JSON values: building thousands of pydantic fixations would take longer than the model."""
    _check(survey, options)
    scroll = survey.scroll
    rows, columns = scroll.frame(GRID)
    origin = np.array([columns.start / GRID[1], 0])
    extent = np.array([(columns.stop - columns.start) / GRID[1], rows.stop / GRID[0]])
    paths = []
    for screen, top in enumerate(scroll.tops):
        # A generator for each screen, so that an edit further up leaves this screen's viewers as they were.
        rng = np.random.default_rng([options.seed, screen])
        thumbnail = Image.fromarray(survey.thumbnails[screen])
        sampled = model.sample(survey.framed_maps[screen], thumbnail, options.viewers, options.seconds, rng)
        places = (sampled[..., :2] - origin) / extent * (scroll.width, scroll.screen_height) + (0, top)
        values = np.floor(10 * np.dstack([places, onsets(sampled), sampled[..., 2]])) / 10
        for viewer in values:
            made = viewer[np.isfinite(viewer[:, 0])].tolist()
            fixations = [{"x": x, "y": y, "start_ms": start, "duration_ms": held} for x, y, start, held in made]
            paths.append({"screen": screen, "fixations": fixations})
    return survey.page_fields | {"models": survey.models | {"gaze": model.version}, "paths": paths}


def _check(survey: Survey, options: ViewingOptions) -> None:
    if survey.framed_maps.shape[1:] != GRID:
        raise InvalidInput(f"The survey's maps are not {GRID[0]} by {GRID[1]}.", code="unreadable_survey")
    screens = survey.scroll.count
    if screens * options.viewers > MOST_PATHS:
        raise LimitExceeded(
            f"{options.viewers} viewers on each of {screens} screens are more than {MOST_PATHS} paths.",
            field="viewers",
            fix=f"Ask for at most {MOST_PATHS // screens} viewers on a page this long.",
        )
