"""The LLSPGD baseline of section 5.3: O'Donovan et al.'s model, with the same search, learning and references.

It has no tree, and it models position by each label's mean and variance instead of by masks.
"""

from collections.abc import Sequence

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import LABELS, Design
from pagesight.layout.energies import Energy
from pagesight.layout.energies.population import Population
from pagesight.layout.energies.scene import Scene
from pagesight.layout.paper.bounds import Bounds
from pagesight.layout.paper.parameters import Parameters
from pagesight.layout.paper.search import GENERATIONS, search
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.styles import Style
from pagesight.layout.styles.learning import generations_for, rounds


class FlatEnergy(Energy):
    """Its `reference` is the references' `moments`, (6, 2, 2), with NaN for a label that none of them has."""

    def position(self, population: Population, own: Floats) -> list[Floats]:
        """How far each label's mean position is from the references', then how far its spread is."""
        error = np.abs(moments(population) - self.reference[..., None]).mean(axis=2)
        compared = np.isfinite(error[:, 0, 0])
        return list(error[compared].sum(axis=0) / max(compared.sum(), 1))


def moments(population: Population) -> Floats:
    """(6, 2, 2, P): for each label, the mean and standard deviation of its centres' x and y, as shares of the page."""
    centres = (population.low + population.size / 2) / population.size[:, -1:]
    result = np.full((len(LABELS), 2, 2, population.count), np.nan)
    for label, members in enumerate(population.scene.by_label):
        if len(members):
            result[label] = centres[:, members].mean(axis=1), centres[:, members].std(axis=1)
    return result


def lay_out(
    design: Design, references: Sequence[Design], prior: Style, seed: int, generations: int = GENERATIONS
) -> Design:
    """The baseline's best layout. It is not repaired: without a tree, containment counts as overlap."""
    problem, pages = _flat(design), [_flat(reference) for reference in references]
    each = [moments(Population(Scene(page), page.boxes[None], page.height(page.boxes)))[..., 0] for page in pages]
    usual = np.ma.masked_invalid(each).mean(axis=0).filled(np.nan)
    *_, weights = rounds([FlatEnergy(page, prior.weights, usual) for page in pages], seed, generations_for(pages))
    energy = FlatEnergy(problem, weights, usual)
    return problem.design(search(energy, Parameters(Bounds(problem)), seed, generations=generations)[0])


def _flat(design: Design) -> Problem:
    nested = Problem.build(design)
    return Problem(nested.canvas, nested.elements, np.full(len(nested), NO_PARENT))
