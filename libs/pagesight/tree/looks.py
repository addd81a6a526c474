"""What colours and shapes say about pairs of elements, whatever the network thinks."""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.design.colour import luminance
from pagesight.tree import columns as c
from pagesight.tree.columns import Table

TWIN_COLOR = 0.06  # summed over the channels
TWIN_SHAPE = 0.08  # log ratio
ABSENT = -9.0  # stands for an unknown value, which agrees only with another
FAINTEST_CONTRAST = 1.3  # WCAG ratio; pale captions on real pages go down to about 1.5


def find_twins(table: Table) -> Floats:
    """(N, N) 1 for elements that look like repeats of each other and have no order or place to tell them apart."""

    def agree(values: Floats, tolerance: float) -> Bools:
        gap = np.abs(np.nan_to_num(values, nan=ABSENT)[:, None] - np.nan_to_num(values, nan=ABSENT))
        return np.asarray(gap.sum(2) <= tolerance)

    label = table[:, c.LABEL]
    worded = np.isin(label, (c.TEXT, c.BUTTON))[:, None]
    alike = agree(table[:, [c.LABEL, c.IMPORTANCE, c.FONT, c.RANK, c.X, c.Y]], 0.5)
    alike &= agree(np.where(label[:, None] == c.IMAGE, 0, table[:, c.COLOR]), TWIN_COLOR)
    alike &= agree(np.where(worded, np.minimum(table[:, [c.LINES]], 2), np.log(table[:, [c.ASPECT]])), TWIN_SHAPE)
    alike &= agree(np.where(worded, 0, np.log(table[:, [c.WIDTH]])), TWIN_SHAPE)
    return alike.astype(np.float32)


def unreadable(table: Table) -> Bools:
    """(N, N) the row is a text that has no place yet and would vanish on the column's plain fill."""
    light = np.array([luminance(color) for color in table[:, c.COLOR].tolist()]) + 0.05
    faint = np.abs(np.log(light[:, None] / light)) < np.log(FAINTEST_CONTRAST)
    texts = (table[:, c.LABEL] == c.TEXT) & np.isnan(table[:, c.X])
    return np.asarray(faint & texts[:, None] & ~np.isin(table[:, c.LABEL], (c.IMAGE, c.GRAPHIC)))
