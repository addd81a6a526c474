"""Scale (section 4.4.5): size and its variance for each label, and emphasis."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.design import LABELS
from pagesight.layout.energies.population import Population, mean, ratio, saturate
from pagesight.layout.energies.scene import LINE_HEIGHT

NAMES = (
    *(f"size_{label}" for label in LABELS),
    *(f"size_variance_{label}" for label in LABELS),
    "emphasis_text",
    "emphasis_other",
)

# The scale that costs a half, near each label's usual one: a line of body text, a 128 x 32
# button, a 256 x 40 field, an icon, a card's picture, a card.
USUAL_PX = {"text": 20, "button": 64, "input": 100, "graphic": 32, "image": 250, "container": 400}
# The variance of log scale that costs a half: sizes spread by a factor of about 1.6.
VARIANCE = 0.25
# Log scales that spread less than this are equal but for rounding, and emphasise nothing.
FLAT_LOG_SCALE = 1e-3


def terms(population: Population, font_sizes: Floats | None) -> list[Floats]:
    """The terms of `NAMES`, each of shape (P,)."""
    scene, scale = population.scene, scales(population, font_sizes)
    log_scale = np.log(scale)
    by_label = dict(zip(LABELS, scene.by_label, strict=True))
    return [
        *(mean(1 - saturate(scale[these], USUAL_PX[label])) for label, these in by_label.items()),
        *(saturate(_variance(log_scale[these]), VARIANCE) for these in scene.by_label),
        *(emphasis(log_scale[these], scene.importance[these]) for these in scene.emphasised),
    ]


def scales(population: Population, font_sizes: Floats | None) -> Floats:
    """A text's line height, and the square root of any other element's area: (N, P) pixels."""
    scene = population.scene
    line_height = population.size[1, :-1] / scene.lines[:, None]
    if font_sizes is not None:
        line_height = np.where(np.isnan(font_sizes.T), line_height, LINE_HEIGHT * font_sizes.T)
    return np.where(scene.is_text[:, None], line_height, np.sqrt(population.area[:-1]))


def emphasis(log_scale: Floats, importance: Floats) -> Floats:
    """Half of one minus the correlation of log scale (n, P) with importance (n,)."""
    if not len(importance) or importance.min() == importance.max():
        return np.zeros(log_scale.shape[1], np.float32)
    standard = ((importance - importance.mean()) / importance.std()).astype(np.float32)
    centred = log_scale - mean(log_scale)
    deviation = np.maximum(np.sqrt(mean(np.square(centred))), FLAT_LOG_SCALE)
    return (1 - np.clip(ratio(mean(centred * standard[:, None]), deviation), -1, 1)) / 2


def _variance(values: Floats) -> Floats:
    return mean(np.square(values - mean(values)))
