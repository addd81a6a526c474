"""Choose whole-pixel shifts of edges along one axis, given a price on each broken wish.

Every wish bounds the difference of two edges. Minimising the total price is then the dual of a minimum-cost flow:
a linear program with one row an edge, whose solution is whole without any rounding.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from pagesight.arrays import Floats
from pagesight.layout.hinges import cheapest
from pagesight.layout.validity import EXACT_PX

ORIGIN = -1  # the edge that never moves, at coordinate 0


class Wishes:
    """Bounds on the differences between `edges`, (E,) coordinates in px. Arguments broadcast."""

    def __init__(self, edges: Floats) -> None:
        self.edges = np.append(edges, 0.0)
        self._parts: list[Floats] = []

    def at_least(self, far: ArrayLike, near: ArrayLike, distance: ArrayLike, price: ArrayLike) -> None:
        """Pay `price` for each pixel by which edge `far` lies less than `distance` past edge `near`."""
        part = np.array(np.broadcast_arrays(far, near, distance, price), dtype=float).reshape(4, -1)
        self._parts.append(part[:, np.isfinite(part[2]) & (part[3] > 0)])

    def keep(self, first: ArrayLike, second: ArrayLike, price: ArrayLike) -> None:
        """Pay `price` for each pixel by which the distance between two edges changes."""
        distance = self.edges[np.asarray(first)] - self.edges[np.asarray(second)]
        self.at_least(first, second, distance, price)
        self.at_least(second, first, -distance, price)

    def solve(self) -> tuple[Floats, float]:
        """The (E,) cheapest shifts, and their price."""
        count = len(self.edges)
        far, near, distance, price = np.hstack(self._parts)
        far, near = far.astype(np.intp) % count, near.astype(np.intp) % count
        lacking = np.ceil(distance - (self.edges[far] - self.edges[near]) - EXACT_PX / 2)
        if (lacking <= 0).all():
            return np.zeros(count - 1), 0.0
        wishes = np.arange(len(far))
        entries = (np.repeat([1.0, -1.0], len(far)), (np.append(far, near), np.tile(wishes, 2)))
        shifts, total = cheapest(coo_array(entries, shape=(count, len(far))), lacking, price, np.zeros_like(price))
        return np.round(shifts[:-1] - shifts[ORIGIN]), total
