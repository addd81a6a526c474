"""Hide facts from a page the way different callers do, and batch the results with their answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagesight.training.tree.augment import vary
from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import Table
from pagesight.tree.table import importance, parents_of

BATCHES_SORTED_TOGETHER = 32  # pages of like length share a batch, which saves most of the padding


class Batch(NamedTuple):
    """Tables padded to one length. Rows are in true depth-first order, which the network cannot see."""

    tables: Table  # (B, N, COLUMNS)
    answers: NDArray[np.int64]  # (B, N, 3): the rows that IS_PARENT, IS_LAST and IS_NEXT point at


def as_in_paper(page: Table, *, ordered: bool = True) -> Table:
    """Only what Kikuchi et al. are given: label, colour, lines, aspect ratio, importance and order."""
    table = page.copy()
    table[1:, c.IMPORTANCE] = importance(page)[1:]
    table[1:, c.ASPECT] = page[1:, c.WIDTH] / page[1:, c.HEIGHT]
    table[1:, c.RANK] = np.arange(len(page) - 1) if ordered else np.nan
    table[1:, [c.FONT, c.CHARACTERS, c.WIDTH, c.HEIGHT, c.X, c.Y, c.PARENT]] = np.nan
    return table


def ask(page: Table, rng: np.random.Generator) -> Table:
    """The page as some caller might send it."""
    table = as_in_paper(page, ordered=False)
    caller = rng.choice(["paper", "builder", "draft", "mixed"], p=[0.5, 0.22, 0.19, 0.09])
    if caller == "paper":
        table[:, c.ASPECT] *= rng.uniform(0.995, 1.005, len(page))
    else:
        _send_sizes(table, page, rng, mixed=caller == "mixed", all_sizes=caller == "draft")
    if caller == "draft" or (caller == "mixed" and rng.random() < 0.5):
        _send_boxes(table, page, rng)
    if rng.random() < (0.25 if caller == "draft" else 0.45):
        _send_order(table, page, rng)
    if rng.random() < 0.15:
        told = rng.random(len(page)) < rng.random()
        table[told, c.PARENT] = page[told, c.PARENT]
    for column, chance in ((c.COLOR, 0.1), (c.LINES, 0.15), (c.IMPORTANCE, 0.05)):
        if rng.random() < chance:
            table[rng.random(len(page)) < rng.choice([0.3, 1.0]), column] = np.nan
    if rng.random() < 0.1:
        table[c.ROOT, c.COLOR] = np.nan
    if rng.random() < 0.25:
        table[c.ROOT, c.HEIGHT] = np.nan
    return table


def answers(page: Table) -> NDArray[np.int64]:
    """(N, 3): each row's parent, last descendant and next sibling (the canvas if there is none)."""
    parents = parents_of(page)
    last = np.arange(len(page)) + shape.ancestors(parents).sum(0)
    after = (last + 1) % len(page)
    return np.stack([parents, last, np.where(parents[after] == parents, after, c.ROOT)], 1)


def batches(pages: Sequence[Table], size: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Endless batches of varied pages."""
    while True:
        pool = sorted((vary(pages, rng) for _ in range(size * BATCHES_SORTED_TOGETHER)), key=len)
        for start in rng.permutation(BATCHES_SORTED_TOGETHER) * size:
            chosen = pool[start : start + size]
            yield pad([ask(page, rng) for page in chosen], [answers(page) for page in chosen])


def pad(tables: Sequence[Table], truths: Sequence[NDArray[np.int64]]) -> Batch:
    """Put tables of different lengths in one batch."""
    rows = max(map(len, tables))
    batch = Batch(
        np.full((len(tables), rows, c.COLUMNS), np.nan, np.float32), np.zeros((len(tables), rows, 3), np.int64)
    )
    batch.tables[..., c.LABEL] = c.PADDING
    for index, (table, truth) in enumerate(zip(tables, truths, strict=True)):
        batch.tables[index, : len(table)], batch.answers[index, : len(table)] = table, truth
    return batch


def _send_sizes(table: Table, page: Table, rng: np.random.Generator, *, mixed: bool, all_sizes: bool) -> None:
    """Builders know text, fonts and sizes, but may leave texts and containers to find their own size."""
    table[:, [c.FONT, c.CHARACTERS]] = page[:, [c.FONT, c.CHARACTERS]]
    sized = rng.random(len(page)) < (rng.uniform(0.3, 1) if mixed else 1)
    table[sized, c.SIZE] = page[sized, c.SIZE]
    if rng.random() < 0.8:
        table[sized, c.IMPORTANCE] = np.nan
    if mixed and rng.random() < 0.3:
        table[:, c.FONT] = np.nan
    for labels, chance in (((c.TEXT,), 0.2), ((c.CONTAINER,), 0.4), ((c.TEXT, c.BUTTON), 0.2)):
        if not all_sizes and rng.random() < chance:
            free = np.isin(page[:, c.LABEL], labels)
            table[np.flatnonzero(free)[:, None], [c.WIDTH, c.HEIGHT, c.ASPECT, c.LINES]] = np.nan


def _send_boxes(table: Table, page: Table, rng: np.random.Generator) -> None:
    """Exact boxes, or a draft: every box a little off, and some blocks dropped far from their place."""
    place = page[:, c.PLACE] + rng.normal(0, rng.choice([0, 0, 3, 8, 8, 14]), (len(page), 2))
    if rng.random() < 0.4:
        tops = np.flatnonzero(page[:, c.PARENT] == c.ROOT)
        block = np.cumsum(page[:, c.PARENT] == c.ROOT)
        for chosen, target in rng.integers(len(tops), size=(rng.integers(1, 3), 2)):
            towards = (page[tops[target], c.PLACE] - page[tops[chosen], c.PLACE]) * rng.random()
            aside = rng.normal(0, 0.2, 2) * page[tops[chosen], c.SIZE].clip(max=400)
            place[block == chosen + 1] += towards + aside
    placed = ~np.isnan(table[:, c.WIDTH]) & (rng.random(len(page)) < rng.choice([0.8, 1, 1, 1]))
    placed[c.ROOT] = False
    table[placed, c.PLACE] = place[placed]


def _send_order(table: Table, page: Table, rng: np.random.Generator) -> None:
    """Mostly depth first; otherwise top to bottom, by sibling, backgrounds first, or only for some."""
    keys = np.arange(len(page), dtype=float)
    kind = rng.choice(
        ["depth", "raster", "siblings", "layers", "content", "some"], p=[0.87, 0.04, 0.02, 0.02, 0.03, 0.02]
    )
    if kind == "raster":
        keys = page[:, c.Y] + page[:, c.X] * 0.01 + keys * 1e-4
    elif kind == "siblings":
        for family in shape.children(parents_of(page)):
            keys[family] = np.arange(len(family))
    elif kind == "layers":
        keys += shape.ancestors(parents_of(page)).sum(1) * len(page)
    elif kind == "content":
        keys[page[:, c.LABEL] == c.CONTAINER] = np.nan
    elif kind == "some":
        keys[rng.random(len(page)) < rng.random()] = np.nan
    keys[c.ROOT] = np.nan
    told = ~np.isnan(keys)
    table[told, c.RANK] = np.unique(keys[told], return_inverse=True)[1]
