"""Shaping: from one unbreakable piece of text to positioned glyphs."""

import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from pagesight.text.faces import Typeface, fallback_faces

# Advances of characters that no font here has. Every CJK font gives its characters one em.
WIDE_EM = 1.0
EMOJI_EM = 1.25
OTHER_EM = 0.6
EMOJI = range(0x1F000, 0x1FB00)
SKIN_TONES = range(0x1F3FB, 0x1F400)
ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf", "Cc")
CACHED_WORD_LENGTH = 32  # caching longer pieces, or any in a caller's font, would let a few requests fill memory


class Glyph(NamedTuple):
    """A glyph's origin and advance in em, y upwards. Without a face it is a stand-in mark."""

    face: Typeface | None
    number: int
    x: float
    y: float
    advance: float


class Word(NamedTuple):
    """Glyphs from left to right, and their total advance in em."""

    glyphs: tuple[Glyph, ...]
    advance: float


def shape_word(text: str, face: Typeface, tracking: float = 0.0) -> Word:
    """Shape text that has no line break, taking missing characters from the fallback fonts."""
    return (_shape_cached if face.bundled and len(text) <= CACHED_WORD_LENGTH else _shape)(text, face, tracking)


def direction(text: str) -> str | None:
    """`rtl` or `ltr`, by the first strong character; None if there is none."""
    for character in text:
        kind = unicodedata.bidirectional(character)
        if kind in ("L", "R", "AL"):
            return "ltr" if kind == "L" else "rtl"
    return None


def _shape(text: str, face: Typeface, tracking: float) -> Word:
    runs = _runs(text, face)
    if direction(text) == "rtl":
        runs.reverse()
    glyphs, pen = [], 0.0
    for run_face, run in runs:
        for glyph in _shape_run(run, run_face) if run_face else _stand_ins(run):
            glyphs.append(glyph._replace(x=pen + glyph.x))
            pen += max(glyph.advance + tracking, 0.0) if glyph.advance else 0.0
    return Word(tuple(glyphs), pen)


_shape_cached = lru_cache(maxsize=3072)(_shape)


def _runs(text: str, face: Typeface) -> list[tuple[Typeface | None, str]]:
    """Stretches of text that one font covers. Marks and joiners stay with their base."""
    faces: list[Typeface | None] = []
    for character in text:
        if faces and unicodedata.category(character) in ZERO_WIDTH_CATEGORIES:
            faces.append(faces[-1])
        elif face.font.get_nominal_glyph(ord(character)):
            faces.append(face)
        else:
            covering = (f for f in fallback_faces() if f.font.get_nominal_glyph(ord(character)))
            faces.append(next(covering, None))
    runs = groupby(zip(faces, text, strict=True), key=lambda pair: pair[0])
    return [(run_face, "".join(character for _, character in run)) for run_face, run in runs]


def _shape_run(text: str, face: Typeface) -> list[Glyph]:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    hb.shape(face.font, buffer)
    em = face.units_per_em
    return [
        Glyph(face, info.codepoint, at.x_offset / em, at.y_offset / em, at.x_advance / em)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        if info.codepoint  # glyph 0 is the box for a mark or control that the font lacks
    ]


def _stand_ins(text: str) -> list[Glyph]:
    glyphs = []
    for before, character in zip(" " + text, text, strict=False):
        code = ord(character)
        joined = code in SKIN_TONES or (before == "\N{ZERO WIDTH JOINER}" and code in EMOJI)
        if joined or unicodedata.category(character) in ZERO_WIDTH_CATEGORIES:
            continue
        wide = unicodedata.east_asian_width(character) in "WF"
        advance = EMOJI_EM if code in EMOJI else WIDE_EM if wide else OTHER_EM
        glyphs.append(Glyph(None, code, 0.0, 0.0, advance))
    return glyphs
