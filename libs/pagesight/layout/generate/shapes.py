"""How large each element wants to be, and how it gives way."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import Box, Element
from pagesight.layout.generate.facts import FONT_BY_IMPORTANCE_PX, Facts
from pagesight.layout.generate.features import BLEED_PX
from pagesight.layout.problem import CONTAINER, Problem
from pagesight.text import Fonts, Paragraph, shape_element
from pagesight.text.element import DEFAULT_FONT_PX
from pagesight.text.fit import fit_text

LEGIBLE_PX = 12.0  # text is never made smaller than this; text that came smaller stays as it is
FAINTEST_PX = 8.0  # a line's height where only its ratio is known
SMALLEST_SCALE = 0.3
FONT_BY_HEADING_PX = {1: 44.0, 2: 32.0, 3: 24.0, 4: 20.0, 5: 18.0, 6: 16.0}
CONTROL_PADDING_EM = (1.5, 0.75)  # each side of a button's or input's label, across and down
INPUT_WIDTH_EM = 16
NARROWEST_COLUMN_EM = 12
WIDEST_COLUMN_EM = 44
SHORT_LINE_EM = 16  # a label this short stays on one line if it can
HEADING_LINE_EM = 8  # large type shrinks until a line holds this much
NARROWEST_PICTURE = 0.65  # of its width, before its row rather wraps
ICON_PX = 96  # anything narrower is not worth shrinking to save a row
OUTGROWN = 0.8  # of its font size; text that fits only when set smaller than this is not merely in another font
OTHER_WIDTH = 0.02  # a finished page this much wider or narrower than the canvas is being retargeted


class Rule(Enum):
    KEEP = auto()
    """Its size is settled; it shrinks only if nothing else fits."""
    SCALE = auto()
    """Its ratio is kept and its scale is free."""
    FLOW = auto()
    """Text that takes the width of its column."""
    WRAP = auto()
    """A parent that is as large as its children need."""


@dataclass(frozen=True)
class Shape:
    element: Element
    rule: Rule
    width: float
    height: float
    font: float = math.nan
    paragraph: Paragraph | None = None
    """Its wording, if it has any and is a leaf."""
    yields: bool = False
    """Whether it narrows to keep a row whole, or a margin free."""
    spans: bool = False
    """Whether it must stay as wide as the canvas."""

    @property
    def narrowest(self) -> float:
        """The least width at which it still looks right."""
        if not self.yields:
            return self.width
        if self.paragraph is None:
            return min(self.width, max(NARROWEST_PICTURE * self.width, ICON_PX))
        if self.element.label != "text" or self.paragraph.width(1) <= SHORT_LINE_EM:
            return min(self.width, self.paragraph.width(self.font) + 2 * self.font)
        return min(self.width, max(self.paragraph.min_width(self.font), NARROWEST_COLUMN_EM * self.font))

    @property
    def least_scale(self) -> float:
        if self.element.size_locked or self.element.group is not None:
            return 1
        if self.paragraph is not None or (self.element.label == "text" and self.font > 0):
            return min(1, LEGIBLE_PX / self.font)
        if self.element.label == "text":
            return min(1, FAINTEST_PX * (self.element.lines or 1) / self.height)
        return min(1, max(SMALLEST_SCALE, 1 / min(self.width, self.height)))

    @property
    def lines(self) -> int:
        return len(self.paragraph.wrap(self.width, self.font)) if self.paragraph else self.element.lines or 1

    def at_width(self, width: float) -> "Shape":
        """Text reflows, controls keep their height, and anything else keeps its ratio."""
        element, width = self.element, max(width, 1)
        if element.size_locked or element.group is not None:
            return self
        if self.rule is Rule.WRAP:
            return replace(self, width=width)
        if self.paragraph is not None and not element.aspect_ratio:
            return self._reflowed(self.paragraph, math.floor(max(width, min(self.font, LEGIBLE_PX))))
        if not element.aspect_ratio and (element.label == "input" or self.height <= BLEED_PX):
            return replace(self, width=math.floor(width))
        return replace(self, width=width, height=self.height * width / self.width)

    def _reflowed(self, paragraph: Paragraph, width: float) -> "Shape":
        is_text = self.element.label == "text"
        needed_em = max(paragraph.min_width(1), min(paragraph.width(1), HEADING_LINE_EM)) + (0 if is_text else 1)
        font = min(self.font, max(LEGIBLE_PX, math.floor(width / max(needed_em, 1))))
        spacing = self.element.style.line_height if self.element.style else None
        height = paragraph.height(width if is_text else max(width - font, 1), font, spacing)
        if is_text:
            width = min(width, math.ceil(paragraph.width(font)))
        else:
            height = max(self.height, height + font)
        return replace(self, width=max(width, 1), height=math.ceil(height), font=font)


def font_of(element: Element) -> float:
    """Its font size, given or to suit its box or rank; NaN if it has no words, or will be scaled."""
    if element.font_size or not element.text:
        return element.font_size or math.nan
    if size := element.natural_size:
        return round(fit_text(element, Box(x=0, y=0, width=size.width, height=size.height)).font_size, 1)
    if element.label != "text":
        return DEFAULT_FONT_PX
    if element.heading:
        return FONT_BY_HEADING_PX[element.heading]
    if element.importance is not None:
        return float(FONT_BY_IMPORTANCE_PX[element.importance])
    return DEFAULT_FONT_PX


def source_width(problem: Problem) -> float | None:
    """The width that a finished page was made for, if that is not its canvas's."""
    left, width = problem.boxes[:, 0], problem.boxes[:, 2]
    right, canvas = left + width, problem.canvas.width
    if np.isnan(left).any() or len(problem) < 2:
        return None
    if (right > canvas * (1 + OTHER_WIDTH)).mean() > 0.2 or width.max() > canvas * (1 + OTHER_WIDTH):
        return float(right.max())
    bands = (np.abs(left) <= BLEED_PX) & (right >= right.max() - BLEED_PX) & (problem.label == CONTAINER)
    return float(right.max()) if bands.any() and right.max() < canvas * (1 - OTHER_WIDTH) else None


