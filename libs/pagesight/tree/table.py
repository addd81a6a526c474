"""From a design to the table of facts described in `columns`."""

import re
from collections.abc import Sequence

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import LABELS, ROOT, Canvas, Design, Element
from pagesight.design.colour import over, rgba
from pagesight.layout.problem import importance_from
from pagesight.tree import columns as c
from pagesight.tree.columns import Parents, Table

FAINTEST_ALPHA = 32  # of 255; a fainter fill shows only what lies behind it, which is not known yet
TALLEST_SCREEN_PX = 1400  # the height of a longer canvas says nothing about its elements
IMPORTANCE_BY_HEADING = {1: 4, 2: 3, 3: 3, 4: 2, 5: 2, 6: 2}
SMALLEST_PILE = 3
UNKNOWN = float("nan")


def canonical(design: Design) -> list[Element]:
    """The elements by reading order and then by id, so that their place in the list cannot matter."""
    return sorted(design.elements, key=lambda e: (e.order is None, e.order or 0, _natural(e.id), e.id))


def tabulate(canvas: Canvas, elements: Sequence[Element]) -> Table:
    """(N + 1, COLUMNS) facts about the canvas and about `elements`, in their order."""
    rows = {element.id: row for row, element in enumerate(elements, 1)} | {ROOT: c.ROOT}
    ranks = {order: rank for rank, order in enumerate(sorted({e.order for e in elements if e.order is not None}))}
    table = np.full((len(elements) + 1, c.COLUMNS), UNKNOWN, dtype=np.float32)
    table[c.ROOT, [c.LABEL, c.WIDTH]] = c.CANVAS, canvas.width
    screen = canvas.viewport_height or canvas.height or np.inf
    table[c.ROOT, c.HEIGHT] = screen if screen <= TALLEST_SCREEN_PX else UNKNOWN
    table[c.ROOT, c.COLOR] = _color(canvas.color)
    for row, element in zip(table[1:], elements, strict=True):
        size, box = element.natural_size, element.box
        facts = {
            c.LABEL: LABELS.index(element.label),
            c.ASPECT: size.width / size.height if size else element.aspect_ratio,
            c.IMPORTANCE: _stated_importance(element),
            c.LINES: element.lines,
            c.FONT: element.font_size,
            c.CHARACTERS: len(element.text) if element.text else None,
            c.RANK: None if element.order is None else ranks[element.order],
            c.PARENT: None if element.parent is None else rows[element.parent],
        }
        row[list(facts)] = np.array(list(facts.values()), dtype=float)
        row[c.COLOR] = _color(element.color)
        if box:
            row[c.PLACE], row[c.SIZE] = (box.x, box.y), (box.width, box.height)
        elif size:
            row[c.SIZE] = size.width, size.height
    return table


def forget_piles(table: Table) -> Table:
    """The table without the places of elements that nobody has placed yet: most of a page, piled at one point."""
    placed = table[~np.isnan(table[:, c.X]), c.PLACE]
    points, counts = np.unique(placed, axis=0, return_counts=True)
    if counts.max(initial=0) < max(SMALLEST_PILE, len(placed) / 2):
        return table
    piled = (table[:, c.PLACE] == points[counts.argmax()]).all(1)
    if np.isin(table[piled, c.LABEL], (c.CONTAINER, c.IMAGE), invert=True).sum() < 2:
        return table  # backdrops often share a corner
    forgetful = table.copy()
    forgetful[piled, c.PLACE] = UNKNOWN
    return forgetful


def parents_of(table: Table) -> Parents:
    """The given parents, with the canvas for whatever has none."""
    return np.nan_to_num(table[:, c.PARENT]).astype(np.intp)


def importance(table: Table) -> Floats:
    """Each row's level from 0 to 4, by its font size or else its area; NaN where it has neither."""
    return importance_from(table[:, c.FONT], table[:, c.WIDTH] * table[:, c.HEIGHT])


def _stated_importance(element: Element) -> int | None:
    """As given; a heading with no font size has that of its level."""
    if element.importance is None and element.font_size is None and element.heading:
        return IMPORTANCE_BY_HEADING[element.heading]
    return element.importance


def _color(color: str | None) -> tuple[float, float, float]:
    return (UNKNOWN,) * 3 if color is None or rgba(color)[3] < FAINTEST_ALPHA else over(color)


def _natural(name: str) -> list[str | int]:
    """A key that puts `item2` before `item10`."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"([0-9]+)", name))]
