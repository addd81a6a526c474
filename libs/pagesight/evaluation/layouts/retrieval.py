"""Section 5.1: how like the query the reference search's first answer is."""

from collections.abc import Sequence

import numpy as np

from pagesight.api.references import SearchJob
from pagesight.datasets import Page
from pagesight.evaluation.layouts.journal import Scores
from pagesight.layout.energies import position
from pagesight.layout.energies.masks import page_masks
from pagesight.layout.problem import Problem
from pagesight.layout.references import Library


def measure(library: Library, pages: Sequence[Page]) -> dict[str, list[Scores]]:
    """For each page, the F1 of its masks with those of an average library page, the search's first, and the best."""
    ids = [summary.id for summary in library.browse(0, len(library)).references]
    masks = np.stack([page_masks(Problem.build(library.get(name).design)) for name in ids], axis=1)
    rows: dict[str, list[Scores]] = {"random": [], "search": [], "best": []}
    for page in pages:
        f1 = 1 - np.array(position.terms(masks, page_masks(Problem.build(page.design))))
        first = ids.index(library.search(SearchJob(design=page.design, count=1))[0].id)
        for row, (label, depth) in zip(rows.values(), (f1.mean(axis=1), f1[:, first], f1.max(axis=1)), strict=True):
            row.append({"label_f1": float(label), "depth_f1": float(depth)})
    return rows
