"""Make new pages from measured ones by moving, adding and removing blocks.

A page here is a full table of facts in depth-first order, with every parent and box known.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pagesight.training.tree.restyle import restyle
from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import Table
from pagesight.tree.table import parents_of

MOST_ROWS = 96  # beyond this, stacked pages cost much and teach nothing new
SCREEN_GAP_PX = 40


def vary(pages: Sequence[Table], rng: np.random.Generator) -> Table:
    """A page drawn from `pages` and changed in ways that leave its tree plausible.

    A thousand pages are soon learned by heart, so no colour, size or neighbourhood is left to know one by.
    """

    def draw() -> Table:
        return pages[int(rng.integers(len(pages)))].copy()

    page = draw()
    if rng.random() < 0.3:
        page = _splice(_excerpt(page, rng), _excerpt(draw(), rng))
    elif rng.random() < 0.08:
        for _ in range(rng.integers(1, 4)):
            page = _splice(page, draw())
    if rng.random() < 0.3:
        page = _graft(page, draw(), rng)
    if rng.random() < 0.2:
        page = _unwrap(page, rng)
    for chance in (0.3, 0.1):
        if rng.random() < chance:
            page = _wrap(page, rng)
    if rng.random() < 0.6:
        page = _thin(page, rng)
    restyle(page, rng)
    return page


def keep_rows(page: Table, keep: NDArray[np.bool_]) -> Table:
    """The page without some rows; their children move up to the nearest ancestor that stays."""
    parents = parents_of(page)
    while not keep[parents].all():
        parents = np.where(keep[parents], parents, parents[parents])
    kept = page[keep]
    kept[1:, c.PARENT] = (np.cumsum(keep) - 1)[parents[keep][1:]]
    return kept


def _excerpt(page: Table, rng: np.random.Generator) -> Table:
    """A run of the page's top-level blocks that reaches its start or its end."""
    block = np.cumsum(page[:, c.PARENT] == c.ROOT)
    cut = rng.integers(1, block[-1] + 1)
    return keep_rows(page, (block == 0) | (block <= cut if rng.random() < 0.5 else block >= cut))


def _splice(upper: Table, lower: Table) -> Table:
    """One page below another, as on a long page, if they are about as wide."""
    if len(upper) + len(lower) > MOST_ROWS or not 0.7 < upper[0, c.WIDTH] / lower[0, c.WIDTH] < 1.45:
        return upper
    added = _adapt(lower[1:], lower[0], upper[0])
    added[:, c.PARENT] += (added[:, c.PARENT] != c.ROOT) * (len(upper) - 1)
    added[:, c.Y] += (upper[1:, c.Y] + upper[1:, c.HEIGHT]).max() + SCREEN_GAP_PX - added[:, c.Y].min()
    return np.concatenate([upper, added])


def _adapt(rows: Table, old: Table, new: Table) -> Table:
    """`rows` moved from one backdrop to another: to its place and width, and inverted if its shade is the opposite."""
    rows, scale = rows.copy(), new[c.WIDTH] / old[c.WIDTH]
    rows[:, c.PLACE] -= np.nan_to_num(old[c.PLACE])
    rows[:, [c.X, c.WIDTH]] *= scale
    rows[:, c.PLACE] += np.nan_to_num(new[c.PLACE])
    if abs(old[c.COLOR].mean() - new[c.COLOR].mean()) > 0.45:
        rows[:, c.COLOR] = 1 - rows[:, c.COLOR]
    return rows


def _replace(page: Table, start: int, end: int, rows: Table) -> Table:
    """The page with `rows` for the whole subtrees from `start` to `end`. They name parents by the new numbers."""
    rest = page[end:].copy()
    rest[rest[:, c.PARENT] >= end, c.PARENT] += len(rows) - (end - start)
    return np.concatenate([page[:start], rows, rest])


