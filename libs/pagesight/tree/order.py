"""The reading order of a tree: as given, else from the boxes, else as the network expects."""

from collections.abc import Callable

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.cuts import Block, arrange
from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import Parents, Table
from pagesight.tree.decode import log_softmax
from pagesight.tree.looks import find_twins

PRECEDENCE_WEIGHT = 4.0  # of "comes before the rest" against "follows the last one"; tuned on training pages
SHRINK_PX = 4.0  # on each side; neighbours placed by eye overlap by about twice this
ROW_GAP_WEIGHT = 1.5  # a gap between rows parts things more than one as wide between columns


def reading_order(table: Table, parents: Parents, relations: Callable[[], Floats]) -> list[int]:
    """All rows but the canvas, depth first. `relations` runs the network, and is called only if need be."""
    families = shape.children(parents)
    ranks = table[:, c.RANK].astype(float)
    for row in reversed(shape.depth_first(families)):  # a box without an order is read where its content is
        if np.isnan(ranks[row]) and families[row]:
            ranks[row] = np.fmin.reduce(ranks[families[row]])
    return shape.depth_first([_siblings(family, table, ranks, relations) for family in families])[1:]


def _siblings(family: list[int], table: Table, ranks: Floats, relations: Callable[[], Floats]) -> list[int]:
    if len(family) < 2:
        return family
    told = {row: ranks[row] for row in family if not np.isnan(ranks[row])}
    if len(set(told.values())) == len(family):
        return sorted(family, key=told.__getitem__)
    placed = [row for row in family if not np.isnan(table[row, c.X])]
    guess = _by_boxes(placed, table)
    if len(placed) < len(family):
        guess = _impose(_twins_by_row(_by_network(family, relations()), family, table), guess)
    return _impose(guess, sorted((row for row in guess if row in told), key=told.__getitem__))


def _twins_by_row(order: list[int], family: list[int], table: Table) -> list[int]:
    """The network knows where a run of like items goes but not which is first, so their ids decide."""
    kind = find_twins(table[family]).argmax(1)
    for twins in np.flatnonzero(np.bincount(kind) > 1):
        order = _impose(order, np.compress(kind == twins, family).tolist())
    return order


def _impose(order: list[int], partial: list[int]) -> list[int]:
    """`order` with the rows of `partial` rearranged among their own places."""
    members, replacements = set(partial), iter(partial)
    return [next(replacements) if row in members else row for row in order]


def _by_boxes(rows: list[int], table: Table) -> list[int]:
    """Columns are read to their end before the next one starts."""
    if not rows:
        return []
    boxes = table[:, [c.X, c.Y, c.WIDTH, c.HEIGHT]].tolist()
    # Shrunk boxes stand apart even in a draft, where neighbours overlap a little.
    blocks = [Block(*_core(*boxes[row]), name=str(row)) for row in rows]
    order, waiting = [], [arrange(blocks)]
    while waiting:
        block = waiting.pop()
        waiting += block.parts[::-1]
        if block.name is not None:
            order.append(int(block.name))
    return order


def _core(x: float, y: float, width: float, height: float) -> tuple[tuple[float, float], tuple[float, float]]:
    across, down = min(width / 4, SHRINK_PX), min(height / 4, SHRINK_PX)
    return (x + across, (y + down) * ROW_GAP_WEIGHT), (x + width - across, (y + height - down) * ROW_GAP_WEIGHT)


def _by_network(family: list[int], relations: Floats) -> list[int]:
    """Take next the sibling that best follows the last one and precedes those that remain."""
    among = np.ix_(family, family)
    follows = log_softmax(relations[c.IS_NEXT][among])
    later = relations[c.IS_LATER][among]
    precedes = -np.logaddexp(0, (later.T - later) / 2)
    np.fill_diagonal(precedes, 0)
    left, order = np.ones(len(family), dtype=bool), list[int]()
    while left.any():
        scores = PRECEDENCE_WEIGHT * (precedes @ left) / np.sqrt(left.sum()) + (follows[order[-1]] if order else 0)
        order.append(int(np.where(left, scores, -np.inf).argmax()))
        left[order[-1]] = False
    return [family[index] for index in order]
