"""The energy model of equation 2: a weighted sum of the terms of Table 2."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies import alignment, overlap, position, scale, spacing, symmetry
from pagesight.layout.energies.masks import masks
from pagesight.layout.energies.population import Population
from pagesight.layout.energies.scene import Scene
from pagesight.layout.problem import Problem

CATEGORIES = {
    "alignment": alignment.NAMES,
    "scale": scale.NAMES,
    "spacing": spacing.NAMES,
    "symmetry": symmetry.NAMES,
    "position": position.NAMES,
    "overlap": overlap.NAMES[:1],
    "ordering": overlap.NAMES[1:],
}
TERMS = tuple(name for names in CATEGORIES.values() for name in names)


class Energy:
    """Scores populations of one problem. `weights` is (44,); `reference` is the references' mean mask."""

    def __init__(self, problem: Problem, weights: Floats, reference: Floats) -> None:
        self.problem = problem
        self.scene = Scene(problem)
        self.weights = weights
        self.reference = reference

    def terms(self, boxes: Floats, heights: Floats | float | None = None, font_sizes: Floats | None = None) -> Floats:
        """Every term of the candidates `boxes` (P, N, 4): (P, 44), from 0 (best) to 1, in the order of `TERMS`.

        `heights`, one or (P,), is the page's height; left out, it is the canvas's, or as far as the boxes reach.
        `font_sizes` (P, N), where not NaN, gives the scale of texts that were wrapped anew.
        """
        if not len(self.problem):
            return np.zeros((len(boxes), len(TERMS)))
        if heights is None:
            heights = np.array([self.problem.height(candidate) for candidate in boxes])
        population = Population(self.scene, boxes, heights)
        own = masks(population)
        columns = [
            *alignment.terms(population),
            *scale.terms(population, font_sizes),
            *spacing.terms(population),
            *symmetry.terms(own[-1]),
            *self.position(population, own),
            *overlap.terms(population),
        ]
        return np.array(columns, np.float64).T.clip(0, 1)  # rounding may overstep

    def position(self, population: Population, own: Floats) -> list[Floats]:
        """The two position terms, which the flat baseline replaces."""
        return position.terms(own, self.reference)

    def total(self, terms: Floats) -> Floats:
        """Equation 2: (..., 44) terms to (...) energies."""
        return np.asarray((terms * self.weights).sum(axis=-1))


def by_name(values: Floats) -> dict[str, float]:
    """One value for each term, (44,), as it goes on the wire. Five decimals are all that 32-bit sums hold."""
    return dict(zip(TERMS, values.round(5).tolist(), strict=True))
