"""Which parts of a draft were placed by eye, and how roughly. What was placed exactly is left alone."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.tidy.beliefs import Beliefs, evidence, unit_variance

DEVIATIONS_PX = np.array([2.0, 3.0, 4.5, 6.0, 8.0, 11.0, 15.0])  # the degrees of roughness that are compared
EXACT_PX = 1.0  # a hunch this near to true holds already
# On finished pages some of what is in line to the eye is off by a little: baselines, icons, the side bearings of text.
OPTICAL_SHARE, OPTICAL_PX = 0.25, 3.0
# Log odds. A family is taken for clean until its own hunches, or those of the rest of the page, say otherwise.
DOUBT_NEEDED = 2.0
PAGE_VOICE = 8.0
TELLING = -2.0  # a prior above which a hunch that holds exactly is a sign of care, not of chance


class Roughness(NamedTuple):
    deviation: float
    """The typical error of a rough element, in px; 0 if there is none."""
    rough: Bools
    """(N,) the elements of families that were placed by eye."""
    settled: Bools
    """(2, N) the elements that are exactly in line with anything but their own content, along x and y."""


def assess(problem: Problem, beliefs: Beliefs) -> Roughness:
    """Judge each family of siblings by whether its hunches are true exactly, or only roughly."""
    count = len(problem)
    parent = np.append(np.where(problem.parent == NO_PARENT, count, problem.parent), -1)
    # Rows are in depth-first order, so a hunch's last element is a child of the family that it is about.
    family = parent[np.where(beliefs.rows == count, -1, beliefs.rows).max(1)]
    involved = parent[beliefs.rows] == family[:, None]
    local = (involved | (beliefs.rows == family[:, None]) | (beliefs.rows == count)).all(1)
    local &= (beliefs.rows[:, 1] != count) | (family == count)

    variances = np.append(0, DEVIATIONS_PX**2)[:, None] * unit_variance(beliefs.rows, count)
    seen = evidence(beliefs.error, variances)
    seen[0] = np.logaddexp(
        seen[0] + np.log(1 - OPTICAL_SHARE), evidence(beliefs.error, OPTICAL_PX**2) + np.log(OPTICAL_SHARE)
    )
    fit = np.logaddexp(0, beliefs.prior + seen)
    gains = np.array([np.bincount(family[local], row[local], count + 1) for row in fit[1:] - fit[0]])
    level = gains.clip(0).sum(1).argmax()
    rough = _rough_families(gains[level], count)[parent[:-1]]

    holds = (np.abs(beliefs.error) <= EXACT_PX) & (beliefs.prior > TELLING)
    frames = np.pad(problem.ancestors, (0, 1))[beliefs.rows[:, :, None], beliefs.rows[:, None]].any(2)
    settled = np.zeros((2, count + 1), dtype=bool)
    hunch, place = np.nonzero(~frames & holds[:, None])
    settled[beliefs.axis[hunch], beliefs.rows[hunch, place]] = True
    if not rough.any():
        return Roughness(0.0, rough, settled[:, :-1])
    best = fit[1:, np.append(rough, True)[beliefs.rows].all(1)].sum(1).argmax()
    return Roughness(float(DEVIATIONS_PX[best]), rough, settled[:, :-1])


def _rough_families(gains: Floats, canvas: int) -> Bools:
    """By parent row, from each family's log likelihood ratio of rough to clean.

    The insides of blocks are judged together, apart from the canvas: whole blocks dragged by eye are the usual draft.
    """
    insides = gains[:canvas].sum()
    others = np.append(insides - gains[:canvas] + min(gains[canvas], 1), insides)
    return np.asarray(gains + others.clip(-PAGE_VOICE, PAGE_VOICE) > DOUBT_NEEDED)
