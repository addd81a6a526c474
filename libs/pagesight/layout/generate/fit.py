"""Fitting a structure to its width: text reflows to its column, and rows that are too long wrap."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.features import BLEED_PX
from pagesight.layout.generate.parse import SMALLEST_GAP_PX
from pagesight.layout.generate.shapes import WIDEST_COLUMN_EM, Rule, Shape
from pagesight.layout.generate.structure import Block, Blocks, Run, X, Y, members, run
from pagesight.layout.problem import NO_PARENT

GUTTER_PX = 24
PADDING_PX = 20
SMALL_PADDING = 0.08  # of a narrow frame's width
FILLS_ROW = 0.6  # columns of text that take this much of a row are widened to take it all
SAME_COLUMN = 0.4  # a paragraph this close to the width of the picture above or below it takes that width


class Fit:
    """`blocks` and `shapes` made to fit. `margin` is what the page would like to keep free on each side.

    Each step knows two widths: the `room` that there is, and the `ease` that leaves margins and padding.
    A size that the caller gave only has to fit the first.
    """

    def __init__(self, facts: Facts, blocks: Blocks, shapes: list[Shape], margin: float) -> None:
        self.facts, self.blocks, self.shapes = facts, dict(blocks), list(shapes)
        self._page_ease = facts.width - 2 * margin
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
        shapes = [self.shapes[index] for index in members(row)]
        if tight and not any(shape.yields and shape.rule is not Rule.SCALE for shape in shapes):
            return 0
        return (len(row.parts) - 1) * min(GUTTER_PX, max(shape.width for shape in shapes) / 4)

    def _fit(self, block: Block, room: float, ease: float) -> Block:
        if not isinstance(block, Run):
            self._fit_element(block, room, ease)
            return block
        if block.axis == Y:
            column = run(Y, [self._fit(part, room, ease) for part in block.parts])
            self._share_width(column, ease)
            return column
        least, wanted = np.array([self._widths(part) for part in block.parts]).T
        shapes = [self.shapes[index] for index in members(block)]
        reflows = any(shape.yields and shape.rule is not Rule.SCALE for shape in shapes)
        limit = (ease if reflows else room) - self._gaps(block, tight=True)
        if least.sum() > limit + BLEED_PX:
            return run(Y, [self._fit(line, room, ease) for line in self._wrap(block, least, limit)])
        free = (ease if reflows else room) - (self._gaps(block, tight=False) if reflows else 0)
        if wanted.sum() > free:
            shares = least + (wanted - least) * max(free - least.sum(), 0) / max((wanted - least).sum(), 1)
        else:
            shares = wanted
            flows = np.array([self._flows(part) for part in block.parts])
            if flows.any() and wanted.sum() > FILLS_ROW * free:
                shares = wanted + flows * (free - wanted.sum()) / flows.sum()
        if len({self._looks(part) for part in block.parts}) == 1 and reflows and least.max() <= shares.mean():
            shares = np.maximum(least, shares.mean()) if self._flows(block) else shares
        parts = zip(block.parts, shares.tolist(), (shares > wanted + 1).tolist(), strict=True)
        return run(
            X,
            [
                self._fit(self._widen(part, share) if wide else part, share + BLEED_PX, share)
                for part, share, wide in parts
            ],
        )

    def _looks(self, block: Block) -> tuple[int, ...]:
        return tuple(self.facts.look[list(members(block))].tolist())

    def _flows(self, block: Block) -> bool:
        """Whether it holds a paragraph."""
        return any(
            self._flows(self.blocks[index])
            if index in self.blocks and self.shapes[index].rule is Rule.WRAP
            else self.shapes[index].rule is Rule.FLOW and self.shapes[index].lines > 1
            for index in members(block)
        )

    def _widen(self, block: Block, width: float) -> Block:
        """Lets a column's paragraphs and wrappers take all of `width`."""
        for part in block.parts if isinstance(block, Run) and block.axis == Y else [block]:
            if not isinstance(part, Run) and self._flows(part):
                shape = self.shapes[part]
                self.shapes[part] = shape.at_width(
                    width if shape.rule is Rule.WRAP else min(width, WIDEST_COLUMN_EM * shape.font)
                )
                if part in self.blocks:
                    self._widen(self.blocks[part], width - 2 * _padding(width))
        return block

    def _share_width(self, column: Block, ease: float) -> None:
        assert isinstance(column, Run)
        leaves = [part for part in column.parts if not isinstance(part, Run) and part not in self.blocks]
        pictures = [self.shapes[i].width for i in leaves if self.shapes[i].element.label in ("image", "input")]
        for index in leaves:
            near = [w for w in pictures if abs(np.log(w / self.shapes[index].width)) < SAME_COLUMN and w <= ease]
            if near and self._flows(index):
                self.shapes[index] = self.shapes[index].at_width(max(near))

    def _wrap(self, row: Run, least: Floats, limit: float) -> list[Block]:
        """Shorter rows: a run of like items is shared out evenly, anything else parts where the look changes."""
        parts, count = row.parts, len(row.parts)
        looks = [self._looks(part) for part in parts]
        period = next((p for p in (1, 2) if count % p == 0 and count > p and looks[p:] == looks[:-p]), None)
        if period is None:
            widths = np.cumsum(least)[:-1] / least.sum()
            same = np.array([before == after for before, after in pairwise(looks)])
            cut = int(np.argmin(np.abs(widths - 0.5) + same)) + 1
            return [run(X, parts[:cut]), run(X, parts[cut:])]
        items = count // period
        most = int(np.clip(limit // (least.sum() / items), 1, items - 1))
        even = [each for each in range(most, most // 2, -1) if items % each == 0]
        each = period * (even[0] if even else 1 if most == 2 and items == 3 else -(-items // -(-items // most)))
        return [run(X, parts[start : start + each]) for start in range(0, count, each)]

    def _fit_element(self, index: int, room: float, ease: float) -> None:
        shape, page = self.shapes[index], self.facts.width
        is_band = room >= page and shape.width >= page - 2 * BLEED_PX and shape.element.label not in ("text", "button")
        if shape.spans and room >= page:
            width = page
        elif is_band or (shape.rule in (Rule.SCALE, Rule.WRAP) and shape.paragraph is None):
            width = min(shape.width, room)
        elif shape.width > room or shape.yields:
            width = min(shape.width, ease)
        else:
            width = shape.width
        released = index in self.blocks and shape.rule is Rule.KEEP and abs(width - shape.width) > BLEED_PX
        if abs(width - shape.width) > 1e-6:
            shape = shape.at_width(width)
        if released and shape is not self.shapes[index]:
            shape = replace(shape, rule=Rule.WRAP, spans=shape.spans or is_band)
        self.shapes[index] = shape
        if index in self.blocks:
            bleeds = shape.width >= page - 2 * BLEED_PX or (shape.rule is Rule.WRAP and shape.width > self._page_ease)
            inner = room if shape.rule is Rule.SCALE or (shape.rule is Rule.WRAP and not released) else shape.width
            easy = min(ease, shape.width if inner == shape.width or self._flows(index) else ease)
            easy = max(easy, min(ease, self._widths(index)[0]))
            self.blocks[index] = self._fit(
                self.blocks[index], inner, self._page_ease if bleeds else easy - 2 * _padding(easy)
            )


def _padding(width: float) -> float:
    return min(PADDING_PX, SMALL_PADDING * width)
