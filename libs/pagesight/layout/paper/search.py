"""The search of equation 1 for a given tree: the raw optima, before any repair."""

from collections.abc import Callable

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies import Energy
from pagesight.layout.energies.population import saturate
from pagesight.layout.paper.evolution import NEAR_STEP, WIDE_STEP, Objective, Runs
from pagesight.layout.paper.parameters import Parameters, Y
from pagesight.layout.validity import corners

RUNS, GENERATIONS = 8, 1_000  # as in section 4.5
# Local exploration: moving every element by 100 px, or scaling it by a third, costs about 0.1, which is as much as
# a good layout gains over a rough one.
MOVE_PX, SCALE_LOG = 300.0, 1.0
ESCAPE_PX = 100.0  # leaving a parent by this much costs 0.5, more than any layout gains


def search(
    energy: Energy,
    parameters: Parameters,
    seed: int,
    near: bool = False,
    check: Callable[[], None] = lambda: None,
    runs: int = RUNS,
    generations: int = GENERATIONS,
) -> Floats:
    """The best layout of each run, (runs, N, 4), best first. With `near`, stay around the given boxes."""
    start = parameters.point(energy.problem.boxes) if near else in_reading_order(parameters)
    steps = np.full(runs, NEAR_STEP if near else WIDE_STEP)
    searches = Runs(np.tile(start, (runs, 1)), steps, np.random.default_rng(seed))
    score = objective(energy, parameters, near)
    for _ in range(generations):
        check()
        searches.step(score)
        if searches.converged:
            break
    return parameters.boxes(searches.best[searches.lowest.argsort(kind="stable")]).astype(float)


def objective(energy: Energy, parameters: Parameters, near: bool = False) -> Objective:
    """Equation 2 as a function of the parameters, with the extra terms that the controls need."""
    bounds, problem = parameters.bounds, energy.problem
    may_escape = bool((bounds.sized | bounds.pinned).any())

    def score(points: Floats) -> Floats:
        boxes = parameters.boxes(points)
        total = energy.total(energy.terms(boxes, float(bounds.page[1])))
        if near:
            total += straying(boxes, problem.boxes)
        if may_escape:
            page = np.broadcast_to([0, 0, *bounds.page], (len(boxes), 1, 4))
            inner, outer = corners(boxes), corners(np.concatenate([boxes, page], axis=1)[:, problem.parent])
            total += saturate(((outer - inner) * [1, 1, -1, -1]).clip(0).sum(axis=(1, 2)), ESCAPE_PX)
        return total

    return score


def straying(boxes: Floats, given: Floats) -> Floats:
    """Section 6.1's quadratic penalty on movement and scaling: (P, N, 4) against (N, 4) or NaN, to (P,)."""
    moved = (boxes[..., :2] + boxes[..., 2:] / 2 - given[:, :2] - given[:, 2:] / 2) / MOVE_PX
    scaled = np.log(boxes[..., 2:] / given[:, 2:]) / SCALE_LOG
    return np.asarray(np.nan_to_num(np.square(moved).sum(axis=-1) + np.square(scaled).mean(axis=-1)).mean(axis=-1))


def in_reading_order(parameters: Parameters) -> Floats:
    """(count,) a start from nothing: original sizes, centred, and down each parent in reading order."""
    point = np.full(parameters.count + 1, 0.5)
    for children in parameters.bounds.problem.children.values():
        point[parameters.index[Y, children]] = (np.arange(len(children)) + 0.5) / len(children)
    return point[:-1]
