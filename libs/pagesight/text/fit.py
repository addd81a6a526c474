"""Setting an element's text inside its box.

The box is the truth. It may have been measured with a font that we lack, so text that would spill out is set
smaller, and cut at the last line only when it would otherwise become unreadable.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pagesight.design import Box, Element
from pagesight.text.element import DEFAULT_FONT_PX, PLAIN, shape_element
from pagesight.text.faces import Fonts
from pagesight.text.paragraph import Line, Paragraph, line_height

SHRINK_STEP = 0.96
SMALLEST_PX = 7.0
TIGHTEST_SPACING = 1.1  # closer lines touch
LOOSEST_SPACING = 2.0
SINGLE_LINE_SPACING = 0.7  # a lone line needs room for its capitals only
KEEP_LINES_DOWN_TO = 0.82  # of the font size; common web fonts differ in width by about this much
LARGEST_GUESS_PX = 56.0
TEXT_AREA_FROM_PX = 80.0
LABEL_SHARE = 0.38  # a button's font size over its height
CONTROL_INSET_PX = {"button": 4.0, "input": 12.0}

Alignment = Literal["left", "center", "right"]


@dataclass(frozen=True)
class TextBlock:
    """Lines placed relative to the top left of the element's box, in pixels."""

    paragraph: Paragraph
    font_size: float
    lines: list[Line]
    pitch: float  # from one baseline to the next
    top: float
    inset: float  # kept free on the left and right
    column: float
    align: Alignment
    cut: bool  # whether lines were dropped

    def placed(self) -> Iterator[tuple[Line, float, float]]:
        """Each line with its left edge and baseline."""
        face = self.paragraph.face
        # Browsers round the ascent, the descent and the baseline to whole pixels, which also keeps stems crisp.
        ascent, descent = round(face.ascent * self.font_size), round(face.descent * self.font_size)
        baseline = self.top + (self.pitch - ascent - descent) // 2 + ascent
        share = {"left": 0.0, "center": 0.5, "right": 1.0}[self.align]
        for index, line in enumerate(self.lines):
            yield line, self.inset + share * (self.column - line.width), round(baseline + index * self.pitch)


def fit_text(element: Element, box: Box, fonts: Fonts | None = None, centred: bool = False) -> TextBlock:
    """`centred` is the alignment to use when the element's style gives none."""
    style, paragraph = element.style or PLAIN, shape_element(element, fonts)
    inset = min(CONTROL_INSET_PX.get(element.label, 0.0), box.width / 10)
    column = box.width - 2 * inset
    size, lines = _shrink_to_fit(element, paragraph, column, box.height)
    shown = lines[: _lines_held(box.height, size, element)]

    spacing = style.line_height or (LOOSEST_SPACING if len(shown) == element.lines else line_height(size))
    pitch = min(spacing * size, box.height / len(shown))
    slack = box.height - pitch * len(shown)
    hangs = element.label == "text" and slack > pitch  # a paragraph starts at the top of a roomy box
    text_area = element.label == "input" and box.height > TEXT_AREA_FROM_PX
    natural: Alignment = "center" if centred else "right" if paragraph.right_to_left else "left"
    top = 0.0 if hangs else min(inset, slack) if text_area else slack / 2
    return TextBlock(paragraph, size, shown, pitch, top, inset, column, style.text_align or natural, shown != lines)


def _lines_held(height: float, size: float, element: Element) -> int:
    spacing = min(TIGHTEST_SPACING, (element.style or PLAIN).line_height or TIGHTEST_SPACING)
    return max(1, int(height / (size * spacing) + 0.2))


def _shrink_to_fit(element: Element, paragraph: Paragraph, column: float, height: float) -> tuple[float, list[Line]]:
    wanted = min(element.font_size or _guess_size(element, height), height / SINGLE_LINE_SPACING)
    floor = min(wanted, SMALLEST_PX)
    size = max(floor, min(wanted, column / max(paragraph.min_width(1), 0.01)))
    # A button's label stays on one line, and text keeps its line count, if a little shrinking achieves that.
    kept = element.lines or (1 if element.label in CONTROL_INSET_PX else None)
    if kept and len(paragraph.wrap(column, wanted * KEEP_LINES_DOWN_TO)) > kept:
        kept = None
    if kept == 1 and len(paragraph.rows) == 1:
        size = max(floor, min(size, column / max(paragraph.widest_row, 0.01)))
    while True:
        lines = paragraph.wrap(column, size)
        held = _lines_held(height, size, element)
        if len(lines) <= min(held, kept or held) or size <= floor:
            return size, lines
        size = max(floor, size * SHRINK_STEP * min(1.0, (2 * held / len(lines)) ** 0.5))


def _guess_size(element: Element, height: float) -> float:
    if element.label == "text":
        return min(height / (element.lines or 1) / 1.3, LARGEST_GUESS_PX)
    return min(height * LABEL_SHARE, 1.25 * DEFAULT_FONT_PX)
