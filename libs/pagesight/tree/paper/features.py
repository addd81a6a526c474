"""The 14 features of an element (section 4.3.1). The authors' list is in a supplement, so this one is ours."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.tree import columns as c
from pagesight.tree.columns import Table
from pagesight.tree.table import importance

FEATURES = 14
MISSING = -99.0  # below every real value, so one split sets it apart


def element_features(table: Table) -> Floats:
    """(N, 14): six labels, log aspect ratio, RGB, importance, lines, and the reading order as a rank and a share."""
    rows = table[1:]
    features = np.column_stack(
        [
            np.eye(c.CANVAS)[rows[:, c.LABEL].astype(int)],
            np.log(rows[:, c.ASPECT]),
            rows[:, c.COLOR],
            np.where(np.isnan(rows[:, c.IMPORTANCE]), importance(rows), rows[:, c.IMPORTANCE]),
            rows[:, c.LINES],
            rows[:, c.RANK],
            rows[:, c.RANK] / max(len(rows) - 1, 1),
        ]
    )
    return np.nan_to_num(features, nan=MISSING).astype(np.float32)


def pair_features(features: Floats) -> Floats:
    """(N * N, 28): the features of each row's element, then of each column's."""
    return np.hstack([np.repeat(features, len(features), 0), np.tile(features, (len(features), 1))])
