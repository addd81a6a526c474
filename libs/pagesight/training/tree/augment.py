"""Make new pages from measured ones: regroup their parts, recolour them and stack them.

A page here is a full table of facts in depth-first order, with every parent and box known.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import Parents, Table

MOST_ROWS = 96  # beyond this, stacked pages cost much and teach nothing new
SCREEN_GAP_PX = 40


def parents_of(page: Table) -> Parents:
    """The true tree of a page."""
    return np.nan_to_num(page[:, c.PARENT]).astype(np.intp)


def vary(pages: Sequence[Table], rng: np.random.Generator) -> Table:
    """A page drawn from `pages` and changed in ways that leave its tree plausible."""
    page = pages[rng.integers(len(pages))].copy()
    if rng.random() < 0.3:
        page = _splice(_excerpt(page, rng), _excerpt(pages[rng.integers(len(pages))], rng))
    elif rng.random() < 0.1:
        for _ in range(rng.integers(1, 4)):
            page = _splice(page, pages[rng.integers(len(pages))])
    if rng.random() < 0.5:
        page = _thin(page, rng)
    if rng.random() < 0.15:
        _open_controls(page, rng)
    if rng.random() < 0.7:
        _recolor(page, rng)
    if rng.random() < 0.7:
        _rescale(page, rng)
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
    """One page below another, as on a long page, if their canvases would show the same text."""
    unlike = np.abs(upper[0, c.COLOR] - lower[0, c.COLOR]).max() > 0.2
    if unlike or len(upper) + len(lower) > MOST_ROWS or upper[0, c.WIDTH] != lower[0, c.WIDTH]:
        return upper
    added = lower[1:].copy()
    added[:, c.PARENT] += (added[:, c.PARENT] != c.ROOT) * (len(upper) - 1)
    added[:, c.Y] += (upper[1:, c.Y] + upper[1:, c.HEIGHT]).max() + SCREEN_GAP_PX - added[:, c.Y].min()
    return np.concatenate([upper, added])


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


def _open_controls(page: Table, rng: np.random.Generator) -> None:
    """Call small filled boxes buttons or inputs: builders send a control's caption and icon as its children."""
    holds = np.bincount(parents_of(page)[1:], minlength=len(page))
    small = (page[:, c.LABEL] == c.CONTAINER) & (page[:, c.HEIGHT] < 70) & (page[:, c.WIDTH] < 320)
    page[small & (holds > 0) & (holds < 3), c.LABEL] = c.BUTTON if rng.random() < 0.8 else c.INPUT


def _recolor(page: Table, rng: np.random.Generator) -> None:
    """Another palette with about the same contrasts, sometimes as a dark theme."""
    color = page[:, c.COLOR][:, rng.permutation(3)]
    grey = color.mean(1, keepdims=True)
    color = (grey + (color - grey) * rng.uniform(0.5, 1.4)).clip(0, 1) ** rng.uniform(0.75, 1.3)
    page[:, c.COLOR] = 1 - color if rng.random() < 0.08 else color


def _rescale(page: Table, rng: np.random.Generator) -> None:
    """Zoom the page and stretch its width; squares stay square."""
    zoom, stretch = np.exp(rng.normal(0, (0.1, 0.06)))
    square = np.abs(page[:, c.WIDTH] / page[:, c.HEIGHT] - 1) < 0.05
    page[:, [c.WIDTH, c.HEIGHT, c.X, c.Y, c.FONT]] *= zoom
    page[:, [c.WIDTH, c.X]] *= stretch
    page[square, c.HEIGHT] *= stretch
