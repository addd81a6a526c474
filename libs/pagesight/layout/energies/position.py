"""Position (section 4.4.6): how well a layout's masks match those of the references."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.energies.population import ratio

NAMES = ("position_label", "position_depth")


def terms(masks: Floats, reference: Floats) -> list[Floats]:
    """One minus the F1 score of the label masks, then of the depth masks, each of shape (P,).

    `masks` is (channels, P, rows, columns) and `reference` is (channels, rows, columns).
    """
    shared = np.minimum(masks, reference[:, None]).sum(axis=(2, 3))
    both = masks.sum(axis=(2, 3)) + reference.sum(axis=(1, 2))[:, None]
    return [1 - ratio(2 * shared[part].sum(axis=0), both[part].sum(axis=0)) for part in (slice(-1), slice(-1, None))]
