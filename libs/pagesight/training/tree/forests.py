"""Train the paper's tree model: three calibrated random forests, and the weights of the tree energy."""

import gzip
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from rich.progress import track
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier

from pagesight.arrays import Bools, Floats
from pagesight.errors import BadModel, InvalidInput
from pagesight.limits import Limits
from pagesight.models import Model, Session, write_model
from pagesight.training.tree.pages import read_tables
from pagesight.training.tree.questions import as_in_paper
from pagesight.tree.columns import Table
from pagesight.tree.estimate import FORESTS_KIND
from pagesight.tree.paper.energy import Chances, Weights
from pagesight.tree.paper.features import element_features, pair_features
from pagesight.tree.paper.method import FILES, Forests, Tuning, best_trees
from pagesight.tree.rules import Rules
from pagesight.tree.scores import f1_scores, matrices
from pagesight.tree.table import parents_of

TREES = 40
MOST_LEAVES = 1_500  # keeps the three files within 3 MB
MOST_SAMPLES = 150_000  # for each tree
UNORDERED_EVERY = 5  # one page in five hides its order, so that the forests can do without
# The last share of the pages calibrates and tunes. Data sets list a site's pages together, so these are new sites.
SET_ASIDE = 0.15
TUNING_PAGES = 80
TUNING_ITERATIONS = 10_000
SIBLING_WEIGHTS = (0.003, 0.03, 0.3)
LEAF_WEIGHTS = (0.003, 0.03, 0.3)
TEMPERATURES = (0.05, 0.2)
CHECKED_ROWS = 2_000
# ONNX holds thresholds in 32 bits, so a value that lies on one may take the other branch in a tree or two.
MEAN_TOLERANCE = 1e-3
CARD = """\
# Tree forests

The tree model of Kikuchi et al., "Modeling Visual Containment for Web Page Layout Optimization" (2021), section 4.3.
It is the baseline that `method: "paper"` selects.

- **Architecture:** random forests of {trees} trees with at most {leaves:,} leaves for ancestors, siblings and leaves,
  each calibrated by a sigmoid, over 14 features of an element.
- **Training:** {fitted:,} measured screens, seed {seed}; {aside:,} more calibrate the forests.
- **Tuning:** a grid search on {tuned} of the latter chose the energy weights {weights} (ancestor, sibling, leaf) and
  the starting temperature {temperature:g}, for the best mean F1.
- **Data:** {credit}
"""


def train_forests(data: Sequence[Path], out: Path, seed: int, credit: str) -> Model:
    """Write the model into `out`. It takes a few minutes and keeps no checkpoint."""
    sets = [read_tables([folder], "train") for folder in data]
    cuts = [int(len(pages) * (1 - SET_ASIDE)) for pages in sets]
    fitted = [page for pages, cut in zip(sets, cuts, strict=True) for page in pages[:cut]]
    aside = [page for pages, cut in zip(sets, cuts, strict=True) for page in pages[cut:]]
    graphs = [
        _fit_forest(_examples(fitted, relation), _examples(aside, relation), seed)
        for relation in track(range(len(Chances._fields)), "forests")
    ]
    tuned_on = [aside[index] for index in np.random.default_rng(seed).permutation(len(aside))[:TUNING_PAGES]]
    weights, temperature = _tune(Forests(graphs), tuned_on, seed)
    files = {name: gzip.compress(graph, mtime=0) for name, graph in zip(FILES, graphs, strict=True)}
    counts = {"trees": TREES, "leaves": MOST_LEAVES, "fitted": len(fitted), "aside": len(aside), "tuned": len(tuned_on)}
    card = CARD.format(seed=seed, weights=tuple(weights), temperature=temperature, credit=credit, **counts)
    return write_model(
        out, FORESTS_KIND, "forests", files, {"weights": weights._asdict(), "temperature": temperature}, card
    )


def _examples(pages: Sequence[Table], relation: int) -> tuple[Floats, Bools]:
    """Features and truths for one of the three relations: every true case, and all others as negatives."""
    inputs, truths = [], []
    for index, page in enumerate(pages, 1):
        features = element_features(as_in_paper(page, ordered=index % UNORDERED_EVERY > 0))
        truth = matrices(parents_of(page))[relation]
        other = ~np.eye(len(truth), dtype=bool)
        inputs.append(features if truth.ndim == 1 else pair_features(features)[other.ravel()])
        truths.append(truth if truth.ndim == 1 else truth[other])
    if not truths or len(np.unique(np.concatenate(truths))) < 2:
        raise InvalidInput("There are too few pages with nested elements to learn from.", fix="Add more pages.")
    return np.concatenate(inputs), np.concatenate(truths)


def _fit_forest(fitted: tuple[Floats, Bools], aside: tuple[Floats, Bools], seed: int) -> bytes:
    inputs, truths = (np.concatenate(parts) for parts in zip(fitted, aside, strict=True))
    split = np.split(np.arange(len(truths)), [len(fitted[1])])
    forest = RandomForestClassifier(
        TREES,
        max_leaf_nodes=MOST_LEAVES,
        max_features=0.3,
        min_samples_leaf=3,
        max_samples=min(MOST_SAMPLES, len(fitted[1])),
        random_state=seed,
    )
    model = CalibratedClassifierCV(forest, method="sigmoid", cv=[split], ensemble=True).fit(inputs, truths.astype(int))
    exported = to_onnx(
        model,
        initial_types=[("features", FloatTensorType([None, inputs.shape[1]]))],
        options={"zipmap": False},
        name="forest",
    )
    graph, checked = bytes(exported.SerializeToString()), inputs[-CHECKED_ROWS:]
    if np.abs(Session(graph).run(features=checked)[1] - model.predict_proba(checked)).mean() > MEAN_TOLERANCE:
        raise BadModel("A forest's ONNX export does not agree with the trained forest.")
    return graph


def _tune(forests: Forests, pages: Sequence[Table], seed: int) -> Tuning:
    """Only the ratios of the weights to the temperature matter, so the ancestors' weight stays 1."""
    tables = [as_in_paper(page) for page in pages]
    cases = [(forests.chances(table), Rules(table, Limits().depth)) for table in tables]

    def mean_f1(tuning: Tuning) -> float:
        trees = [best_trees(chances, rules, tuning, TUNING_ITERATIONS, seed)[0] for chances, rules in cases]
        return float(np.mean(f1_scores(zip(trees, map(parents_of, pages), strict=True))))

    grid = product(SIBLING_WEIGHTS, LEAF_WEIGHTS, TEMPERATURES)
    return max(
        track([Tuning(Weights(1.0, sibling, leaf), heat) for sibling, leaf, heat in grid], "weights"), key=mean_f1
    )
