"""The design model that every call takes and every layout returns."""

from pagesight.design.colour import Colour
from pagesight.design.element import LABELS, Box, Element, ElementStyle, Id, Label, Size
from pagesight.design.hierarchy import ROOT
from pagesight.design.model import Canvas, Design, open_design, read_design

__all__ = [
    "LABELS",
    "ROOT",
    "Box",
    "Canvas",
    "Colour",
    "Design",
    "Element",
    "ElementStyle",
    "Id",
    "Label",
    "Size",
    "open_design",
    "read_design",
]
