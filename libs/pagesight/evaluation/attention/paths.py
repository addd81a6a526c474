"""Scanpath metrics: MultiMatch between pairs of paths, and distances between whole groups of viewers.

Paths are (n, 3) x and y in the page's pixels and duration in ms, with real fixations only.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from multimatch_gaze import docomparison
from scipy.spatial.distance import cdist, pdist
from scipy.stats import wasserstein_distance

from pagesight.arrays import Array
from pagesight.attention.gaze import GazeModel
from pagesight.attention.saliency import GRID, SaliencyModel
from pagesight.evaluation.attention.maps import correlation, density
from pagesight.evaluation.attention.table import Method, Scores
from pagesight.training.eyetracking import Page
from pagesight.training.eyetracking.page import read_screen

DIMENSIONS = ("Shape", "Direction", "Length", "Position", "Duration")
FIXATION = np.dtype([("start_x", float), ("start_y", float), ("duration", float)])  # as multimatch-gaze names them
FEWEST = 3  # fixations that MultiMatch needs
OPENING = 8  # fixations, about two seconds, whose order is compared

PathMethod = Callable[[Page], Sequence[Array]]


def multimatch(one: Array, other: Array, size: tuple[int, int]) -> Array:
    """The five similarities of Jarodzka et al. 2010, from 0 to 1. Duration is NaN unless both paths have them."""
    records = [np.rec.fromarrays(np.nan_to_num(path, nan=1).T, dtype=FIXATION) for path in (one, other)]
    scores = np.array(docomparison(*records, screensize=list(size)), float)
    return np.append(scores[:4], np.nan if np.isnan([*one[:, 2], *other[:, 2]]).any() else scores[4])


def energy_distance(ours: Sequence[Array], theirs: Sequence[Array]) -> float:
    """Between two groups' openings, in pixels. It averages zero only if they vary alike, so a bland path loses."""
    a, b = ([path[:OPENING, :2].ravel() for path in paths if len(path) >= OPENING] for paths in (ours, theirs))
    if min(len(a), len(b)) < 2:
        return np.nan
    return float(2 * cdist(a, b).mean() - pdist(a).mean() - pdist(b).mean())


def page_scores(ours: Sequence[Array], theirs: Sequence[Array], size: tuple[int, int]) -> Scores:
    """MultiMatch pairs each of `theirs` with one of `ours`; the other scores compare the groups."""
    usable = [path for path in ours if len(path) >= FEWEST]
    pairs = [(usable[i % len(usable)], path) for i, path in enumerate(theirs) if usable and len(path) >= FEWEST]
    matches = np.mean([multimatch(*pair, size) for pair in pairs], axis=0) if pairs else [np.nan] * len(DIMENSIONS)
    pooled = [density(np.concatenate(paths)[:, :2], size, (size[1] // 4, size[0] // 4)) for paths in (ours, theirs)]
    lengths = [np.concatenate([np.hypot(*np.diff(p[:, :2], axis=0).T) for p in paths]) for paths in (ours, theirs)]
    return dict(zip(DIMENSIONS, map(float, matches), strict=True)) | {
        "Opening distance": energy_distance(ours, theirs),
        "Pooled CC": correlation(*pooled),
        "Saccade error": float(wasserstein_distance(*lengths)) if all(map(len, lengths)) else np.nan,
    }


def by_model(gaze: GazeModel, saliency: SaliencyModel, viewers: int, seconds: float, seed: int) -> PathMethod:
    rng = np.random.default_rng(seed)

    def paths(page: Page) -> list[Array]:
        screen = read_screen(page.file, saliency.screen_size)
        shown = np.zeros(GRID, np.float32)
        shown[page.frame] = saliency.predict(screen)[page.frame]
        drawn = gaze.sample(shown / shown.sum(), screen, viewers, seconds, rng)
        drawn[..., :2] = page.from_screen(drawn[..., :2])
        return [path[~np.isnan(path[:, 0])] for path in drawn]

    return paths


def against_recorded(method: PathMethod) -> Method:
    def score(page: Page) -> Iterator[Scores]:
        if ours := method(page):
            yield page_scores(ours, page.paths, page.size)

    return score


def page_blind(others: Sequence[Page], viewers: int, seed: int) -> PathMethod:
    """Real viewers of other pages, stretched over this one."""
    rng = np.random.default_rng(seed)

    def paths(page: Page) -> list[Array]:
        pool = [(other.size, path) for other in others if other is not page for path in other.paths]
        drawn = (pool[index] for index in rng.permutation(len(pool))[:viewers])
        return [path * [*np.divide(page.size, size), 1] for size, path in drawn]

    return paths


def one_human(page: Page) -> Iterator[Scores]:
    """MultiMatch of each viewer against the next. One path has no spread, so the scores of groups are left out."""
    if len(page.paths) > 1:
        scores = page_scores([*page.paths[1:], page.paths[0]], page.paths, page.size)
        yield {name: scores[name] for name in DIMENSIONS}
