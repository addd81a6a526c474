"""A page that is retargeted or only nudged says more about its own spacing and alignment than the prior can."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate import features as f
from pagesight.layout.generate.prior import Prediction
from pagesight.layout.generate.shapes import Shape
from pagesight.layout.generate.structure import CANVAS_NODE, FIRST_NODE, MARGINS_NODE, NONE, ROW, Structure, X, Y

SURE = 3.0  # log-odds
IN_LINE_PX = 1.6
ROUGH_PX = 20  # about how far a draft misses the line that it means
KEPT_PX = 24  # distances up to this survive on any screen; the rest of a longer one scales
WRAPPED_GAP_PX = (12, 32)
LEEWAY = np.array([0.85, 1, 1.15])


def in_line_as_drafted(prediction: Prediction, structure: Structure, boxes: Floats) -> Prediction:
    """For staying near a draft: a line that it nearly keeps is likelier, and one that it is far from is not."""
    lines = f.lines_of(structure.bounds(boxes, f.page_margin(structure, boxes)))
    apart = np.nan_to_num(np.abs(lines[:, None] - lines), nan=ROUGH_PX)
    return prediction._replace(lines=prediction.lines + SURE * (1 - apart / ROUGH_PX).clip(-2))


def remembered(structure: Structure, shapes: list[Shape], boxes: Floats, source: float, margin: float) -> Prediction:
    """What `boxes` (N, 4), made for a page `source` wide, imply for `structure` on a canvas with this `margin`."""
    scale = min(1, structure.facts.width / source)
    edges = structure.bounds(boxes, 0)
    edges[:FIRST_NODE, 2:] = source, edges[FIRST_NODE:, 3].max()
    content = boxes[boxes[:, 2] < source - 2 * f.BLEED_PX]
    if len(content):
        edges[MARGINS_NODE, [0, 2]] = content[:, 0].min(), (content[:, 0] + content[:, 2]).max()
    was = f.quantities(structure, edges)
    wrapped = np.flatnonzero((was[:, f.GAP] < -f.BLEED_PX) & (structure.kind[structure.up] != ROW))
    beside = edges[wrapped, X] - edges[structure.previous[wrapped], X + 2]
    was[wrapped, f.GAP] = np.where(beside > 0, beside, KEPT_PX).clip(*WRAPPED_GAP_PX)

    factors = np.full(was.shape, np.sqrt(scale))
    factors[:, [f.INSETS.start, f.INSETS.start + 2]] = factors[structure.kind[structure.up] == ROW, f.GAP] = scale**2
    pixels = np.minimum(was, KEPT_PX + (was - KEPT_PX).clip(0) * factors).clip(0)
    pixels[:, f.CENTRE] = np.nan
    pixels[structure.node_of, f.SIZE] = [(shape.width, shape.height) for shape in shapes]
    on_page = np.flatnonzero(np.abs(was[structure.frame, X] - source) <= 2 * f.BLEED_PX)
    for side in (f.INSETS.start, f.INSETS.start + 2):
        for nodes in (on_page, np.flatnonzero(structure.frame == CANVAS_NODE)):
            pixels[nodes, side] = np.where(was[nodes, side] > f.BLEED_PX, margin, 0)
    pixels[structure.frame == CANVAS_NODE, f.INSETS.stop - 1] = 0
    quantiles = np.nan_to_num(pixels)[..., None] * LEEWAY
    quantiles[:, f.CENTRE] = np.nan
    quantiles[:, f.SIZE.start + Y] *= (0.1, 1, 10)  # heights follow from the contents

    lines = f.lines_of(edges)
    odds = np.where(np.abs(lines[:, None] - lines) <= IN_LINE_PX, SURE, -SURE)
    odds[~structure.near & (structure.up[:, None] != structure.up), X] = -SURE  # coincidences of the old width
    hugging = (structure.kind == ROW) & (was[:, f.INSETS.start] <= 2 * KEPT_PX) & (structure.frame != CANVAS_NODE)
    odds[:, hugging, X, f.MIDDLE] = -SURE  # it was centred only because it filled its frame
    quantiles[hugging, f.INSETS.start + 2, -1] = structure.facts.width
    for node in wrapped.tolist():
        inner = np.arange(node, structure.end[node])
        odds[:node, inner[structure.frame[inner] < node], X] = -SURE
        odds[structure.previous[node], node, X] = (SURE / 2, SURE / 4, -SURE)
    odds[structure.previous[structure.previous != NONE], structure.previous != NONE, X, f.START] += 0.5
    return Prediction(quantiles, odds)
