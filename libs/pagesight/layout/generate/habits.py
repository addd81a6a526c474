"""How a style's reference pages depart from what the prior would have done with the same elements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from pagesight.arrays import Floats
from pagesight.layout.generate import features as f
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.parse import blocks_from_boxes
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.structure import COLUMN, FIRST_NODE, MARGINS_NODE, NONE, Structure, X
from pagesight.layout.problem import Problem

MARGIN_LEEWAY = np.array([0.9, 1, 1.1])
WIDEST_FACTOR = 2.5
IN_LINE_PX = 2
STRONGEST_CENTRING = 6.0


@dataclass(frozen=True)
class Habits:
    gaps: float = 1.0
    """A factor on the gaps between siblings."""
    padding: float = 1.0
    """A factor on the padding of parents."""
    margin: float | None = None
    """The page's side margins, as a share of its width."""
    centring: float = 0.0
    """Added to the log-odds that things are centred."""

    @classmethod
    def of(cls, references: Sequence[Problem], prior: Prior) -> Self:
        measured = [_measure(page, prior) for page in references if len(page)]
        if not measured:
            return cls()
        gaps, padding, margins, centred = (np.concatenate(values) for values in zip(*measured, strict=True))
        share = (centred.sum() + 0.5) / (len(centred) + 1)
        return cls(
            _factor(gaps),
            _factor(padding),
            float(np.median(margins)) if len(margins) else None,
            float(np.clip(2 * (logit(share) + 1), -STRONGEST_CENTRING, STRONGEST_CENTRING)),
        )

    def applied_to(self, quantiles: Floats, structure: Structure) -> Floats:
        """The prior's quantiles (T, 9, 3) in this style."""
        styled = quantiles.copy()
        styled[:, f.GAP] *= self.gaps
        styled[structure.frame >= FIRST_NODE, f.INSETS] *= self.padding
        if self.margin is not None:
            styled[MARGINS_NODE, f.INSETS.start] = self.margin * structure.facts.width * MARGIN_LEEWAY
        return styled


def _measure(page: Problem, prior: Prior) -> tuple[Floats, Floats, Floats, Floats]:
    """Log ratios of real to predicted gaps and top padding; the margin; and whether each stacked pair is centred."""
    facts = Facts.of(page)
    structure = Structure.build(facts, blocks_from_boxes(facts, page.boxes))
    margin = f.page_margin(structure, page.boxes)
    edges = structure.bounds(page.boxes, margin)
    real, predicted = f.quantities(structure, edges), prior.predict(structure).quantiles[..., 1]
    ratios = np.log((real.clip(0) + f.FINE_GAP_PX) / (predicted + f.FINE_GAP_PX))
    padded = (structure.up == structure.frame) & (structure.frame >= FIRST_NODE)
    lower = np.flatnonzero((structure.previous != NONE) & (structure.kind[structure.up] == COLUMN))
    lines = f.lines_of(edges)[:, X]
    shared = np.abs(lines[lower] - lines[structure.previous[lower]]) <= IN_LINE_PX
    telling = shared[:, f.START] != shared[:, f.MIDDLE]
    return (
        ratios[~np.isnan(ratios[:, f.GAP]), f.GAP],
        ratios[padded, f.INSETS.start + 1],
        np.array([] if np.isnan(margin) else [margin / facts.width]),
        shared[telling, f.MIDDLE].astype(float),
    )


def _factor(log_ratios: Floats) -> float:
    """Their typical ratio, drawn towards 1 when there are few."""
    return float(np.clip(np.exp(log_ratios.sum() / (len(log_ratios) + 2)), 1 / WIDEST_FACTOR, WIDEST_FACTOR))
