"""Line breaking, as a browser does it with `white-space: pre-line; overflow-wrap: anywhere`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pagesight.text.faces import REGULAR, Fonts, Typeface, typeface
from pagesight.text.words import direction, shape_word

LONGEST_WHOLE_WORD_EM = 16.0  # about 30 letters; an address longer than that may be cut anywhere
FIT_TOLERANCE_PX = 0.01  # so that text wraps to one line at exactly its own width
CACHED_TEXT_LENGTH = 500
# Line height falls from body copy to display type, as in the common type scales.
BODY_PX, BODY_LINE_HEIGHT = 16.0, 1.5
DISPLAY_PX, DISPLAY_LINE_HEIGHT = 40.0, 1.15

# Scripts written without spaces (Thai, Lao, Burmese, Khmer, CJK) and emoji break between letters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_UNSPACED += "\U0001f000-\U0001faff\U00020000-\U0003ffff"
# What may not start a line: closing punctuation, Thai marks, and the parts of a joined emoji.
_CLINGING = ".,!?:;)\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1a\uff1f\ufe0f"
_CLINGING += "\u0e31\u0e33-\u0e3a\u0e47-\u0e4e\U0001f3fb-\U0001f3ff"
_DASHES = "\\-\u2013\u2014\u200b"
_LETTERS = f"[^ {_DASHES}{_UNSPACED}]"
_PIECE = re.compile(f"([{_UNSPACED}](?:[{_CLINGING}]|\u200d[^ ])*|-?{_LETTERS}+[{_DASHES}]*|[{_DASHES}]+)( ?)")
_BLANKS = re.compile("[ \t\f\v]+")


class Piece(NamedTuple):
    """Text between two chances to break: its advance and that of the space after it, in em."""

    text: str
    advance: float
    space: float


class Line(NamedTuple):
    """One wrapped line and its width in pixels."""

    pieces: tuple[Piece, ...]
    width: float

    @property
    def text(self) -> str:
        """The line's wording."""
        return "".join(piece.text + (" " if piece.space else "") for piece in self.pieces).strip(" ")


@dataclass(frozen=True, eq=False)
class Paragraph:
    """Shaped text. Advances are in em, so one shaping serves every font size."""

    face: Typeface
    tracking: float  # em added after each glyph
    rows: tuple[tuple[Piece, ...], ...]  # one for each line that the text itself ends
    widest_row: float
    widest_piece: float
    right_to_left: bool

    def width(self, font_size: float) -> float:
        """Pixels needed to avoid wrapping."""
        return self.widest_row * font_size

    def min_width(self, font_size: float) -> float:
        """Pixels needed to avoid cutting a word."""
        return min(self.widest_piece, LONGEST_WHOLE_WORD_EM) * font_size

    def height(self, width: float, font_size: float, spacing: float | None = None) -> float:
        """Pixels of height once wrapped; `spacing` is the line height as a multiple of the size."""
        return len(self.wrap(width, font_size)) * font_size * (spacing or line_height(font_size))

    def wrap(self, width: float, font_size: float) -> list[Line]:
        """Greedy line breaks for a column of `width` pixels. There is always at least one line."""
        room = (width + FIT_TOLERANCE_PX) / font_size
        lines = []
        for row in self.rows:
            pieces = row if self.widest_piece <= room else tuple(self._cut(row, room))
            start, pen, end = 0, 0.0, 0.0
            for index, (_, advance, space) in enumerate(pieces):
                if pen + advance > room and index > start:
                    lines.append(Line(pieces[start:index], end * font_size))
                    start, pen = index, 0.0
                end = pen + advance
                pen = end + space
            lines.append(Line(pieces[start:], end * font_size))
        return lines

    def _cut(self, row: tuple[Piece, ...], room: float) -> Iterator[Piece]:
        """The row, with each word wider than `room` em cut into parts that fit."""
        for piece in row:
            if piece.advance <= room:
                yield piece
                continue
            start, used = 0, 0.0
            advances = {letter: shape_word(letter, self.face, self.tracking).advance for letter in set(piece.text)}
            for index, advance in enumerate(map(advances.__getitem__, piece.text)):
                if advance and used and used + advance > room:
                    yield Piece(piece.text[start:index], used, 0.0)
                    start, used = index, 0.0
                used += advance
            yield Piece(piece.text[start:], used, piece.space)


def line_height(font_size: float) -> float:
    """The default line height, as a multiple of the font size."""
    share = min(max((font_size - BODY_PX) / (DISPLAY_PX - BODY_PX), 0.0), 1.0)
    return BODY_LINE_HEIGHT + share * (DISPLAY_LINE_HEIGHT - BODY_LINE_HEIGHT)


def shape(
    text: str, family: str | None = None, weight: int = REGULAR, fonts: Fonts | None = None, tracking: float = 0.0
) -> Paragraph:
    """Shape `text` in a CSS font family and weight, with `tracking` em of letter spacing."""
    face = typeface(family, weight, fonts)
    return (_shape_cached if face.bundled and len(text) <= CACHED_TEXT_LENGTH else _shape)(text, face, tracking)


def _shape(text: str, face: Typeface, tracking: float) -> Paragraph:
    space = shape_word(" ", face, tracking).advance
    rows = tuple(
        tuple(
            Piece(word, shape_word(word, face, tracking).advance, space if blank else 0.0)
            for word, blank in _PIECE.findall(_BLANKS.sub(" ", row).strip(" "))
        )
        for row in text.strip().splitlines() or [""]
    )
    return Paragraph(
        face,
        tracking,
        rows,
        widest_row=max(sum(piece.advance + piece.space for piece in row) for row in rows),
        widest_piece=max((piece.advance for row in rows for piece in row), default=0.0),
        right_to_left=direction(text) == "rtl",
    )


_shape_cached = lru_cache(maxsize=1024)(_shape)
