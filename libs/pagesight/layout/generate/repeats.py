"""Repeated items among siblings: cards, menu items, icon and label pairs."""

from itertools import count

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pagesight.arrays import Floats, Ints
from pagesight.layout.generate.structure import Block, Run, members, recast, run

LONGEST_ITEM = 12  # elements
ITEM_POWER = 1.7  # an item weighs its length to this power: a long pattern is hardly repeated by chance
FEWEST_REPEATS = 4


def periods(looks: Ints) -> Ints:
    """(n + 1, n + 1) for each span of siblings, the length of the item that it repeats whole; 0 if there is none."""
    cuts = np.arange(len(looks) + 1)
    lengths = cuts - cuts[:, None]
    found = np.zeros_like(lengths)
    for period in range(min(LONGEST_ITEM, len(looks) // 2), 0, -1):
        breaks = np.append(0, np.cumsum(looks[period:] != looks[:-period]))
        unbroken = np.zeros_like(found, dtype=bool)
        unbroken[: len(breaks), period:] = breaks[:, None] == breaks
        found[unbroken & (lengths >= 2 * period) & (lengths % period == 0)] = period
    return found


def agreed(odds: Floats, looks: Ints) -> Floats:
    """`odds` (n, n) of a long sequence, made equal for pairs that start alike and lie equally far apart.

    The prior reads such a sequence in sections, and would otherwise settle the same question anew in each.
    """
    padded = np.append(looks, np.full(LONGEST_ITEM - 1, -1))
    context = np.unique(sliding_window_view(padded, LONGEST_ITEM), axis=0, return_inverse=True)[1].ravel()
    result = odds.copy()
    for kind in np.flatnonzero(np.bincount(context) >= FEWEST_REPEATS):
        first = np.flatnonzero(context == kind)[:, None]
        pairs = first, first + np.arange(1, LONGEST_ITEM)
        result[pairs] = np.median(odds[pairs], axis=0)
    return result


def made_alike(block: Block, looks: Ints) -> Block:
    """With the repeated items of every run given the same inside: the commonest one. `looks` is by element."""
    if not isinstance(block, Run):
        return block
    parts = [made_alike(part, looks) for part in block.parts]
    keys = [looks_of(part, looks) for part in parts]
    insides: dict[tuple[int, ...], list[Block]] = {}
    for key, part in zip(keys, parts, strict=True):
        insides.setdefault(key, []).append(part)
    usual = {key: commonest(found) for key, found in insides.items()}
    return run(block.axis, [recast(usual[key], members(part)) for key, part in zip(keys, parts, strict=True)])


def commonest(blocks: list[Block]) -> Block:
    """The shape that most of `blocks` have."""
    shapes = [recast(block, count()) for block in blocks]
    return max(shapes, key=shapes.count)


def looks_of(block: Block, looks: Ints) -> tuple[int, ...]:
    return tuple(looks[list(members(block))].tolist())


def regularity(block: Block, looks: Ints) -> float:
    """The summed weights of the items that follow a like item in the same run. An item may be several of its parts."""
    if not isinstance(block, Run):
        return 0
    keys, best = [looks_of(part, looks) for part in block.parts], [0.0]
    for stop in range(1, len(keys) + 1):
        best.append(best[-1])
        for parts in range(1, min(stop // 2, LONGEST_ITEM) + 1):
            start = stop - parts
            if keys[start:stop] == keys[start - parts : start]:
                best[stop] = max(best[stop], best[start] + item_length(sum(keys[start:stop], ())) ** ITEM_POWER)
    return best[-1] + sum(regularity(part, looks) for part in block.parts)


def item_length(looks: tuple[object, ...]) -> int:
    """The length of the shortest item that `looks` repeats whole; its own length if there is none."""
    return next(p for p in range(1, len(looks) + 1) if len(looks) % p == 0 and looks[p:] == looks[:-p])
