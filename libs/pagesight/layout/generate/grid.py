"""Wishes that reach across runs: a balanced page, cells under cells, and gutters that suit their columns."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.generate.features import BLEED_PX, FINISH, MIDDLE, START
from pagesight.layout.generate.fit import CARD_PX, GUTTER_PX
from pagesight.layout.generate.program import Program, gap, inset, line
from pagesight.layout.generate.spacing import COMFORT, EVEN
from pagesight.layout.generate.structure import CANVAS_NODE, COLUMN, MARGINS_NODE, ROW, Structure, X, Y
from pagesight.layout.problem import IMAGE, TEXT

MAIN_BLOCK = 0.55  # of the page's width; the widest block sets the margins if it is wider than this
WIDGET = 0.05  # of the page's width; an arrow or badge this small does not push the main block off centre
SAME_WIDTH, LIKE_WIDTH = 1.06, 1.25  # of tiles; more is allowed where their contents are alike
TILE_GUTTER = 0.12  # of a tile's width, at the most
WIDEST_GUTTER_PX = 140
TALL_PX = 80
HEADROOM_PX = 24
# Prices for each pixel.
FIRM, LOOSE, SLIGHT = 1.0, 0.5, 0.3
IN_TABLE, BLEEDING = 4.0, 3.0


@dataclass(frozen=True, eq=False)
class Grid:
    program: Program
    structure: Structure
    extents: Floats
    """(T, 2) about how large each node will be."""
    bands: Bools
    lines: Floats
    """(T, T, 2, 3) the prior's log-odds of shared lines."""

    def wish(self) -> None:
        self._balance()
        for _, axis, parts in self.structure.runs:
            if axis == X:
                self._gutters(parts)
            else:
                self._tables(parts)

    def _stacks(self) -> dict[int, list[int]]:
        """For the page and each of its bands, the rows and elements that are stacked on it."""
        structure = self.structure
        contents = {frame: parts[0] for frame, parts in structure.parts.items() if self.bands[frame]}
        return {f: structure.parts[node] if structure.kind[node] == COLUMN else [node] for f, node in contents.items()}

    def _balance(self) -> None:
        """The widest block and rows of columns are centred, and everything keeps within the margins."""
        program, shares, blocks = self.program, self.extents[:, X] / self.structure.facts.width, list[int]()
        for frame, stack in self._stacks().items():
            inset_blocks = [node for node in stack if not self.bands[node] and not self._bleed(node)]
            if stack[0] in inset_blocks and self.extents[stack[0], Y] > TALL_PX:
                program.at_least(inset(stack[0], frame, Y), HEADROOM_PX, COMFORT)  # the prior saw cut screens
            blocks += map(self._main_part, inset_blocks)
        widest = max(blocks, key=shares.__getitem__, default=None)
        for block in blocks:
            for side in (X, X + 2):
                program.at_least(inset(block, MARGINS_NODE, side), 0, SLIGHT)
            if block == widest and shares[block] > MAIN_BLOCK:
                program.equal(line(block, X, MIDDLE), line(CANVAS_NODE, X, MIDDLE), EVEN)
                program.equal(line(block, X, START), line(MARGINS_NODE, X, START), LOOSE)
            elif (parts := self._row(block)) and self._large[parts].all():
                program.equal(line(block, X, MIDDLE), line(CANVAS_NODE, X, MIDDLE), FIRM)

    def _main_part(self, block: int) -> int:
        """The block, or the one part of it that has only widgets beside it, which is then centred."""
        parts = self._row(block)
        shares = self.extents[parts, X] / self.structure.facts.width
        if not (parts and shares.max() > 0.5 > WIDGET > np.sort(shares)[-2]):
            return block
        main = parts[int(shares.argmax())]
        self.program.equal(line(main, X, MIDDLE), line(CANVAS_NODE, X, MIDDLE), 2 * EVEN)
        return main

    def _bleed(self, block: int) -> bool:
        """A picture that was cut to its exact share of the page's width meets the edge. Says whether one does."""
        if not (parts := self._row(block)):
            return False
        ends = np.array([parts[0], parts[-1]])
        spare = self.structure.facts.width / len(parts) - self.extents[ends, X]
        cut = (np.abs(spare) <= BLEED_PX) & (self.structure.kind[ends] == IMAGE)
        for side, part, flush, room in zip((X, X + 2), ends.tolist(), cut, spare.tolist(), strict=True):
            if flush:
                self.program.wish(inset(part, CANVAS_NODE, side), 0, 0, BLEEDING)
            elif cut.any():
                self.program.at_least(inset(part, CANVAS_NODE, side), round(min(room / 2, WIDEST_GUTTER_PX)), FIRM)
        return bool(cut.any())

    def _gutters(self, parts: list[int]) -> None:
        """Tiles stand evenly and close together; a column of words stands clear of its neighbour, but not far off."""
        program, structure = self.program, self.structure
        gaps = [gap(before, after, X) for before, after in pairwise(parts)]
        worded = [
            structure.kind[part] in (TEXT, COLUMN) and TEXT in structure.kind[part : structure.end[part]]
            for part in parts
        ]
        if self._are_tiles(parts) and self._large[parts].all():
            for first, second in pairwise(gaps):
                program.equal(first, second, FIRM)
            widest = round(max(TILE_GUTTER * self.extents[parts, X].min(), 2 * GUTTER_PX))
            for total in gaps if not any(worded) else ():
                program.wish(total, widest, 0, FIRM)
        for rank, total in enumerate(gaps):
            if any(worded[rank : rank + 2]) and self._large[parts[rank : rank + 2]].all():
                program.at_least(total, GUTTER_PX, 2 * FIRM)
                program.wish(total, WIDEST_GUTTER_PX, 0, FIRM)

    def _tables(self, column: list[int]) -> None:
        """Rows that go with a row of tiles, such as captions below or icons above, keep to its columns."""
        rows, rank = [self._row(node) for node in column], 0
        while rank < len(rows):
            head, below = rows[rank], rank + 1
            if self._are_tiles(head):
                if rank and len(head) > 2 and len(rows[rank - 1]) == len(head):
                    self._tabulate(head, rows[rank - 1])
                # Only a table that is already under way takes several parts to a cell, such as each card's icons.
                while below < len(rows) and (len(rows[below]) == len(head) or below > rank + 1):
                    if not self._tabulate(head, rows[below]):
                        break
                    below += 1
            rank = below

    def _tabulate(self, head: list[int], row: list[int]) -> bool:
        """Share `row` out over the columns of `head`. Says whether it suits them."""
        if not row or len(row) % len(head):
            return False
        cells, kind, widths = np.reshape(row, (len(head), -1)), self.structure.kind, self.extents[:, X]
        if (kind[cells] != kind[cells[0]]).any() or widths[cells].sum(1).max() > SAME_WIDTH * widths[head].max():
            return False
        odds = self.lines[np.minimum(head, cells[:, 0]), np.maximum(head, cells[:, 0]), X].sum(0)
        which = START if len(row) == len(head) and odds[START] > odds[MIDDLE] else MIDDLE
        for tile, cell in zip(head, cells.tolist(), strict=True):
            start, finish = line(cell[0], X, START), line(cell[-1], X, FINISH)
            own = start if which == START else [(edge, weight / 2) for edge, weight in start + finish]
            self.program.equal(own, line(tile, X, which), IN_TABLE)
        return True

    def _row(self, node: int) -> list[int]:
        return self.structure.parts[node] if self.structure.kind[node] == ROW else []

    def _are_tiles(self, parts: list[int]) -> bool:
        widths, leeway = self.extents[parts, X], LIKE_WIDTH if len(set(self.structure.look[parts])) == 1 else SAME_WIDTH
        return bool(parts and widths.min() > CARD_PX and widths.max() < leeway * widths.min())

    @cached_property
    def _large(self) -> Bools:
        return np.asarray((self.extents > (CARD_PX, TALL_PX)).all(1))
