"""The numbered gaze plot: one typical viewer of each screen."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pagesight.arrays import Floats
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.screens import Scroll
from pagesight.text.faces import FONT_FOLDER

SMOOTHING = 2  # Pillow's shapes have hard edges, so they are drawn this much larger and reduced
OPENING = 8  # fixations by which viewers are compared
USUAL_MS = 250.0
RADIUS_SHARE = 0.022  # of the screen's size, for a fixation of the usual length
VEIL = (255, 255, 255, 56)  # quiets the page under the path
FIRST, LAST = np.array([225, 29, 72]), np.array([67, 56, 202])  # from rose to indigo as time passes
WHITE = (255, 255, 255, 255)


def gaze_plot(page: Image.Image, viewing: Viewing, scroll: Scroll) -> Image.Image:
    """A circle's area is the fixation's duration."""
    picture, zoom = page.copy(), page.height / scroll.height
    picture.paste(VEIL[:3], mask=Image.new("L", page.size, VEIL[3]))
    size = (page.width, max(1, round(scroll.screen_height * zoom)))
    for top, paths in zip(scroll.tops, viewing.fixations, strict=True):
        path = typical_path(paths)
        drawn = _draw((path[:, :2] - (0, top)) * zoom, path[:, 3], size)
        picture.paste(drawn, (0, round(top * zoom)), drawn)
    return picture


def typical_path(paths: Floats) -> Floats:
    """Of (viewers, steps, 4), the fixations (n, 4) of the viewer whose opening is nearest to all the others'."""
    openings = paths[:, :OPENING, :2]
    apart = np.nanmean(np.linalg.norm(openings[:, None] - openings, axis=-1), axis=-1)
    path = paths[apart.sum(1).argmin()]
    return np.asarray(path[np.isfinite(path[:, 0])])


def _draw(places: Floats, durations: Floats, size: tuple[int, int]) -> Image.Image:
    layer = Image.new("RGBA", (SMOOTHING * size[0], SMOOTHING * size[1]))
    draw = ImageDraw.Draw(layer)
    usual = max(RADIUS_SHARE * np.sqrt(layer.width * layer.height) * 0.8, 11.0 * SMOOTHING)
    stroke = max(2, round(usual / 7))
    font = ImageFont.truetype(FONT_FOLDER / "Arimo-Bold.ttf", 0.8 * usual)
    points = [(x, y) for x, y in (SMOOTHING * places).tolist()]
    colours = np.linspace(FIRST, LAST, len(points)).round().astype(int).tolist()
    draw.line(points, WHITE, 2 * stroke)
    for start, end, colour in zip(points, points[1:], colours, strict=False):
        draw.line([start, end], tuple(colour), stroke)
    radii = usual * np.sqrt(durations / USUAL_MS).clip(0.7, 1.7)
    for index in reversed(range(len(points))):  # the earliest on top
        draw.circle(points[index], float(radii[index]), (*colours[index], 235), WHITE, stroke)
        draw.text(points[index], str(index + 1), WHITE, font, "mm")
    return layer.reduce(SMOOTHING)
