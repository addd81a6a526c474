"""Fitting a structure to its width: text reflows to its column, and rows that are too long wrap."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.features import BLEED_PX
from pagesight.layout.generate.parse import SMALLEST_GAP_PX
from pagesight.layout.generate.repeats import item_length, looks_of
from pagesight.layout.generate.shapes import ICON_PX, WIDEST_COLUMN_EM, Rule, Shape
from pagesight.layout.generate.structure import Block, Blocks, Run, X, Y, members, run
from pagesight.layout.problem import NO_PARENT

GUTTER_PX = 24
PADDING_PX = 20
SMALL_PADDING = 0.08  # of a narrow frame's width
FILLS_ROW = 0.6  # columns of text that take this much of a row are widened to take it all
FILLS_CELL = 0.45  # items this wide take their whole cell once their row has wrapped
FILLS_COLUMN = 0.7
CARD_PX = 120  # items this wide, and about equally so, wrap as a grid even if their contents differ
SAME_COLUMN = 0.4  # a paragraph this close to the width of the picture above or below it takes that width


class Fit:
    """`blocks` and `shapes` made to fit. `margin` is what the page would like to keep free on each side.

    Each step knows two widths: the `room` that there is, and the `ease` that leaves margins and padding.
    A size that the caller gave only has to fit the first.
    """

    def __init__(self, facts: Facts, blocks: Blocks, shapes: list[Shape], margin: float) -> None:
        self.facts, self.blocks, self.shapes = facts, dict(blocks), list(shapes)
        self._page_ease = max(facts.width - 2 * margin, facts.width / 2)
        self.blocks[NO_PARENT] = self._fit(blocks[NO_PARENT], facts.width, self._page_ease)

    def _widths(self, block: Block) -> tuple[float, float]:
        """The least and the wanted width."""
        if isinstance(block, Run):
            least, wanted = zip(*map(self._widths, block.parts), strict=True)
            if block.axis == Y:
                return max(least), max(wanted)
            return sum(least) + self._gaps(block, tight=True), sum(wanted) + self._gaps(block, tight=False)
        shape = self.shapes[block]
        if block not in self.blocks or not shape.yields:
            return shape.narrowest, shape.width
        inside, wanted_inside = self._widths(self.blocks[block])
        if shape.rule is Rule.WRAP:
            padding = 2 * _padding(shape.width)
            return inside + padding, max(shape.width, wanted_inside + padding)
        return min(shape.width, max(shape.narrowest, inside + 2 * SMALLEST_GAP_PX)), shape.width

    def _gaps(self, row: Run, *, tight: bool) -> float:
        if tight and not self._reflows(row):
            return 0
        return (len(row.parts) - 1) * min(GUTTER_PX, max(self.shapes[index].width for index in members(row)) / 4)

    def _fit(self, block: Block, room: float, ease: float) -> Block:
        if not isinstance(block, Run):
            self._fit_element(block, room, ease)
            return block
        if block.axis == X:
            return self._fit_row(block, room, ease)
        column = [self._fit(part, room, ease) for part in block.parts]
        self._share_width(column, ease)
        return run(Y, column)

    def _fit_row(self, row: Run, room: float, ease: float) -> Block:
        least, wanted = np.array([self._widths(part) for part in row.parts]).T
        reflows = self._reflows(row)
        limit = (ease if reflows else room) - self._gaps(row, tight=True)
        if reflows and self._only_wraps(row):  # margins give way before a row of cards with settled contents breaks
            limit = max(limit, min(least.sum(), room - 2 * PADDING_PX - self._gaps(row, tight=True)))
        if least.sum() > limit + BLEED_PX:
            lines = self._wrap(row, least, limit)
            across = max(len(line) for line in lines)
            cell = (ease - GUTTER_PX * (across - 1)) / across
            if wanted.min() > FILLS_CELL * cell:
                for part, width in zip(row.parts, wanted.tolist(), strict=True):
                    self._stretch(part, width, cell)
            return run(Y, [self._fit(run(X, line), room, ease) for line in lines])
        free = limit if reflows else room
        shares, flows = wanted, np.array([self._flows(part) for part in row.parts])
        if wanted.sum() > free:
            shares = least + (wanted - least) * max(free - least.sum(), 0) / max((wanted - least).sum(), 1)
        elif flows.any() and wanted.sum() > FILLS_ROW * free:
            shares = wanted + flows * (free - wanted.sum()) / flows.sum()
        if flows.any() and len({looks_of(part, self.facts.look) for part in row.parts}) == 1:
            shares = np.maximum(least, shares.mean())
        for part, width, share in zip(row.parts, wanted.tolist(), shares.tolist(), strict=True):
            self._stretch(part, width, share)
        return run(X, [self._fit(part, s + BLEED_PX, s) for part, s in zip(row.parts, shares.tolist(), strict=True)])

    def _reflows(self, row: Run) -> bool:
        return any(self.shapes[i].yields and self.shapes[i].rule is not Rule.SCALE for i in members(row))

    def _only_wraps(self, block: Block) -> bool:
        """Whether nothing in it yields but parents that were given no size."""
        return all(
            self._only_wraps(self.blocks[index])
            if index in self.blocks and self.shapes[index].element.natural_size is None
            else not self.shapes[index].yields
            for index in members(block)
        )

    def _flows(self, block: Block) -> bool:
        """Whether it holds a paragraph."""
        return any(
            self._flows(self.blocks[index])
            if index in self.blocks and self.shapes[index].rule is Rule.WRAP
            else self.shapes[index].rule is Rule.FLOW and self.shapes[index].lines > 1
            for index in members(block)
        )

    def _stretch(self, block: Block, width: float, wider: float) -> None:
        """Whatever filled a column of `width`, and may change, fills a `wider` one."""
        if wider <= width + 1:
            return
        for part in block.parts if isinstance(block, Run) and block.axis == Y else [block]:
            if isinstance(part, Run):
                continue
            shape = self.shapes[part]
            if not shape.yields or shape.rule is Rule.SCALE or shape.width < max(FILLS_COLUMN * width, ICON_PX):
                continue
            target = shape.width + wider - width
            if shape.element.label == "text" and (shape.paragraph is None or shape.lines == 1):
                continue
            self.shapes[part] = shape.at_width(
                min(target, WIDEST_COLUMN_EM * shape.font) if shape.paragraph else target
            )
            if part in self.blocks:
                self._stretch(self.blocks[part], shape.width, target)

    def _share_width(self, column: list[Block], ease: float) -> None:
        leaves = [part for part in column if not isinstance(part, Run) and part not in self.blocks]
        pictures = [self.shapes[i].width for i in leaves if self.shapes[i].element.label in ("image", "input")]
        for index in leaves:
            near = [w for w in pictures if abs(np.log(w / self.shapes[index].width)) < SAME_COLUMN and w <= ease + 1]
            if near and self._flows(index):
                self.shapes[index] = self.shapes[index].at_width(max(near))

    def _wrap(self, row: Run, least: Floats, limit: float) -> list[tuple[Block, ...]]:
        """Shorter rows: a run of like items is shared out evenly, anything else parts where the look changes."""
        parts, count = row.parts, len(row.parts)
        looks = tuple(looks_of(part, self.facts.look) for part in parts)
        period = 1 if least.min() > CARD_PX and least.max() < 1.2 * least.min() else item_length(looks)
        if period == count:
            widths = np.cumsum(least)[:-1] / least.sum()
            same = np.array([before == after for before, after in pairwise(looks)])
            clings = (least[:-1] < ICON_PX / 2) & ~same  # an icon stays with what follows it
            cut = int(np.argmin(np.abs(widths - 0.5) + same + clings / 2)) + 1
            return [parts[:cut], parts[cut:]]
        items = count // period
        gutter = self._gaps(row, tight=True) / (count - 1)
        most = int(np.clip((limit + gutter * count) // (least.sum() / items + gutter * period), 1, items - 1))
        even = [each for each in range(most, (most - 1) // 2, -1) if items % each == 0 and (each > 1 or items <= 3)]
        each = period * (even[0] if even else math.ceil(items / math.ceil(items / most)))
        return [parts[start : start + each] for start in range(0, count, each)]

    def _fit_element(self, index: int, room: float, ease: float) -> None:
        shape, page = self.shapes[index], self.facts.width
        is_band = room >= page and shape.width >= page - 2 * BLEED_PX and shape.element.label not in ("text", "button")
        unsized = shape.element.natural_size is None and shape.paragraph is None
        if room >= page and (shape.spans or (is_band and not shape.yields)):
            width = page if shape.spans else min(shape.width, page)
        elif unsized:
            width = min(shape.width, room)
        else:
            width = min(shape.width, ease) if shape.width > room or shape.yields else shape.width
        if abs(width - shape.width) > 1e-6:
            narrower = shape.at_width(width)
            released = index in self.blocks and narrower is not shape and shape.width - width > BLEED_PX
            released &= not shape.element.aspect_ratio
            shape = replace(narrower, rule=Rule.WRAP) if released and shape.rule is Rule.KEEP else narrower
        self.shapes[index] = shape
        if index not in self.blocks:
            return
        bleeds = shape.width >= page - 2 * BLEED_PX or (unsized and shape.width > self._page_ease)
        outer = max(shape.width, min(ease, self._widths(index)[0])) if self._flows(index) or not unsized else ease
        inner = self._page_ease if bleeds else min(outer, ease) - 2 * _padding(outer)
        self.blocks[index] = self._fit(self.blocks[index], room if unsized else shape.width, inner)


def _padding(width: float) -> float:
    return min(PADDING_PX, SMALL_PADDING * width)
