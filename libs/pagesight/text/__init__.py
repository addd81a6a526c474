"""Text measurement, shared by the solver, the renderer and the exports."""

from pagesight.text.element import shape_element
from pagesight.text.faces import Fonts, Typeface, read_font, typeface
from pagesight.text.paragraph import Line, Paragraph, line_height, shape

__all__ = ["Fonts", "Line", "Paragraph", "Typeface", "line_height", "read_font", "shape", "shape_element", "typeface"]
