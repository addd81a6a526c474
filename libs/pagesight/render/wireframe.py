"""A design as boxes coloured by label: the structure without the content."""

from PIL import Image

from pagesight.design import ROOT, Design
from pagesight.layout.placed import Placed
from pagesight.render.placeholders import text_bars
from pagesight.render.surface import Surface

LABEL_COLOURS = {
    "text": "#334155",
    "button": "#4f46e5",
    "input": "#0891b2",
    "graphic": "#d97706",
    "image": "#059669",
    "container": "#94a3b8",
}
FILL_OPACITY = {"button": "ff", "graphic": "b0", "image": "38", "input": "20", "container": "18"}
RADIUS_PX = 4.0


def wireframe(design: Design, scale: float = 1.0) -> Image.Image:
    """An RGB picture of the canvas. Outlines stay one output pixel wide at any scale."""
    placed = Placed.build(design)
    surface = Surface(placed.boxes[ROOT], scale, "#ffffff")
    for element in placed.painted():
        box, colour = placed.boxes[element.id], LABEL_COLOURS[element.label]
        if element.label == "text":
            for bar in text_bars(element, box, colour + "a0"):
                if patch := surface.patch(*bar[:4]):
                    surface.fill(patch, bar.colour, bar.radius)
        elif patch := surface.patch(box.x, box.y, box.width, box.height):
            surface.fill(patch, colour + FILL_OPACITY[element.label], RADIUS_PX)
            surface.stroke(patch, colour, 1 / scale, RADIUS_PX)
    return surface.image
