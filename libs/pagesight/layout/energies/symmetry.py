"""Symmetry (section 4.4.3): the depth mask against its mirror images."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.population import ratio

NAMES = ("symmetry_x", "symmetry_y", "asymmetry_x", "asymmetry_y")


def terms(depth: Floats) -> list[Floats]:
    """The terms of `NAMES`, each of shape (P,), from depth masks (P, rows, columns)."""
    both = 2 * depth.sum(axis=(1, 2))
    unmatched = [ratio(np.abs(depth - np.flip(depth, axis)).sum(axis=(1, 2)), both) for axis in (2, 1)]
    return [*unmatched, *(1 - share for share in unmatched)]
