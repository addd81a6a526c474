"""Many candidate layouts of one scene, in the form that the energy terms read."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.scene import Scene

# Boxes thinner than this count as this thin, so that no term divides by an empty area.
THINNEST_PX = 0.01


class Population:
    """P candidates of N elements, in pixels.

    The candidates run along the last axis, so picking elements copies whole rows. The canvas is
    an extra last element, so a parent index of -1 finds it.

    Attributes:
        low, high, size: (2, N + 1, P), x then y.
        lines: (6, N + 1, P): left, x centre, right, top, y centre, bottom.
        area: (N + 1, P).
    """

    def __init__(self, scene: Scene, boxes: Floats, heights: Floats | float) -> None:
        """Take boxes (P, N, 4) as x, y, width, height, and the page's height, one or (P,)."""
        self.scene = scene
        self.count, elements = boxes.shape[:2]
        table = np.zeros((4, elements + 1, self.count), np.float32)
        table[:, :-1] = boxes.T
        table[2, -1], table[3, -1] = scene.width, heights
        self.low: Floats = table[:2]
        self.size: Floats = np.maximum(table[2:], THINNEST_PX)
        self.high: Floats = self.low + self.size
        self.area: Floats = self.size[0] * self.size[1]
        lines = np.stack([self.low, self.low + self.size / 2, self.high], axis=1)
        self.lines: Floats = lines.reshape(6, elements + 1, self.count)


def saturate(value: Floats, half: float) -> Floats:
    """Map [0, inf) onto [0, 1), with `half` going to 0.5. Its slope never vanishes."""
    return value / (value + half)


def mean(values: Floats) -> Floats:
    """The mean of (..., items, P) over the items. With none it is 0: nothing to object to."""
    average: Floats = values.sum(axis=-2) / max(values.shape[-2], 1)
    return average


def ratio(part: Floats, whole: Floats) -> Floats:
    """`part / whole` for a whole that is not negative, with 0 / 0 as 0."""
    return part / np.maximum(whole, np.float32(1e-12))
