"""The tree energy of equations 3 to 5."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Array, Floats
from pagesight.tree.columns import Parents
from pagesight.tree.scores import matrices


class Chances(NamedTuple):
    """The forests' probabilities, over the N elements."""

    ancestor: Floats
    """(N, N) that the row's element is above the column's."""
    sibling: Floats
    """(N, N)"""
    leaf: Floats
    """(N,)"""


class Weights(NamedTuple):
    """The alphas of equation 3."""

    ancestor: float
    sibling: float
    leaf: float


def disagreement(facts: Array, chances: Floats) -> float:
    """E_D of equation 5. We read its N as the number of entries, which keeps it between 0.5 and 1."""
    return float(1 - np.where(facts, chances, 1 - chances).mean() / 2)


def tree_energy(parents: Parents, chances: Chances, weights: Weights) -> float:
    """E_T of equations 3 and 4."""
    ancestor, sibling, leaf = map(disagreement, matrices(parents), chances)
    return weights.ancestor * ancestor + weights.sibling * sibling + weights.leaf * (2 * leaf - 1)


def prices(chances: Chances, weights: Weights) -> tuple[Floats, Floats, Floats]:
    """What each relation that holds adds to 2 N² E_T, which is linear in them. Indexed by row, the canvas first."""
    count = len(chances.leaf)
    ancestor = weights.ancestor * (1 - 2 * chances.ancestor)
    sibling = weights.sibling * (2 - 2 * chances.sibling - 2 * chances.sibling.T)
    leaf = weights.leaf * 2 * count * (1 - 2 * chances.leaf)
    return (
        np.pad(ancestor, (1, 0)).astype(float),
        np.pad(sibling, (1, 0)).astype(float),
        np.pad(leaf, (1, 0)).astype(float),
    )
