"""Priced wishes about the edges of a structure's nodes."""

import numpy as np
from scipy.sparse import coo_array

from pagesight.arrays import Floats
from pagesight.layout.generate.features import FINISH, START
from pagesight.layout.hinges import cheapest

Sum = list[tuple[int, float]]
"""Edges with their weights. Edge 4n + k is node n's left, top, right or bottom."""

SHARPEST_SPREAD_PX = 4.0  # no prediction is trusted more finely than this


def line(node: int, axis: int, which: int) -> Sum:
    start, finish = 4 * node + axis, 4 * node + axis + 2
    return [(start, 1)] if which == START else [(finish, 1)] if which == FINISH else [(start, 0.5), (finish, 0.5)]


def extent(node: int, axis: int) -> Sum:
    return [(4 * node + axis + 2, 1), (4 * node + axis, -1)]


def gap(before: int, after: int, axis: int) -> Sum:
    return [(4 * after + axis, 1), (4 * before + axis + 2, -1)]


def inset(node: int, holder: int, side: int) -> Sum:
    """How far `node` lies inside `holder`'s left, top, right or bottom."""
    sign = 1 if side < 2 else -1
    return [(4 * node + side, sign), (4 * holder + side, -sign)]


def minus(first: Sum, second: Sum, times: float = 1) -> Sum:
    return first + [(edge, -times * weight) for edge, weight in second]


class Program:
    """Prices are for each pixel."""

    def __init__(self, nodes: int) -> None:
        self._nodes = nodes
        self._terms: Sum = []
        self._wishes: list[tuple[int, float, float, float]] = []

    def wish(self, total: Sum, target: float, under: float, over: float) -> None:
        self._terms += total
        self._wishes.append((len(total), target, under, over))

    def at_least(self, total: Sum, target: float, price: float) -> None:
        self.wish(total, target, price, 0)

    def equal(self, first: Sum, second: Sum, price: float) -> None:
        self.wish(minus(first, second), 0, price, price)

    def expect(self, total: Sum, quantiles: list[float], trust: float) -> None:
        """A predicted value: straying costs about `trust` for each spread, and more past the outer quantiles."""
        low, median, high = quantiles
        under, over = (trust / (spread + SHARPEST_SPREAD_PX) / 2 for spread in (median - low, high - median))
        self.wish(total, median, under, over)
        self.wish(total, low, 2 * under, 0)
        self.wish(total, high, 0, 2 * over)

    def solve(self) -> tuple[Floats, float]:
        """(T, 4) every node's edges, and the price of the wishes that they break."""
        lengths, targets, under, over = np.array(self._wishes).T
        edges, weights = np.array(self._terms).T
        places = edges.astype(np.intp), np.repeat(np.arange(len(targets)), lengths.astype(np.intp))
        values, price = cheapest(
            coo_array((weights, places), shape=(4 * self._nodes, len(targets))), targets, under, over
        )
        return values.reshape(-1, 4), price
