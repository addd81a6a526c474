"""The learned prior: what real pages suggest about a design's structure and, given a structure, its geometry."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.layout.generate import features
from pagesight.layout.generate.structure import FIRST_NODE, NONE, Structure
from pagesight.models import Model, Runtime, Session

KIND = "layout"
GRAPH = "prior.onnx"
SECTION_NODES = 52  # about the most elements on a training screen
SECTION_NODES_WITH_RUNS = 80
UNSEEN_LOGIT = -2.0  # nodes that never share a section are probably stacked, and not in line
NOTHING = np.empty(0)


class Prediction(NamedTuple):
    quantiles: Floats
    """(T, 9, 3) in pixels; see `features`."""
    lines: Floats
    """(T, T, 2, 3) log-odds that an earlier and a later node share their start, middle or finish on each axis."""
    beside: Floats = NOTHING
    """(T, T) log-odds that an earlier and a later sibling are side by side."""
    spans: Floats = NOTHING
    """(T, T, 2) log-odds that the siblings from one to the other are whole parts of one row, or of one column."""
    sound: Floats = NOTHING
    """(T,) log-odds that a real page would have each node where the structure has it."""


class Prior:
    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self.version = model.version
        self._session = Session(model.read(GRAPH), runtime)

    def predict(self, structure: Structure) -> Prediction:
        nodes, links, guess = features.inputs(structure)
        count = len(structure)
        coded, coded_weight = np.zeros((count, features.QUANTITIES, len(features.QUANTILES))), np.zeros(count)
        logits = np.zeros((count, count, features.LINES.stop), np.float32)
        logit_weight, sound = np.zeros((count, count), np.float32), np.zeros(count)
        for section, weight in _sections(structure):
            quantiles, pairs, verdicts = self._session.run(nodes=nodes[None, section], links=links[None, section])
            both = np.outer(weight, weight)
            coded[section] += quantiles[0] * weight[:, None, None]
            sound[section] += verdicts[0] * weight
            coded_weight[section] += weight
            logits[np.ix_(section, section)] += pairs[0] * both[..., None]
            logit_weight[np.ix_(section, section)] += both
        unseen = logit_weight == 0
        logits[unseen], logit_weight[unseen] = UNSEEN_LOGIT, 1
        logits /= logit_weight[..., None]
        return Prediction(
            features.decode(coded / coded_weight[:, None, None], guess, features.screen_of(structure)),
            logits[..., features.LINES].reshape(count, count, 2, 3),
            logits[..., features.BESIDE],
            logits[..., features.SPANS],
            sound / coded_weight,
        )


def _sections(structure: Structure) -> Iterator[tuple[Ints, Floats]]:
    """Overlapping stretches of nodes, each with its ancestors, and a weight that trusts the middle of each most."""
    count = len(structure)
    length = SECTION_NODES_WITH_RUNS if structure.runs else SECTION_NODES
    if count <= length:
        yield np.arange(count), np.ones(count)
        return
    starts = np.linspace(FIRST_NODE, count - length + FIRST_NODE, 1 + -(-(count - length) * 2 // length)).astype(int)
    for start in starts:
        stretch = np.arange(start, start + length - FIRST_NODE)
        context, node = set(range(FIRST_NODE)), start
        while node != NONE:
            context |= {node, max(int(structure.previous[node]), 0)}
            node = structure.up[node]
        before = sorted(context - {start})
        yield (
            np.concatenate([before, stretch]),
            np.concatenate([np.full(len(before), 0.1), np.hanning(len(stretch)) + 0.1]),
        )
