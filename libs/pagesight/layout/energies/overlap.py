"""Overlap and ordering (section 4.4.7): the two terms over every pair of siblings."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.population import Population, saturate

NAMES = ("overlap", "ordering")

# How far out of reading order an element is when it costs a half: about three lines of text.
ORDER_PX = 64.0
# Pairs times candidates handled at once. 500 siblings make 124,750 pairs; slices of this size
# keep the working arrays in the processor's cache.
SLICE_VALUES = 1 << 15


def terms(population: Population) -> list[Floats]:
    """The terms of `NAMES`, each of shape (P,)."""
    first, second = population.scene.siblings
    covered, misplaced = np.zeros((2, population.count), np.float32)
    step = max(SLICE_VALUES // population.count, 1)
    table = np.concatenate([population.lines, population.area[None]])
    for start in range(0, len(first), step):
        earlier = table.take(first[start : start + step], axis=1)
        later = table.take(second[start : start + step], axis=1)
        covered += _covered(earlier, later).sum(axis=0)
        misplaced += _misplaced(earlier, later).sum(axis=0)
    return [saturate(covered, len(population.scene.parent)), misplaced / max(len(first), 1)]


def _covered(a: Floats, b: Floats) -> Floats:
    """The share of the smaller box under the other, from six lines and an area: (7, pairs, P)."""
    across = np.maximum(np.minimum(a[2], b[2]) - np.maximum(a[0], b[0]), 0)
    down = np.maximum(np.minimum(a[5], b[5]) - np.maximum(a[3], b[3]), 0)
    share: Floats = across * down / np.minimum(a[6], b[6])
    return share


def _misplaced(earlier: Floats, later: Floats) -> Floats:
    """The cost of moving `later` until it starts below the centre of `earlier`, or to the right of it."""
    to_below, to_right = earlier[4] - later[3], earlier[1] - later[0]
    return saturate(np.maximum(np.minimum(to_below, to_right), 0), ORDER_PX)