def shapes_of(problem: Problem, facts: Facts, predicted: Floats, fonts: Fonts | None) -> list[Shape]:
    """`predicted` (N, 2) are the prior's sizes, for elements that came without one."""
    source = source_width(problem)
    for look in np.unique(facts.look[~np.isnan(facts.letters)]):  # like texts get like columns
        alike = facts.look == look
        predicted[alike, 0] = predicted[alike, 0].max()
    return [
        _shape(element, bool(leaf), size, float(font), source, fonts)
        for element, leaf, size, font in zip(problem.elements, problem.is_leaf, predicted, facts.font, strict=True)
    ]


def _shape(
    element: Element, leaf: bool, predicted: Floats, font: float, source: float | None, fonts: Fonts | None
) -> Shape:
    width, height = predicted.tolist()
    paragraph = None
    if element.text and font > 0 and (leaf or element.label == "text"):
        paragraph = shape_element(element.model_copy(update={"font_size": font}), fonts)
    if size := element.natural_size:
        moving = source is not None and not element.size_locked and element.group is None
        spans = moving and size.width >= (source or 0) - 2 * BLEED_PX and element.label != "text"
        wraps = moving and not leaf and paragraph is None and size.width > ICON_PX and not element.aspect_ratio
        shape = Shape(
            element, Rule.WRAP if wraps else Rule.KEEP, size.width, size.height, font, paragraph, moving, spans
        )
        return _grown_to_its_words(shape, fonts)
    if ratio := element.aspect_ratio:
        height = math.sqrt(height * width / ratio)
        if paragraph is not None:
            height = max(height, _height_for(paragraph, font, ratio))
        return Shape(element, Rule.SCALE, height * ratio, height, font, paragraph, yields=paragraph is None)
    if paragraph is None:
        return Shape(element, Rule.WRAP, width, height, font, yields=True)
    if element.label != "text":
        across, down = (2 * em * font for em in CONTROL_PADDING_EM)
        width = max(paragraph.width(font) + across, INPUT_WIDTH_EM * font * (element.label == "input"))
        return Shape(element, Rule.KEEP, math.ceil(width), round(1.25 * font + down), font, paragraph, yields=True)
    if element.lines:
        width = paragraph.width(font) / element.lines + paragraph.min_width(font) * (element.lines > 1)
    elif paragraph.width(1) <= SHORT_LINE_EM or paragraph.width(font) <= 1.25 * width:
        width = paragraph.width(font)
    width = min(max(width, NARROWEST_COLUMN_EM * font), WIDEST_COLUMN_EM * font)
    return Shape(element, Rule.FLOW, width, height, font, paragraph, yields=True).at_width(math.ceil(width))


def _grown_to_its_words(shape: Shape, fonts: Fonts | None) -> Shape:
    """A box that edited wording has outgrown gets taller. A stated size or ratio stands."""
    element = shape.element
    if shape.paragraph is None or element.box is None or element.size or element.aspect_ratio:
        return shape
    shown = fit_text(element.model_copy(update={"font_size": shape.font}), element.box, fonts)
    return shape.at_width(shape.width) if shown.cut or shown.font_size < OUTGROWN * shape.font else shape


def _height_for(paragraph: Paragraph, font: float, ratio: float) -> float:
    """The least height of a box of this ratio that holds the text."""
    height = max(font, math.sqrt(paragraph.width(font) * font / ratio), paragraph.min_width(font) / ratio)
    while paragraph.height(height * ratio, font) > height + font / 2:
        height *= 1.05
    return height
