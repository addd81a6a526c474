"""A design drawn as a browser would show it."""

from collections.abc import Hashable, Mapping

from PIL import Image

from pagesight.design import ROOT, Box, Design, Element
from pagesight.layout.placed import Placed
from pagesight.render.assets import Assets
from pagesight.render.look import Look, looks
from pagesight.render.placeholders import corner_radius, marks
from pagesight.render.surface import MOST_PIXELS, Patch, Surface, window_size
from pagesight.text.fit import fit_text
from pagesight.text.raster import text_mask

OVERHANG_EM = 0.35  # accents and descenders reach outside a tight box
REMEMBERED_PIXELS = 24_000_000


class Renderer:
    """Draws designs that share content. Text and pictures drawn once are reused, so keep one for a whole search.

    `assets` holds the files of the images and fonts that designs name by asset id; data URIs need no entry.
    """

    def __init__(self, assets: Mapping[str, bytes] | None = None, most_pixels: int = MOST_PIXELS) -> None:
        self._assets = Assets(assets or {}, most_pixels)
        self._most_pixels = most_pixels
        self._drawn: dict[Hashable, Image.Image] = {}
        self._drawn_pixels = 0

    def render(self, design: Design, scale: float = 1.0, region: Box | None = None) -> Image.Image:
        """An RGB picture of the canvas, or of `region` of it, at `scale` output pixels to a CSS pixel."""
        placed = Placed.build(design)
        look = looks(placed)
        surface = Surface(region or placed.boxes[ROOT], scale, look[ROOT].fill or "#ffffff", self._most_pixels)
        for element in placed.painted():
            box = placed.boxes[element.id]
            if patch := surface.patch(box.x, box.y, box.width, box.height):
                self._draw(surface, patch, placed, element, look[element.id])
        return surface.image

    def _draw(self, surface: Surface, patch: Patch, placed: Placed, element: Element, look: Look) -> None:
        box = placed.boxes[element.id]
        radius = corner_radius(element, box, look)
        if look.fill:
            surface.fill(patch, look.fill, radius)
        if shows_image(element):
            surface.paste(patch, self._picture(element, placed.index[element.id], patch), radius)
        if look.border_width:
            surface.stroke(patch, look.border_color, look.border_width, radius)
        if element.text:
            self._write(surface, element, box, look)
        for mark in marks(element, box, look, bool(placed.children[element.id])):
            spot = surface.patch(*mark[:4])
            if spot and mark.corners:
                surface.polygon(spot, mark.colour, mark.corners)
            elif spot:
                surface.fill(spot, mark.colour, mark.radius)

    def _picture(self, element: Element, index: int, patch: Patch) -> Image.Image:
        """The visible part of the element's image, fitted as by `object-fit: cover`."""
        key = (element.image, patch.size, patch.window)
        if key in self._drawn:
            return self._drawn[key]
        source = self._assets.picture(element, index)
        return self._remember(key, _fitted(source, patch))

    def _write(self, surface: Surface, element: Element, box: Box, look: Look) -> None:
        scale = surface.scale
        margin = round(OVERHANG_EM * min(element.font_size or box.height, box.height) * scale + 1)
        # Whole output pixels, and a size that does not depend on the place, let a moved text reuse its mask.
        x, y = (round(box.x * scale) - margin) / scale, (round(box.y * scale) - margin) / scale
        width, height = ((round(side * scale) + 2 * margin) / scale for side in (box.width, box.height))
        patch = surface.patch(x, y, width, height)
        if patch is None:
            return
        left, top, right, bottom = (edge - margin for edge in patch.window)
        style = element.style
        key = (element.text, element.label, element.font_size, element.lines, element.heading, style,
               box.width, box.height, look.centred, scale, patch.window)  # fmt: skip
        mask = self._drawn.get(key)
        if mask is None:
            block = fit_text(element, box, self._assets.fonts, look.centred)
            mask = self._remember(
                key, text_mask(block, (left, top, right, bottom), scale, bool(style and style.italic))
            )
        surface.stamp(patch.corner, look.ink, mask)

    def _remember(self, key: Hashable, picture: Image.Image) -> Image.Image:
        if self._drawn_pixels > REMEMBERED_PIXELS:
            self._drawn, self._drawn_pixels = {}, 0
        self._drawn[key] = picture
        self._drawn_pixels += picture.width * picture.height
        return picture


def render(
    design: Design, assets: Mapping[str, bytes] | None = None, scale: float = 1.0, region: Box | None = None
) -> Image.Image:
    """One picture of one design; see `Renderer`."""
    return Renderer(assets).render(design, scale, region)


def shows_image(element: Element) -> bool:
    """A text's image is a snapshot of its wording, so the wording itself is drawn where it is known."""
    return bool(element.image) and not (element.label == "text" and element.text)


def _fitted(source: Image.Image, patch: Patch) -> Image.Image:
    zoom = max(patch.size[0] / source.width, patch.size[1] / source.height)
    spare = (source.width - patch.size[0] / zoom) / 2, (source.height - patch.size[1] / zoom) / 2
    left, top, right, bottom = (
        min(max(spare[side % 2] + edge / zoom, 0), source.size[side % 2]) for side, edge in enumerate(patch.window)
    )
    return source.resize(window_size(patch.window), Image.Resampling.BILINEAR, (left, top, right, bottom), 2.0)
