"""Table 3: estimated trees against the true ones."""

import time
from collections.abc import Mapping, Sequence

import numpy as np

from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import ROOT
from pagesight.evaluation.layouts.journal import Scores
from pagesight.evaluation.layouts.questions import configuration
from pagesight.tree.scores import f1_scores

ROWS = {"flat": None, "forests": "paper", "default": "default"}


def measure(client: Client, row: str, pages: Sequence[Page], seed: int) -> Scores:
    """F1 scores pooled over the pages, and the median time of a call."""
    pairs, seconds = [], []
    for page in pages:
        design, start = configuration(page), time.perf_counter()
        parents = client.tree(design=design, method=ROWS[row], seed=seed).parents if ROWS[row] else {}
        seconds.append(time.perf_counter() - start)
        pairs.append((_rows(page, parents), _rows(page, page.parents)))
    scores = {f"{name}_f1": score for name, score in f1_scores(pairs)._asdict().items()}
    return scores | {"seconds": float(np.median(seconds))}


def _rows(page: Page, parents: Mapping[str, str]) -> np.ndarray:
    ids = [ROOT, *(element.id for element in page.elements)]
    return np.array([ids.index(parents.get(name, ROOT)) for name in ids])
