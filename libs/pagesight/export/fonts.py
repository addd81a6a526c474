"""Embedding the fonts that text was measured with, so that a file wraps the same on every machine."""

from collections.abc import Iterable

import uharfbuzz as hb

from pagesight.design import Element
from pagesight.export.markup import css_string
from pagesight.render.assets import to_data_uri
from pagesight.text import Typeface
from pagesight.text.faces import BOLD_FROM, family_names
from pagesight.text.fit import TextBlock
from pagesight.text.words import shape_word

ASCII = range(0x20, 0x7F)  # always kept, so that the wording can be edited afterwards
LICENCE_NAME_IDS = (0, 13, 14)
GENERIC = {"Tinos": "serif", "Cousine": "monospace"}
SYSTEM_PREFIXES = ("ui-", "system-ui", "-apple-system", "blinkmacsystemfont")
KEYWORDS = ("serif", "sans-serif", "monospace", "cursive", "fantasy")


def font_stack(element: Element, block: TextBlock) -> str:
    """The caller's named families, for machines that have them; then the embedded fonts; then a generic one."""
    face = block.paragraph.face
    named = family_names(element.style.font_family if element.style else None)
    if not face.bundled:
        named = named[: named.index(face.name)]
    named = [
        name
        for name in named
        if name != face.name and name.lower() not in KEYWORDS and not name.lower().startswith(SYSTEM_PREFIXES)
    ]
    stack = dict.fromkeys([*named, *(used.name for used in _faces(block))])
    return ", ".join([*map(css_string, stack), GENERIC.get(face.name, "sans-serif")])


def font_faces(blocks: Iterable[TextBlock]) -> list[str]:
    """One `@font-face` rule for each font file in use, cut down to the characters needed."""
    needed: dict[tuple[str, str], tuple[Typeface, set[int]]] = {}
    for block in blocks:
        characters = {ord(c) for row in block.paragraph.rows for piece in row for c in piece.text}
        for face in _faces(block):
            needed.setdefault((face.name, _weights(face)), (face, set(ASCII)))[1].update(characters)
    return [
        f"@font-face {{ font-family: {css_string(family)}; font-weight: {weights}; "
        f"src: url({to_data_uri(_subset(face, characters), 'font/ttf')}); }}"
        for (family, weights), (face, characters) in needed.items()
    ]


def _faces(block: TextBlock) -> list[Typeface]:
    """The text's own font, then each fallback that it draws on."""
    face, words = block.paragraph.face, (piece.text for row in block.paragraph.rows for piece in row)
    fallbacks = (glyph.face for word in words if not word.isascii() for glyph in shape_word(word, face).glyphs)
    return [used for used in dict.fromkeys([face, *fallbacks]) if used]


def _weights(face: Typeface) -> str:
    """The weights that this file serves. Claiming them all stops browsers from faking a bold that was not measured."""
    if face.bundled and face.name in ("Arimo", *GENERIC):
        bold = face.font.get_style_value(hb.StyleTag.WEIGHT) >= BOLD_FROM
        return f"{BOLD_FROM} 1000" if bold else f"1 {BOLD_FROM - 1}"
    return "1 1000"


def _subset(face: Typeface, characters: set[int]) -> bytes:
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(characters)
    wanted.name_id_set.update(set(LICENCE_NAME_IDS))
    try:
        return bytes(hb.subset(face.font.face, wanted).blob.data)
    except RuntimeError:  # a caller's font that HarfBuzz can read but not cut
        return bytes(face.font.face.blob.data)
