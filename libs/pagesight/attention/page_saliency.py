"""Saliency of a whole page, from a model that sees one 16:9 screen."""

import math

import numpy as np

from pagesight.api.attention import SurveyOptions
from pagesight.arrays import Floats
from pagesight.attention.gaze import THUMBNAIL
from pagesight.attention.saliency import GRID, SaliencyModel, pixels
from pagesight.attention.screens import FRAME_ASPECT, Scroll, letterbox
from pagesight.attention.survey import Survey
from pagesight.errors import InvalidInput
from pagesight.imaging.intake import DEFAULT_MAX_PIXELS, Picture, read_image

WORKING_WIDTH_PX = 1600  # wider images are reduced as they are read; what is left is still more than a model sees
FRAME_SIZE = (640, 360)  # for a model whose own input is not 16:9
WIDTH_TOLERANCE = 0.03  # a capture may lack the scroll bar
WORTH_BLENDING = 0.6  # of a screen: two screens nearer than this already overlap enough


def survey_page(
    data: bytes, options: SurveyOptions, model: SaliencyModel, max_pixels: int = DEFAULT_MAX_PIXELS
) -> Survey:
    """Predict each screen of an image file as if the visitor had scrolled to it."""
    picture = read_image(data, max_pixels=max_pixels, max_width=WORKING_WIDTH_PX)
    scroll = _scroll(picture, options)
    size = model.input_size if math.isclose(model.input_size[0] / model.input_size[1], FRAME_ASPECT) else FRAME_SIZE
    inside, tops = scroll.frame(GRID), scroll.tops
    stops = np.append(tops, _halfway(scroll) if options.blend else [])
    maps, thumbnails = np.zeros((len(stops), *GRID), np.float32), []
    for index, top in enumerate(stops.tolist()):
        screen = letterbox(picture.image, scroll, top, size, GRID)
        visible = model.predict(screen)[inside] + np.finfo(np.float32).tiny
        maps[index][inside] = visible / visible.sum()
        if index < len(tops):
            thumbnails.append(pixels(screen, THUMBNAIL))
    page_map = cross_fade(maps[:, *inside], stops, scroll)
    return Survey(scroll, maps[: len(tops)], np.stack(thumbnails), page_map, {"saliency": model.version})


def cross_fade(maps: Floats, tops: Floats, scroll: Scroll) -> Floats:
    """One map of the page from maps (K, rows, columns) of overlapping screens at `tops` (K,) CSS pixels.

    A screen's weight falls to nothing at its upper and lower edge, so no edge leaves a step.
    """
    if len(maps) == 1:
        return np.asarray(maps[0])
    rows = maps.shape[1]
    page_rows = round(rows * scroll.height / scroll.screen_height)
    centres = (np.arange(page_rows) + 0.5) * scroll.height / page_rows
    total = np.zeros((page_rows, maps.shape[2]))
    weights = np.zeros((page_rows, 1))
    for screen_map, top in zip(maps, tops, strict=True):
        depth = (centres - top) / scroll.screen_height
        shown = (depth > -1 / rows) & (depth < 1 + 1 / rows)
        row = (depth[shown] * rows - 0.5).clip(0, rows - 1)
        above, part = row.astype(int), (row % 1)[:, None]
        weight = np.sin(np.pi * depth[shown].clip(0, 1))[:, None] ** 2 + 1e-6
        total[shown] += weight * ((1 - part) * screen_map[above] + part * screen_map[np.ceil(row).astype(int)])
        weights[shown] += weight
    blended = total / weights
    return np.asarray(blended / blended.sum(), np.float32)


def _halfway(scroll: Scroll) -> Floats:
    """Scroll positions between the screens, which put each screen's edge in the middle of another."""
    tops = scroll.tops
    return np.asarray(((tops[:-1] + tops[1:]) / 2)[np.diff(tops) > WORTH_BLENDING * scroll.screen_height])


def _scroll(picture: Picture, options: SurveyOptions) -> Scroll:
    width = picture.width / (options.pixel_ratio or 1)
    if options.width and options.pixel_ratio and abs(width / options.width - 1) > WIDTH_TOLERANCE:
        raise InvalidInput(
            f"At this pixel ratio the image is {width:.0f} px wide, but the design is {options.width:.0f} px wide.",
            code="size_mismatch",
            field="pixel_ratio",
            fix="Leave `pixel_ratio` out, or send the screenshot that belongs to this design.",
        )
    if options.width and not options.pixel_ratio:
        width = options.width
    return Scroll.of(width, options.height or picture.height * width / picture.width, options.viewport_height)
