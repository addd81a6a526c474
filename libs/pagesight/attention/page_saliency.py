"""Saliency of a whole page, from a model that sees one 16:9 screen."""

import math

import numpy as np

from pagesight.api.attention import SurveyOptions
from pagesight.arrays import Floats
from pagesight.attention.gaze import THUMBNAIL
from pagesight.attention.saliency import GRID, SaliencyModel, pixels
from pagesight.attention.screens import Scroll, letterbox
from pagesight.attention.survey import Survey
from pagesight.errors import InvalidInput
from pagesight.imaging.intake import DEFAULT_MAX_PIXELS, Picture, read_image

WORKING_WIDTH_PX = 1600  # wider images are reduced as they are read; what is left is still more than a model sees
TOLERANCE = 0.03  # a capture may lack the scroll bar
DEVICE_RATIOS = (1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 2.625, 2.75, 3, 3.5, 4)
WORTH_BLENDING = 0.6  # of a screen: two screens nearer than this already overlap enough


def survey_page(
    data: bytes,
    options: SurveyOptions,
    model: SaliencyModel,
    max_pixels: int = DEFAULT_MAX_PIXELS,
    *,
    for_gaze: bool = True,
) -> Survey:
    """Predict each screen of an image file as if the visitor had scrolled to it. Only gaze needs thumbnails."""
    picture = read_image(data, max_pixels=max_pixels, max_width=WORKING_WIDTH_PX)
    scroll = _scroll(picture, options)
    inside, tops = scroll.frame(GRID), scroll.tops
    stops = np.append(tops, _halfway(scroll) if options.blend else [])
    maps, thumbnails = np.zeros((len(stops), *GRID), np.float32), []
    for index, top in enumerate(stops.tolist()):
        screen = letterbox(picture.image, scroll, top, model.screen_size, GRID)
        visible = model.predict(screen)[inside] + np.finfo(np.float32).tiny
        maps[index][inside] = visible / visible.sum()
        if for_gaze and index < len(tops):
            thumbnails.append(pixels(screen, THUMBNAIL))
    page_map = cross_fade(maps[:, *inside], stops, scroll)
    return Survey(scroll, maps[: len(tops)], np.array(thumbnails, np.uint8), page_map, {"saliency": model.version})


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
    ratio = options.pixel_ratio or picture.width / (options.width or picture.width)
    width, height = round(picture.width / ratio, 6), picture.height / ratio
    same_width = math.isclose(width, options.width or width, rel_tol=TOLERANCE)
    same_height = math.isclose(height, options.height or height, rel_tol=TOLERANCE, abs_tol=1 / ratio)
    # At a real device's ratio, another height is just more or less of the same page.
    believable = options.pixel_ratio or any(math.isclose(ratio, usual, rel_tol=TOLERANCE) for usual in DEVICE_RATIOS)
    if not (same_width and (same_height or believable)):
        raise InvalidInput(
            f"An image of {picture.width}x{picture.height} px at a pixel ratio of {ratio:.3g} does not fit the design, "
            f"which is {options.width:g} px wide" + (f" and {options.height:g} px tall." if options.height else "."),
            code="size_mismatch",
            field="pixel_ratio" if options.pixel_ratio else "image",
            fix="Send the screenshot that belongs to this design, with its true `pixel_ratio` if it shows only a part.",
        )
    if options.height and abs(height - options.height) * ratio <= 1 + height / width:  # only rounding apart
        height = options.height
    return Scroll.of(width, height, options.viewport_height)
