"""`method: "paper"`: from a problem and a request's options to valid layouts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pagesight.api.layouts import LayoutOptions
from pagesight.arrays import Floats
from pagesight.errors import CannotFit
from pagesight.layout.paper.bounds import Bounds
from pagesight.layout.paper.originals import font_size
from pagesight.layout.paper.parameters import Parameters
from pagesight.layout.paper.search import GENERATIONS, search, straying
from pagesight.layout.problem import Problem
from pagesight.layout.repair import repair
from pagesight.layout.styles import Style
from pagesight.layout.validity import iou
from pagesight.text import Fonts

ALIKE_IOU = 0.9  # two layouts whose boxes agree this well on average are one suggestion
LARGEST_FONT_PX = 2000  # that a design may have
OUT_OF_SCOPE_WEIGHT = 10.0  # what lies outside the scope is this much more reluctant to make room


class Found(NamedTuple):
    boxes: Floats
    """(N, 4), valid."""
    font_sizes: Floats
    """(N,) scaled with their boxes; NaN where there is no text."""
    height: float
    """Of the page."""


def optimise(
    problem: Problem,
    style: Style,
    options: LayoutOptions,
    check: Callable[[], None] = lambda: None,
    fonts: Fonts | None = None,
    generations: int = GENERATIONS,
) -> list[Found]:
    """The different optima of eight runs, repaired, best first. `check` may raise to stop the work.

    `tidy` mode and `max_change` both select local exploration. Raises `CannotFit` if no run can be made valid.
    """
    if not len(problem):
        return [Found(problem.boxes, np.empty(0), problem.height(problem.boxes))]
    reach = None if options.max_change is None else options.max_change * problem.canvas.width
    near, movable = options.mode == "tidy" or reach is not None, problem.in_scope(options.scope)
    bounds, energy = Bounds(problem, movable, reach, fonts), style.energy(problem)
    optima = list(search(energy, Parameters(bounds), options.seed, near, check, generations=generations))
    found, refusals = [], []
    for boxes in optima:
        check()
        try:
            found.append(_finish(bounds, boxes, np.where(movable, 1, OUT_OF_SCOPE_WEIGHT), reach))
        except CannotFit as refusal:
            refusals.append(refusal)
    if not found:
        if not np.isfinite(problem.boxes).all():
            raise refusals[0]
        found.append(_finish(bounds, problem.boxes, np.ones(len(problem)), reach))
    population, heights = np.array([one.boxes for one in found]), np.array([one.height for one in found])
    energies = energy.total(energy.terms(population, heights)) + (straying(population, problem.boxes) if near else 0)
    different: list[Found] = []
    for index in energies.argsort(kind="stable"):
        if all(iou(found[index].boxes, other.boxes).mean() < ALIKE_IOU for other in different):
            different.append(found[index])
    return different[: options.count]


def _finish(bounds: Bounds, boxes: Floats, weights: Floats, reach: float | None) -> Found:
    """The search only penalises overlaps and works in fractions of a pixel, so its optimum needs repair."""
    problem = bounds.problem
    kept = np.isclose(boxes, problem.boxes, rtol=1e-6, atol=0)  # what the search's 32 bits blurred
    boxes = repair(problem, np.where(kept, problem.boxes, boxes), weights=weights, reach=reach)
    fonts = np.array([font_size(e) if e.text or e.font_size or e.label == "text" else np.nan for e in problem.elements])
    scale = np.nan_to_num(boxes[:, 2:] / bounds.original, nan=1).min(axis=1)
    scaled = np.where(scale == 1, fonts, np.clip(np.floor(10 * fonts * scale) / 10, 1, LARGEST_FONT_PX))
    return Found(boxes, scaled, max(problem.height(boxes), float(bounds.page[1])))
