"""Section 5.4: CMA-ES against simulated annealing, on the same energy, parameters and start."""

import time
from collections.abc import Iterator

import numpy as np

from pagesight.arrays import Floats
from pagesight.datasets import Page
from pagesight.evaluation.layouts.journal import Scores
from pagesight.evaluation.layouts.questions import configuration
from pagesight.layout.paper.bounds import Bounds
from pagesight.layout.paper.evolution import WIDE_STEP, Objective, Runs
from pagesight.layout.paper.parameters import Parameters, X, Y
from pagesight.layout.paper.search import GENERATIONS, RUNS, in_reading_order, objective
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style

ROWS = ("cma-es", "annealing")
STEPS_PER_GENERATION = 12  # of annealing, which take about as long as one generation of CMA-ES
CHECKPOINTS = (0.1, 0.3, 1.0)  # shares of the budget
HOTTEST, COLDEST = 2e-4, 1e-6  # in energy; the best of the schedules tried on training pages
FINEST_MOVE, WIDEST_MOVE = 0.003, 0.5  # in sides of the parameter cube
ALIGN_SHARE, SWAP_SHARE = 0.2, 0.1  # of proposals; the rest nudge one element


def measure(row: str, page: Page, style: Style, seed: int, generations: int = GENERATIONS) -> Scores:
    """The mean of eight runs' lowest energies at each checkpoint, the best of them, and the processor time."""
    problem = Problem.build(configuration(page, with_tree=True))
    parameters, rng = Parameters(Bounds(problem)), np.random.default_rng(seed)
    score, starts = objective(style.energy(problem), parameters), np.tile(in_reading_order(parameters), (RUNS, 1))
    start = time.process_time()
    if row == "cma-es":
        history = list(evolve(score, starts, generations, rng))
    else:
        history = list(anneal(score, parameters, starts, generations * STEPS_PER_GENERATION, rng))
    scores = {f"energy_at_{share:.0%}": float(history[int(share * (len(history) - 1))].mean()) for share in CHECKPOINTS}
    return scores | {"best_of_8": float(history[-1].min()), "seconds": time.process_time() - start}


def evolve(score: Objective, starts: Floats, generations: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Each run's lowest energy so far, (runs,), after every generation."""
    runs = Runs(starts, np.full(len(starts), WIDE_STEP), rng)
    for _ in range(generations):
        if not runs.converged:
            runs.step(score)
        yield runs.lowest.copy()


def anneal(
    score: Objective, parameters: Parameters, starts: Floats, steps: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """The same for annealing, where each run tries one changed layout a step. The runs share each call of `score`."""
    points = starts
    lowest = energies = score(points)
    for temperature in np.geomspace(HOTTEST, COLDEST, steps):
        proposals = propose(points, parameters, rng)
        proposed = score(proposals)
        accepted = proposed - energies < temperature * rng.exponential(size=len(points))  # Metropolis's rule
        points, energies = np.where(accepted[:, None], proposals, points), np.where(accepted, proposed, energies)
        lowest = np.minimum(lowest, energies)
        yield lowest


def propose(points: Floats, parameters: Parameters, rng: np.random.Generator) -> Floats:
    """Change one element, the same in every run: nudge or scale it, align it with a sibling, or swap the two."""
    problem, index = parameters.bounds.problem, parameters.index
    element = int(rng.integers(len(problem)))
    sibling = rng.choice(problem.children[int(problem.parent[element])])
    proposals, kind = np.pad(points, [(0, 0), (0, 1)]), rng.random()  # the extra column takes what is fixed
    if kind < ALIGN_SHARE and sibling != element:
        axis = rng.choice([X, Y])
        proposals[:, index[axis, element]] = proposals[:, index[axis, sibling]]
    elif kind < ALIGN_SHARE + SWAP_SHARE and sibling != element:
        places = index[[X, Y]][:, [element, sibling]]
        proposals[:, places] = proposals[:, places[:, ::-1]]
    else:
        shape = (len(points), len(index))
        reach = np.exp(rng.uniform(np.log(FINEST_MOVE), np.log(WIDEST_MOVE), (len(points), 1)))
        proposals[:, index[:, element]] += reach * rng.standard_normal(shape) * (rng.random(shape) < 0.5)
    return proposals[:, :-1].clip(0, 1)
