"""Saliency metrics (Bylinskii et al. 2019), computed at the page's own resolution, and their baselines."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from pagesight.arrays import Array
from pagesight.attention.saliency import GRID, SaliencyModel
from pagesight.evaluation.attention.table import Method, Scores
from pagesight.training.eyetracking import Page
from pagesight.training.eyetracking.page import SIGMA_PX, read_screen

EPSILON = float(np.finfo(float).eps)
BORJI_SPLITS, BORJI_STEP = 100, 0.1  # random sets of negatives, and the step between thresholds


def density(points: Array, size: tuple[int, int], shape: tuple[int, int] | None = None) -> Array:
    """Fixations (n, 2) on a page of `size`, blurred into probabilities for each pixel, or on a grid of `shape`."""
    rows, columns = shape or size[::-1]
    across, down = (
        np.exp(-(((np.arange(cells) + 0.5) * extent / cells - 0.5 - along[:, None]) ** 2) / (2 * SIGMA_PX**2))
        for along, cells, extent in zip(points.T, (columns, rows), size, strict=True)
    )
    blurred = np.where(down > 1e-6, down, 0).T @ np.where(across > 1e-6, across, 0)
    return np.asarray(blurred / blurred.sum())


def correlation(one: Array, other: Array) -> float:
    one, other = one.ravel() - one.mean(), other.ravel() - other.mean()
    return float(one @ other / max(np.linalg.norm(one) * np.linalg.norm(other), EPSILON))


def auc_judd(values: Array, fixated: Array) -> float:
    """The area under the ROC curve whose thresholds are the values at the fixations, against all pixels."""
    thresholds = np.unique(fixated)[::-1]
    hits, alarms = (1 - np.searchsorted(np.sort(v, axis=None), thresholds) / v.size for v in (fixated, values))
    return float(np.trapezoid([0, *hits, 1], [0, *alarms, 1]))


def auc_borji(values: Array, fixated: Array) -> float:
    """The same with evenly spaced thresholds, against pixels drawn at random."""
    negatives = np.random.default_rng(0).choice(values.ravel(), BORJI_SPLITS * len(fixated))
    thresholds = values.min() + np.ptp(values) * np.arange(1, -BORJI_STEP / 2, -BORJI_STEP)
    hits, alarms = ((v >= thresholds[:, None]).mean(axis=1) for v in (fixated, negatives))
    return float(np.trapezoid([0, *hits, 1], [0, *alarms, 1]))


def map_scores(predicted: Array, points: Array) -> Scores:
    """A map with one value for each pixel of the page, against the fixations (n, 2) on it."""
    predicted = predicted / predicted.sum(dtype=float)
    truth = density(points, (predicted.shape[1], predicted.shape[0]))
    fixated = predicted[points[:, 1].astype(int), points[:, 0].astype(int)]
    return {
        "NSS": float((fixated.mean() - predicted.mean()) / max(predicted.std(), EPSILON)),
        "AUC-Judd": auc_judd(predicted, fixated),
        "AUC-Borji": auc_borji(predicted, fixated),
        "CC": correlation(predicted, truth),
        "KL": float(np.sum(truth * np.log(EPSILON + truth / (predicted + EPSILON)))),
        "SIM": float(np.minimum(predicted, truth).sum()),
    }


def on_page(saliency: Array, page: Page) -> Array:
    """A map stretched over the page's pixels."""
    return np.asarray(Image.fromarray(saliency.astype(np.float32)).resize(page.size, Image.Resampling.BILINEAR), float)


def by_model(model: SaliencyModel) -> Method:
    def score(page: Page) -> Iterator[Scores]:
        saliency = model.predict(read_screen(page.file, model.screen_size))
        yield map_scores(on_page(saliency[page.frame], page), page.points)

    return score


def page_blind(others: Sequence[Page]) -> Method:
    """The mean map of other pages, which ignores the image."""
    maps = {other: density(other.points, other.size, GRID) for other in others}

    def score(page: Page) -> Iterator[Scores]:
        if rest := [saliency for other, saliency in maps.items() if other is not page]:
            yield map_scores(on_page(np.mean(rest, axis=0), page), page.points)

    return score


def one_human(page: Page, most: int = 3) -> Iterator[Scores]:
    """One viewer's map, against the fixations of the other viewers."""
    for index, path in enumerate(page.paths[:most] if len(page.paths) > 1 else []):
        rest = np.concatenate([*page.paths[:index], *page.paths[index + 1 :]])
        yield map_scores(density(path[:, :2], page.size), rest[:, :2])
