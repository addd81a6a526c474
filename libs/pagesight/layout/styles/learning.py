"""Nonlinear inverse optimisation (section 4.6): the weights under which the references are hardest to beat.

Equation 7 needs the best layout for every trial of the weights. Here each reference keeps the terms of the best
layouts that CMA-ES has met, its rivals, so the minimum is a product with a small matrix. Search and descent take
turns: the search finds what beats the references under the new weights, and the descent answers it.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pagesight.api.styles import StyleJob
from pagesight.arrays import Floats
from pagesight.layout.energies import Energy
from pagesight.layout.paper.bounds import Bounds
from pagesight.layout.paper.evolution import NEAR_STEP, WIDE_STEP, Runs
from pagesight.layout.paper.parameters import Parameters
from pagesight.layout.paper.search import in_reading_order
from pagesight.layout.problem import Problem
from pagesight.layout.styles.style import Style, geometry

ROUNDS = 6
GENERATIONS = 50  # of CMA-ES in a round, for each reference
# The work of one generation, in elements: a fixed part, the elements, and the pairs of siblings.
FIXED_WORK, PAIRS_PER_ELEMENT = 30, 40
ROUND_WORK = 12_000
REMEMBERED = 256  # an editor sends the same references with every request
DESCENT_STEPS = 25  # in a round
# Equation 7 is least when every weight is 0, so log weights are tied to those of a prior style. At this strength
# one reference moves a weight by a factor of about three; more references loosen the tie.
PRIOR_STRENGTH = 4e-4
LONGEST_STEP, SHORTEST_STEP = 1.0, 1e-3  # of the line search: the largest change of any log weight
SUFFICIENT_DECREASE = 1e-4  # Armijo's usual constant
SMALLEST_WEIGHT = 1e-5  # the last digit on the wire; a prior of 0 has no logarithm


class Learner:
    """Learns callers' styles, starting from a prior. It remembers recent weights by a hash, and never the pages."""

    def __init__(self, prior: Style) -> None:
        self._prior = prior
        self._recent: dict[str, Floats] = {}
        self._lock = threading.Lock()

    def learn(self, job: StyleJob, check: Callable[[], None] = lambda: None) -> Style:
        """The style of the job's pages. `check` is called often, and may raise to stop the work."""
        start = Style(self._prior.weights, tuple(geometry(Problem.build(design)) for design in job.references))
        key = hashlib.sha256(job.model_dump_json().encode()).hexdigest()
        if (weights := self._recent.get(key)) is None:
            energies = [start.energy(page) for page in start.references]
            *_, weights = rounds(energies, job.seed, generations_for(start.references), check)
            with self._lock:
                self._recent = dict([*self._recent.items(), (key, weights)][-REMEMBERED:])
        return Style(weights, start.references)


def generations_for(references: Sequence[Problem]) -> int:
    """Generations in a round, so that large or many references take little longer than three ordinary ones."""
    work = sum(FIXED_WORK + len(page) + len(page.sibling_pairs[0]) // PAIRS_PER_ELEMENT for page in references)
    return int(np.clip(ROUND_WORK // work, 1, GENERATIONS))


def rounds(
    energies: Sequence[Energy], seed: int, generations: int = GENERATIONS, check: Callable[[], None] = lambda: None
) -> Iterator[Floats]:
    """The weights after each of `ROUNDS` rounds, adding up to 1. `energies` has each reference's, at the prior."""
    generators = np.random.default_rng(seed).spawn(len(energies))
    contests = [_Contest(energy, rng) for energy, rng in zip(energies, generators, strict=True)]
    beta = prior = np.log(np.maximum(energies[0].weights / energies[0].weights.sum(), SMALLEST_WEIGHT))
    for _ in range(ROUNDS):
        for contest in contests:
            contest.search(np.exp(beta), generations, check)
        beta = descend([contest.advantages() for contest in contests], beta, prior)
        yield np.exp(beta) / np.exp(beta).sum()


def shortfall(advantages: Sequence[Floats], weights: Floats) -> tuple[float, Floats]:
    """Equations 7 and 8: G and dG/dw. Each of `advantages` is (rivals, 44): a reference's terms minus its rivals'."""
    gradient = np.mean([rows[(rows @ weights).argmax()] for rows in advantages], axis=0)
    return float(gradient @ weights), gradient


def descend(advantages: Sequence[Floats], beta: Floats, prior: Floats) -> Floats:
    """Gradient descent with a backtracking line search on the log weights `beta` (44,)."""
    strength = PRIOR_STRENGTH / np.sqrt(len(advantages))

    def loss(at: Floats) -> tuple[float, Floats]:
        value, gradient = shortfall(advantages, np.exp(at))
        return value + strength / 2 * np.square(at - prior).sum(), gradient * np.exp(at) + strength * (at - prior)

    value, gradient = loss(beta)
    for _ in range(DESCENT_STEPS):
        direction, step = -gradient / max(np.abs(gradient).max(), 1e-12), LONGEST_STEP
        while (trial := loss(beta + step * direction))[0] >= value + SUFFICIENT_DECREASE * step * gradient @ direction:
            step /= 2
            if step < SHORTEST_STEP:
                return beta
        beta, (value, gradient) = beta + step * direction, trial
    return beta


class _Contest:
    """One reference against two runs of CMA-ES: one from scratch, and one that starts at the reference."""

    def __init__(self, energy: Energy, rng: np.random.Generator) -> None:
        page = energy.problem
        self._energy, self._parameters = energy, Parameters(Bounds(page))
        self._height = page.height(page.boxes)
        self._own = energy.terms(page.boxes[None], self._height)[0]
        self._rivals = [self._own]  # a reference can always be matched, so G is never negative
        starts = np.stack([in_reading_order(self._parameters), self._parameters.point(page.boxes)])
        self._runs = Runs(starts, np.array([WIDE_STEP, NEAR_STEP]), rng)

    def search(self, weights: Floats, generations: int, check: Callable[[], None]) -> None:
        def objective(points: Floats) -> Floats:
            terms = self._energy.terms(self._parameters.boxes(points), self._height)
            energies = terms @ weights
            self._rivals += [terms[half[energies[half].argmin()]] for half in np.array_split(range(len(points)), 2)]
            return energies

        for _ in range(generations):
            check()
            if not self._runs.converged:
                self._runs.step(objective)

    def advantages(self) -> Floats:
        return np.asarray(self._own - np.array(self._rivals))
