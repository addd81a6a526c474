"""Everything about a design that the HTML and the SVG both need, worked out once."""

from collections.abc import Mapping

from pagesight.api.exports import ExportRequest
from pagesight.export.fonts import font_stack
from pagesight.export.markup import number
from pagesight.layout.placed import Placed
from pagesight.render.assets import Assets
from pagesight.render.look import looks
from pagesight.render.page import shows_image
from pagesight.text.element import PLAIN, font_weight
from pagesight.text.fit import fit_text

UNTITLED = "Page"
TITLE_LENGTH = 80


class Sheet:
    def __init__(self, request: ExportRequest, files: Mapping[str, bytes], most_pixels: int) -> None:
        assets = Assets(files, most_pixels)
        self.placed = placed = Placed.build(request.design)
        self.looks = looks(placed)
        self.language = request.language
        self.texts = {
            element.id: fit_text(element, placed.boxes[element.id], assets.fonts, self.looks[element.id].centred)
            for element in placed.painted()
            if element.text and element.text.strip()
        }
        self.images: list[str] = []
        """Each distinct image once, as a data URI."""
        self.image_of: dict[str, int] = {}
        """An index into `images`, by element id."""
        numbers: dict[str | None, int] = {}
        for element in filter(shows_image, placed.painted()):
            if element.image not in numbers:
                numbers[element.image] = len(self.images)
                self.images.append(assets.data_uri(element, placed.index[element.id]))
            self.image_of[element.id] = numbers[element.image]

        largest = max(self.texts, key=lambda name: self.texts[name].font_size, default=None)
        wording = " ".join((placed.elements[largest].text or "").split()) if largest else UNTITLED
        self.title = request.title or wording[:TITLE_LENGTH]

    def font_css(self, name: str) -> dict[str, str]:
        """The CSS properties that choose the font of the element's text."""
        element, block = self.placed.elements[name], self.texts[name]
        css = {
            "font-family": font_stack(element, block),
            "font-size": f"{number(block.font_size)}px",
            "font-weight": str(font_weight(element)),
        }
        if (element.style or PLAIN).italic:
            css["font-style"] = "italic"
        if block.paragraph.tracking:
            css["letter-spacing"] = f"{number(block.paragraph.tracking)}em"
        return css
