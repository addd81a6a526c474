"""Pages as points that can be compared."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.design import LABELS
from pagesight.layout.energies.masks import page_masks
from pagesight.layout.problem import Problem
from pagesight.models import Session

GRID = (32, 48)  # rows and columns of the encoder's masks: a cell of a laptop screen is about one line of text
# Codes are scaled so that two library pages are 1 apart on average; a good match is about 0.5 away.
MISSING_LABEL = 0.1  # for each label of the query that a reference lacks, since it says nothing about those elements
OTHER_WIDTH = 0.4  # for a canvas e times as wide or narrow: masks are stretched, so they cannot tell a phone


class Index(NamedTuple):
    """M pages: their codes (M, size), which labels each has (M, 6), and their canvases' widths (M,)."""

    codes: Floats
    labels: Bools
    widths: Floats

    @classmethod
    def of(cls, pages: Sequence[Problem], encoder: Session) -> Self:
        return cls(
            np.concatenate([encoder.run(masks=page_masks(page, GRID)[None])[0] for page in pages]),
            np.array([np.isin(np.arange(len(LABELS)), page.label) for page in pages]),
            np.array([page.canvas.width for page in pages]),
        )

    def take(self, rows: list[int]) -> "Index":
        return Index(self.codes[rows], self.labels[rows], self.widths[rows])

    def distances(self, query: "Index") -> Floats:
        """(M,) from the one page of `query` to each of these."""
        return np.asarray(
            np.linalg.norm(self.codes - query.codes, axis=1)
            + MISSING_LABEL * (query.labels & ~self.labels).sum(axis=1)
            + OTHER_WIDTH * np.abs(np.log(self.widths / query.widths))
        )
