"""Drawing fitted text as a coverage mask, with HarfBuzz alone, so that every machine gives the same pixels."""

from collections.abc import Iterator
from itertools import groupby

import uharfbuzz as hb
from PIL import Image, ImageDraw

from pagesight.text.fit import TextBlock
from pagesight.text.paragraph import Line, Piece
from pagesight.text.words import Glyph, direction, shape_word

ITALIC_SLANT = 0.2  # about 11 degrees; no italic files are bundled
STAND_IN_COVERAGE = 110  # a CJK character inks a little under half of its square
GLYPH_REACH_EM = 2.0  # no glyph's outline lies further than this from its origin

Window = tuple[int, int, int, int]
"""Left, top, right and bottom, in output pixels from the top left of the element's box."""


def text_mask(block: TextBlock, window: Window, scale: float, italic: bool = False) -> Image.Image:
    """The part of `block` inside `window`, as an `L` image."""
    left, top, right, bottom = window
    size, em = (right - left, bottom - top), block.font_size * scale
    reach = GLYPH_REACH_EM * em
    outlines, stand_ins = hb.RasterDraw(), []
    outlines.extents = hb.RasterExtents(0, 0, *size, size[0])
    for line, start, baseline in block.placed():
        y = baseline * scale - top
        if not -reach < y < size[1] + reach:
            continue
        for glyph, pen in _glyphs(block, line):
            x = start * scale + pen * em - left
            if not -reach < x < size[0] + reach:
                continue
            if glyph.face is None:
                stand_ins.append((x + 0.1 * em, y - 0.76 * em, x + (glyph.advance - 0.1) * em, y + 0.04 * em))
                continue
            unit = em / glyph.face.units_per_em
            # HarfBuzz stores rows from the bottom up, so a flipped glyph comes out upright.
            outlines.transform = (unit, 0, unit * ITALIC_SLANT * italic, -unit, x, y - glyph.y * em)
            outlines.draw_glyph(glyph.face.font, glyph.number)
    drawn = outlines.render()
    mask = Image.frombytes("L", size, drawn.buffer, "raw", "L", drawn.extents.stride)
    for square in stand_ins:
        ImageDraw.Draw(mask).rectangle(square, fill=STAND_IN_COVERAGE)
    return mask


def _glyphs(block: TextBlock, line: Line) -> Iterator[tuple[Glyph, float]]:
    """Each glyph with its distance from the line's left edge, in em."""
    paragraph, pen = block.paragraph, 0.0
    for piece, space in _left_to_right(line.pieces, paragraph.right_to_left):
        for glyph in shape_word(piece.text, paragraph.face, paragraph.tracking).glyphs:
            yield glyph, pen + glyph.x
        pen += piece.advance + space


def _left_to_right(pieces: tuple[Piece, ...], right_to_left: bool) -> list[tuple[Piece, float]]:
    """Pieces in display order, each with the space on its right. Mixed directions are resolved word by word."""
    base = "rtl" if right_to_left else "ltr"
    runs = [
        list(run)[:: -1 if way == "rtl" else 1]
        for way, run in groupby(range(len(pieces)), key=lambda index: direction(pieces[index].text) or base)
    ]
    order = [index for run in runs[:: -1 if right_to_left else 1] for index in run]
    neighbours = zip(order, order[1:] + order[-1:], strict=True)
    return [(pieces[index], pieces[min(index, following)].space) for index, following in neighbours]
