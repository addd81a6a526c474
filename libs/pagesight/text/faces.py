"""Which font stands for a CSS font family: a caller's own, or the nearest bundled one."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz as hb

from pagesight.errors import InvalidInput

Fonts = Mapping[str, bytes]
"""Callers' font files (TTF, OTF, WOFF or WOFF2) by the family name that elements use."""

FONT_FOLDER = Path(__file__).parent / "fonts"
DEFAULT_FAMILY = "Inter"
REGULAR = 400
BOLD_FROM = 600  # CSS picks a family's bold file from this weight up
WOFF_SIGNATURES = (b"wOFF", b"wOF2")
MAX_UNPACKED_FONT_BYTES = 64 * 2**20  # above the largest CJK fonts

# Arimo, Tinos and Cousine have the advance widths of Arial, Times New Roman and Courier New.
_STANDS_FOR = {
    "Inter": ("inter", "system-ui", "ui-sans-serif", "-apple-system", "verdana", "open sans",
              "montserrat", "poppins", "noto sans", "dejavu sans"),
    "Arimo": ("arimo", "arial", "helvetica", "helvetica neue", "liberation sans", "sans-serif"),
    "Tinos": ("tinos", "times", "times new roman", "georgia", "serif", "ui-serif"),
    "Cousine": ("cousine", "courier", "courier new", "monospace", "ui-monospace"),
}  # fmt: skip
_BUNDLED_FOR = {name: family for family, names in _STANDS_FOR.items() for name in names}


@dataclass(frozen=True, eq=False)
class Typeface:
    """One font at one weight. Instances are cached, so they compare by identity."""

    name: str
    font: hb.Font
    units_per_em: int
    ascent: float  # em above the baseline
    descent: float  # em below it
    bundled: bool


def typeface(family: str | None = None, weight: int = REGULAR, fonts: Fonts | None = None) -> Typeface:
    """The first font of a CSS family list that is known here; Inter if none is."""
    for name in family_names(family):
        if fonts and name in fonts:
            return _callers_face(name, fonts[name], weight)
        if name.lower() in _BUNDLED_FOR:
            return _bundled_face(_BUNDLED_FOR[name.lower()], weight)
    return _bundled_face(DEFAULT_FAMILY, weight)


def family_names(family: str | None) -> list[str]:
    """The names in a CSS family list, without quotes."""
    names = (part.strip(" \"'") for part in (family or "").split(","))
    return [name for name in names if name]


@cache
def fallback_faces() -> tuple[Typeface, ...]:
    """Fonts tried, in order, for a character that the chosen one lacks."""
    scripts = sorted(FONT_FOLDER.glob("Noto*.ttf"))
    return typeface(), *(_load(path.stem, _open(path), REGULAR, bundled=True) for path in scripts)


@lru_cache(maxsize=4)
def read_font(data: bytes) -> hb.Face:
    """Open a caller's font file, or raise `InvalidInput` if it is not one."""
    face = hb.Face(_unpack_woff(data) if data.startswith(WOFF_SIGNATURES) else data)
    if not face.glyph_count or not len(face.unicodes):
        raise _unreadable()
    return face


def _unpack_woff(data: bytes) -> bytes:
    from fontTools.ttLib import TTFont  # slow to import, and only web fonts need it

    if int.from_bytes(data[16:20]) > MAX_UNPACKED_FONT_BYTES:  # the header's totalSfntSize
        raise _unreadable()
    unpacked = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(unpacked)
    except Exception as error:  # fontTools reports damage with many exception types
        raise _unreadable() from error
    return unpacked.getvalue()


def _unreadable() -> InvalidInput:
    return InvalidInput("The font cannot be read.", code="unreadable_font", fix="Send a TTF, OTF, WOFF or WOFF2 file.")


@lru_cache(maxsize=8)
def _callers_face(name: str, data: bytes, weight: int) -> Typeface:
    return _load(name, read_font(data), weight, bundled=False)


@lru_cache(maxsize=64)
def _bundled_face(family: str, weight: int) -> Typeface:
    cut = "" if family == DEFAULT_FAMILY else "-Bold" if weight >= BOLD_FROM else "-Regular"
    return _load(family, _open(FONT_FOLDER / f"{family}{cut}.ttf"), weight, bundled=True)


@cache
def _open(path: Path) -> hb.Face:
    return hb.Face(path.read_bytes())


def _load(name: str, face: hb.Face, weight: int, *, bundled: bool) -> Typeface:
    font = hb.Font(face)
    font.set_variations({"wght": weight})  # ignored by fonts without that axis
    extents, em = font.get_font_extents("ltr"), face.upem
    return Typeface(name, font, em, extents.ascender / em, -extents.descender / em, bundled)
