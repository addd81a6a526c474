"""What speaks for each way of arranging one frame's children: the prior, the given boxes, and a designer's habits."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from pagesight.arrays import Bools, Floats
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.features import TALLEST_SCREEN_PX
from pagesight.layout.generate.flaws import run_flaws
from pagesight.layout.generate.parse import LONGEST_CHART, SMALLEST_GAP_PX, gains_from_boxes
from pagesight.layout.generate.prior import Prediction
from pagesight.layout.generate.repeats import agreed, periods
from pagesight.layout.generate.structure import Block, Run, Structure, X
from pagesight.layout.problem import IMAGE, NO_GROUP, Problem
from pagesight.layout.validity import overlapping

CERTAIN = 12.0  # the gain of a pair whose boxes settle it
DRAFT = 3.0  # boxes that do not overlap were placed with care, and say what belongs together
PAIR_SHARE = 0.2  # of the pairs' weight that is left beside spans; a sum over pairs counts one doubt many times
SPAN_FLOOR = 4.0  # the prior is surer of itself than it should be, so no span costs more than this
GALLERY, LONGEST_GALLERY_ITEM = 2.0, 4
BESIDE_LOCKS = 0.25  # the weight of spans in a frame where boxes settle some pairs


class Odds(NamedTuple):
    """For n siblings, in log-odds."""

    pairs: Floats
    """(n, n) the gain of putting two side by side."""
    spans: Floats
    """(n, n, 2) the gain of joining those from one to another along each axis."""
    flaws: Floats
    """(n, n, 2) the cost of a whole row or column that starts and ends there."""
    trust: float
    """The weight of the prior's spans."""

    def score(self, block: Block, start: int = 0) -> tuple[float, int]:
        """What a block gains, and where it ends, given where it starts."""
        if not isinstance(block, Run):
            return 0, start + 1
        total, cuts = 0.0, [start]
        for part in block.parts:
            inner, stop = self.score(part, cuts[-1])
            total += inner + (float(self.pairs[start : cuts[-1], cuts[-1] : stop].sum()) if block.axis == X else 0)
            cuts.append(stop)
        spans = self.spans[..., block.axis]  # a run may be joined up from either end
        joins = sum(spans[start, cut - 1] for cut in cuts[2:]) + sum(spans[cut, stop - 1] for cut in cuts[:-2])
        return total + float(joins / 2 - self.flaws[start, stop - 1, block.axis]), stop


def nearness(count: int) -> Floats:
    """(n, n) the weight of each pair of siblings, as in training."""
    return np.asarray(np.triu(1 / np.sqrt(np.abs(np.subtract.outer(range(count), range(count))).clip(1)), 1))


def odds_by_frame(problem: Problem, structure: Structure, prediction: Prediction, follows: bool) -> dict[int, Odds]:
    """Frames that look alike get their average. With `follows`, given boxes settle the structure."""
    facts, heaped, found = structure.facts, _heaped(problem), {}
    for frames in facts.alike_frames:
        places = [np.ix_(nodes, nodes) for nodes in (structure.node_of[facts.children[frame]] for frame in frames)]
        beside = np.mean([prediction.beside[at] for at in places], axis=0).clip(-CERTAIN / 2, CERTAIN / 2)
        spans = log_expit(np.mean([prediction.spans[at] for at in places], axis=0)).clip(-SPAN_FLOOR)
        for frame in frames:
            held = facts.children[frame]
            boxes, group, locked = problem.boxes[held], problem.group[held], problem.position_locked[held]
            placed = ~np.isnan(boxes[:, 0])
            settled = np.outer(locked, locked) | ((group[:, None] == group) & (group != NO_GROUP))
            settled = np.triu(settled | (follows & np.outer(placed, placed)), 1)
            if len(held) > LONGEST_CHART:  # the prior saw them in sections, and few of their spans whole
                pairs, trust = agreed(beside, facts.look[held]), 0.0
            else:
                pairs, trust = PAIR_SHARE * beside, 1.0
            if not facts.height <= TALLEST_SCREEN_PX:  # nothing else keeps such a page from being one narrow column
                pairs = pairs + GALLERY * _galleries(facts, held)
            if placed.all() and frame not in heaped:
                pairs, trust = pairs / 2 + DRAFT * gains_from_boxes(boxes), trust / 2
            if settled.any():
                pairs = np.where(settled, CERTAIN * gains_from_boxes(boxes), pairs)
                trust *= 0 if follows and placed.all() else BESIDE_LOCKS
            found[frame] = Odds(pairs * nearness(len(held)), trust * spans, run_flaws(facts, held), trust)
    return found


def _galleries(facts: Facts, held: list[int]) -> Bools:
    """(n, n) the pairs from different items of a gallery: three or more like pictures, with or without captions."""
    found, period = np.zeros((len(held), len(held)), dtype=bool), periods(facts.look[held])
    across = facts.width / facts.guess[held, X]
    for start in np.flatnonzero((facts.label[held] == IMAGE) & (across >= 3) & (across <= 8)).tolist():
        lengths, item = np.arange(len(held) + 1) - start, period[start]
        if len(stops := np.flatnonzero((item > 0) & (item <= LONGEST_GALLERY_ITEM) & (lengths >= 3 * item))):
            items = np.arange(lengths[stops[-1]]) // item[stops[-1]]
            found[start : stops[-1], start : stops[-1]] |= items[:, None] != items
    return found


def _heaped(problem: Problem) -> set[int]:
    """The frames in which many of the given boxes overlap."""
    clashes = Counter(problem.parent[overlapping(problem, problem.boxes, 2 * SMALLEST_GAP_PX)[:, 0]].tolist())
    return {frame for frame, count in clashes.items() if count > len(problem.children[frame]) / 5}
