"""Alignment (section 4.4.2): fifteen terms on shared edges and centre lines."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.population import Population, mean, ratio, saturate

# The six alignment types, in the order of `Population.lines`.
LINES = ("left", "x_center", "right", "top", "y_center", "bottom")
NAMES = (
    *(f"align_sibling_{line}" for line in LINES),
    *(f"align_parent_{line}" for line in LINES),
    "align_fine_x",
    "align_fine_y",
    "align_consistency",
)

# The offset that costs a half in the coarse terms: wide enough to pull from across a column.
COARSE_PX = 64.0
# Closer than this, two lines read as an attempt at alignment; further apart, as a choice.
NEARLY_PX = 8.0


def terms(population: Population) -> list[Floats]:
    """The terms of `NAMES`, each of shape (P,)."""
    scene, lines = population.scene, population.lines
    first, second = scene.neighbours
    to_sibling = np.abs(lines[:, first] - lines[:, second])
    to_parent = np.abs(lines[:, :-1] - lines[:, scene.parent])
    return [
        *coarse(to_sibling),
        *coarse(to_parent),
        *fine(np.concatenate([to_sibling, to_parent], axis=1)),
        consistency(to_sibling),
    ]


def coarse(offsets: Floats) -> Floats:
    """How far pairs are from each alignment type: (6, pairs, P) pixels to (6, P)."""
    return mean(saturate(offsets, COARSE_PX))


def fine(offsets: Floats) -> Floats:
    """Near misses on each axis: (6, pairs, P) pixels to (2, P)."""
    miss = np.minimum(_by_axis(offsets).min(axis=1) / NEARLY_PX, 1)
    return mean(4 * miss * (1 - miss))


def consistency(offsets: Floats) -> Floats:
    """The share of alignment that each axis's commonest type leaves unexplained: to (P,)."""
    aligned = _by_axis(np.maximum(1 - offsets / NEARLY_PX, 0))
    by_any_type = aligned.max(axis=1).sum(axis=(0, 1))
    by_commonest = aligned.sum(axis=2).max(axis=1).sum(axis=0)
    return ratio(np.maximum(by_any_type - by_commonest, 0), by_any_type)


def _by_axis(values: Floats) -> Floats:
    return values.reshape(2, 3, *values.shape[1:])