def _graft(page: Table, donor: Table, rng: np.random.Generator) -> Table:
    """Give one frame the content of a frame of about its size from another page."""
    ours, theirs = (np.unique(parents_of(each))[1:] for each in (page, donor))
    alike = np.argwhere(np.abs(np.log(page[ours, None, c.SIZE] / donor[theirs, c.SIZE])).max(2, initial=0) < 0.5)
    if not len(alike):
        return page
    frame, source = (rows[index] for rows, index in zip((ours, theirs), rng.choice(alike), strict=True))
    content = _adapt(donor[source + 1 : _end(donor, source)], donor[source], page[frame])
    squeeze = page[frame, c.HEIGHT] / donor[source, c.HEIGHT]
    content[:, c.Y] = page[frame, c.Y] + (content[:, c.Y] - page[frame, c.Y]) * squeeze
    content[:, c.HEIGHT] *= np.where(content[:, c.LABEL] == c.TEXT, min(squeeze, 1), squeeze)
    content[:, c.PARENT] += frame - source
    grafted = _replace(page, frame + 1, _end(page, frame), content)
    return grafted if len(grafted) <= MOST_ROWS else page


def _wrap(page: Table, rng: np.random.Generator) -> Table:
    """Put a frame of about the backdrop's colour around a run of siblings, or all of them, where there is room."""
    parents = parents_of(page)
    parent = parents[rng.integers(1, len(page))]
    family = np.flatnonzero(parents[1:] == parent) + 1
    first, last = (0, len(family) - 1) if rng.random() < 0.3 else np.sort(rng.integers(len(family), size=2))
    low, high = page[family, c.PLACE], page[family, c.PLACE] + page[family, c.SIZE]
    inside = (family >= family[first]) & (family <= family[last])
    padding = rng.uniform(0, 50, 2) + (rng.random() < 0.4) * np.array([page[0, c.WIDTH], 0])
    bounds = (
        np.nan_to_num(page[parent, c.PLACE]),
        np.nan_to_num(page[parent, c.PLACE] + page[parent, c.SIZE], nan=np.inf),
    )
    start = np.maximum(low[inside].min(0) - padding, bounds[0])
    end = np.minimum(high[inside].max(0) + padding, np.minimum(bounds[1], (page[0, c.WIDTH], np.inf)))
    crossing = ((low < end) & (high > start)).all(1) & ~inside
    if crossing.any() or (end - start).min() < 8 or (end - start).prod() > 0.95 * (bounds[1] - bounds[0]).prod():
        return page
    frame = np.full(c.COLUMNS, np.nan, dtype=np.float32)
    backdrop = page[parent, c.COLOR]
    frame[c.COLOR] = (backdrop + np.sign(0.5 - backdrop.mean()) * rng.uniform(0.01, 0.1)).clip(0, 1)
    frame[c.LABEL], frame[c.PARENT], frame[c.PLACE], frame[c.SIZE] = c.CONTAINER, parent, start, end - start
    content = page[family[first] : _end(page, family[last])].copy()
    content[:, c.PARENT] = np.where(content[:, c.PARENT] == parent, family[first], content[:, c.PARENT] + 1)
    return _replace(page, family[first], family[first] + len(content), np.vstack([frame, content]))


def _unwrap(page: Table, rng: np.random.Generator) -> Table:
    """Remove one frame, and its twins, whose content reads as well on what lies behind."""
    parents = parents_of(page)
    faint = np.abs(page[:, c.COLOR] - page[parents, c.COLOR]).max(1) < 0.2
    frames = np.intersect1d(parents, np.flatnonzero(faint))[1:]
    if not len(frames):
        return page
    twins = frames[np.abs(page[frames, c.WIDTH] - page[rng.choice(frames), c.WIDTH]) < 2]
    return keep_rows(page, ~np.isin(np.arange(len(page)), twins[twins != c.ROOT]))


def _end(page: Table, row: int) -> int:
    """The row after the last descendant of `row`."""
    return int(row + 1 + np.append(page[row + 1 :, c.PARENT] < row, True).argmax())


def _thin(page: Table, rng: np.random.Generator) -> Table:
    """Drop some leaves, never a first child, and now and then a whole block."""
    parents = parents_of(page)
    rows = np.arange(len(page))
    keep = (rng.random(len(page)) > rng.uniform(0, 0.2)) | (parents == rows - 1)
    keep[parents] = True
    if rng.random() < 0.4:
        block = rng.integers(1, len(page))
        keep &= ~shape.ancestors(parents)[:, block] & (rows != block)
    return keep_rows(page, keep) if keep.sum() > 2 else page
