"""CMA-ES (section 4.5): several runs of `cma` in step, so that one call scores all their candidates."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from pagesight.arrays import Floats

Objective = Callable[[Floats], Floats]
"""(P, parameters) points of the unit cube to (P,) energies."""

WIDE_STEP, NEAR_STEP = 0.15, 0.02  # first step sizes, in sides of the cube: to search afresh, and around a layout
LEDGE = 0.04  # this much of the search space lies flat on each face of the cube, so that "flush" can be hit exactly
# Both reach lower energies within 1,000 generations than `cma`'s defaults: twice its population, and a covariance
# that is diagonal at first, since a full one needs thousands of generations to learn each parameter's scale.
POPULATION, DIAGONAL_GENERATIONS = 32, 700
SETTLED = 1e-6  # a run has converged once a generation's energies differ by less than this share
EIGEN_GENERATIONS = 10  # between decompositions of the covariance, which changes by under 1% a generation
FEWEST_PARAMETERS = 2  # `cma` does not search a line


class Runs:
    """Independent runs from the points `starts` (runs, parameters), with first step sizes `steps` (runs,).

    The caller owns the loop, so it can stop.
    `best` (runs, parameters) and `lowest` (runs,) hold each run's best point so far and its energy.
    """

    def __init__(self, starts: Floats, steps: Floats, rng: np.random.Generator) -> None:
        self.best, self.lowest = starts.copy(), np.full(len(starts), np.inf)
        means = np.pad((starts + LEDGE) / (1 + 2 * LEDGE), [(0, 0), (0, max(FEWEST_PARAMETERS - starts.shape[1], 0))])
        self._active = {
            run: _strategy(mean, float(steps[run]), generator)
            for run, (mean, generator) in enumerate(zip(means, rng.spawn(len(means)), strict=True))
        }

    @property
    def converged(self) -> bool:
        return not self._active

    def step(self, objective: Objective) -> None:
        """One generation of every run that has not converged."""
        asked = [strategy.ask() for strategy in self._active.values()]
        points = fold(np.array(asked))[..., : self.best.shape[1]]
        energies = objective(np.concatenate(points)).reshape(len(asked), -1)
        for row, (run, strategy) in enumerate(list(self._active.items())):
            strategy.tell(asked[row], energies[row].tolist())
            winner = energies[row].argmin()
            if energies[row, winner] < self.lowest[run]:
                self.best[run], self.lowest[run] = points[row, winner], energies[row, winner]
            if np.ptp(energies[row]) <= SETTLED * self.lowest[run]:
                del self._active[run]


def fold(points: Floats) -> Floats:
    """Reflect unbounded points into the unit cube. `cma`'s own handling of bounds would double its time."""
    return np.asarray((1 - np.abs(1 - points % 2)) * (1 + 2 * LEDGE) - LEDGE).clip(0, 1)


def _strategy(mean: Floats, step: float, rng: np.random.Generator) -> Any:
    warnings.filterwarnings("ignore", module=r"cma\b")  # it misses matplotlib, and remarks on long steps
    import cma  # takes most of a second, which the default method should not wait for

    settings = {
        "seed": np.nan,  # leaves NumPy's global generator alone
        "randn": lambda *shape: rng.standard_normal(shape),
        "verbose": -10,  # prints nothing, writes no logs and reads no signals file
        "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,  # its choice for large problems uses the global generator
        "updatecovwait": EIGEN_GENERATIONS,
        "CMA_diagonal": DIAGONAL_GENERATIONS,
        "popsize": POPULATION,
    }
    return cma.CMAEvolutionStrategy(mean, step, settings)
