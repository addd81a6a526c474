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
from pagesight.tree.table import importance

PRECEDENCE_WEIGHT = 4.0  # of "comes before the rest" against "follows the last one"; tuned on training pages
# Added to the network's odds, which are weak in small families. From a logistic regression on training pages.
LEAD_BY_LABEL = np.array([-0.2, -0.8, 0.2, 1.0, 1.0, 0.3, 0.0])
LEAD_PER_LEVEL, PARAGRAPH_LEAD, BODY_LEVEL = 0.4, -0.3, 1.5
HEADLINE_LEVEL, HERO_LEAD = 4, 0.9  # set by judgement: the block that holds a headline belongs near the top
FEWEST_REPEATS = 3  # two pairs are too often chance
SHRINK_PX = 4.0  # on each side; neighbours placed by eye overlap by about twice this
ROW_GAP_WEIGHT = 1.5  # a gap between rows parts things more than one as wide between columns


def reading_order(table: Table, parents: Parents, relations: Callable[[], Floats]) -> list[int]:
    """All rows but the canvas, depth first. `relations` runs the network, and is called only if need be."""
    families = shape.children(parents)
    ranks = table[:, c.RANK].astype(float)
    for row in reversed(shape.depth_first(families)):  # a box without an order is read where its content is
        if np.isnan(ranks[row]) and families[row]:
            ranks[row] = np.fmin.reduce(ranks[families[row]])
    lead = _lead(table, parents)
    return shape.depth_first([_siblings(family, table, ranks, lead, relations) for family in families])[1:]


def _siblings(
    family: list[int], table: Table, ranks: Floats, lead: Floats, relations: Callable[[], Floats]
) -> list[int]:
    if len(family) < 2:
        return family
    told = {row: ranks[row] for row in family if not np.isnan(ranks[row])}
    if len(set(told.values())) == len(family):
        return sorted(family, key=told.__getitem__)
    placed = [row for row in family if not np.isnan(table[row, c.X])]
    guess = _by_boxes(placed, table)
    if len(placed) < len(family):
        guess = _impose(_in_repeats(_by_network(family, relations(), lead[family]), family, table), guess)
    return _impose(guess, sorted((row for row in guess if row in told), key=told.__getitem__))


def _in_repeats(order: list[int], family: list[int], table: Table) -> list[int]:
    """Like items in the order of their ids, and kinds that are equally many in turns: photo, name, photo, name."""
    kinds = find_twins(table[family]).argmax(1)
    kind_of = dict(zip(family, kinds.tolist(), strict=True))
    by_count: dict[int, list[list[int]]] = {}
    for kind in dict.fromkeys(kind_of[row] for row in order):
        run = np.compress(kinds == kind, family).tolist()
        by_count.setdefault(len(run), []).append(run)
    for count, runs in by_count.items():
        if count >= FEWEST_REPEATS and len(runs) > 1:
            turns = [row for turn in zip(*runs, strict=True) for row in turn]
            start, others = min(map(order.index, turns)), [row for row in order if row not in turns]
            order = others[:start] + turns + others[start:]
        else:
            for run in runs:
                order = _impose(order, run)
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


def _lead(table: Table, parents: Parents) -> Floats:
    """(N,) log odds of coming early by custom: pictures, then titles, then paragraphs, then buttons."""
    level = np.where(np.isnan(table[:, c.IMPORTANCE]), importance(table), table[:, c.IMPORTANCE])
    is_text = table[:, c.LABEL] == c.TEXT
    as_text = LEAD_PER_LEVEL * np.nan_to_num(level, nan=BODY_LEVEL) + PARAGRAPH_LEAD * (table[:, c.LINES] > 1)
    heroes = np.isin(np.arange(len(table)), parents[is_text & (level == HEADLINE_LEVEL)])
    return np.asarray(LEAD_BY_LABEL[table[:, c.LABEL].astype(int)] + as_text * is_text + HERO_LEAD * heroes)


def _by_network(family: list[int], relations: Floats, lead: Floats) -> list[int]:
    """Take next the sibling that best follows the last one and precedes those that remain."""
    among = np.ix_(family, family)
    follows = log_softmax(relations[c.IS_NEXT][among])
    later = relations[c.IS_LATER][among]
    precedes = -np.logaddexp(0, (later.T - later) / 2 + lead - lead[:, None])
    np.fill_diagonal(precedes, 0)
    left, order = np.ones(len(family), dtype=bool), list[int]()
    while left.any():
        scores = PRECEDENCE_WEIGHT * (precedes @ left) / np.sqrt(left.sum()) + (follows[order[-1]] if order else 0)
        order.append(int(np.where(left, scores, -np.inf).argmax()))
        left[order[-1]] = False
    return [family[index] for index in order]
