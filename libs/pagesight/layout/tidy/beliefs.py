"""How likely each hunch is to be meant, before and after looking at how near to true it is."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.problem import Problem
from pagesight.layout.tidy.hunches import SIGNS, WINDOW_PX, equal_spaces, shared_lines
from pagesight.layout.tidy.scene import Scene
from pagesight.models import Model, Runtime, Session

KIND = "tidy"
FILE = "prior.onnx"
ROUNDING_VARIANCE = 0.3  # px²: on a finished page, what is meant to be equal differs by rounding


class Beliefs(NamedTuple):
    """All hunches about one draft. See `hunches` for the equation that the fields describe."""

    axis: Ints
    rows: Ints
    error: Floats
    prior: Floats
    """(C,) log odds that it is meant, given only that it is within the window."""
    is_line: Bools


class SnapPrior:
    """The trained judge of hunches. Safe to share between threads."""

    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self.version = model.version
        self._session = Session(model.read(FILE), runtime)

    def beliefs(self, problem: Problem, boxes: Floats) -> Beliefs:
        """The hunches about `boxes` (N, 4)."""
        scene = Scene(problem, boxes)
        lines, spaces = shared_lines(scene), equal_spaces(scene)
        prior = np.concatenate(self._session.run(lines=lines.features, spaces=spaces.features))[:, 0]
        axis, error = np.append(lines.axis, spaces.axis), np.append(lines.error, spaces.error)
        rows = np.vstack([lines.rows, spaces.rows])
        return Beliefs(axis, rows, error, prior, np.arange(len(prior)) < len(lines.error))


@cache
def bundled_prior() -> SnapPrior:
    return SnapPrior(Model.bundled(KIND))


def evidence(error: Floats, variance: Floats | float) -> Floats:
    """Log likelihood ratio of an `error` in px: noise of this `variance`, against chance within the window."""
    spread = variance + ROUNDING_VARIANCE
    return np.asarray(np.log(2 * WINDOW_PX) - (np.log(2 * np.pi * spread) + error**2 / spread) / 2)


def unit_variance(rows: Ints, canvas: int) -> Floats:
    """(C,) the variance of each hunch's error if every element is off by independent noise of variance 1."""
    same = (rows[:, :, None] == rows[:, None]) & (rows != canvas)[:, None]
    return np.asarray(same @ SIGNS @ SIGNS)
