"""How a layout does for the goals: one number to search by, and the figures that the caller is shown."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pagesight.api.goals import GoalFigures, Goals, TargetFigures
from pagesight.arrays import Floats
from pagesight.attention.analysis.elements import SEEN_WITHIN_MS, SHARE_DECIMALS

# Shares are per screen, so an element alone on a later screen would otherwise beat one on the first.
SCROLL_ON = 0.4  # what a share is worth against the same on the screen before
LEAST_SHARE = 1e-5
LEAST_FOLLOWED = 0.004  # one viewer in 256: below this, a difference is sampling noise


@dataclass(frozen=True, eq=False)
class Sight:
    """What was seen of the screens that hold the goals' elements. All are by element id."""

    screens: Mapping[str, int]
    shares: Mapping[str, float]
    first_looks: Mapping[str, Floats]
    """(viewers,) ms, infinite for never. Empty if no viewers were simulated."""

    def score(self, goals: Goals) -> float:
        """A logarithm, so that a difference is a factor and no element of several is sacrificed to another."""
        parts = []
        if goals.focus:
            worth = [self.shares.get(name, 0) * SCROLL_ON ** self.screens.get(name, 0) for name in goals.focus]
            parts.append(float(np.log(np.add(worth, LEAST_SHARE)).mean()))
        if goals.sequence:
            times = self._times(goals.sequence)
            reach = SCROLL_ON ** max(self.screens.get(name, 0) for name in goals.sequence)
            parts.append(math.log(reach * ((followed(times) + followed_smoothly(times)) / 2 + LEAST_FOLLOWED)))
        return sum(parts) / len(parts)

    def figures(self, goals: Goals) -> GoalFigures:
        elements = [
            TargetFigures(
                id=name,
                screen=self.screens.get(name),
                attention_share=round(self.shares.get(name, 0), SHARE_DECIMALS),
                seen_3s=self._seen(name, "seen_3s"),
                seen_5s=self._seen(name, "seen_5s"),
            )
            for name in goals.targets
        ]
        focus_share = round(sum(e.attention_share for e in elements if e.id in goals.focus), SHARE_DECIMALS)
        return GoalFigures(
            focus_share=focus_share if goals.focus else None,
            sequence_followed=round(followed(self._times(goals.sequence)), 3) if goals.sequence else None,
            elements=elements,
        )

    def _seen(self, name: str, measure: str) -> float | None:
        times = self.first_looks.get(name)
        return None if times is None else round(float((times < SEEN_WITHIN_MS[measure]).mean()), 3)

    def _times(self, sequence: list[str]) -> Floats:
        """(K, viewers) first looks on one clock: a visitor reaches a screen after all those above it."""
        if not all(name in self.first_looks for name in sequence):
            return np.full((len(sequence), 1), np.inf)
        return np.array([self.first_looks[name] + 1e6 * self.screens[name] for name in sequence])


def runs_upwards(sequence: list[str], screens: Mapping[str, int]) -> tuple[str, str] | None:
    """Two steps of a sequence of which the later lies on an earlier screen, so that nobody can follow it."""
    steps = pairwise(name for name in sequence if name in screens)
    return next(((first, then) for first, then in steps if screens[then] < screens[first]), None)


def followed(times: Floats) -> float:
    """The share of viewers whose first looks (K, viewers) all happen, each after the one before."""
    return float(((times[:-1] < times[1:]).all(0) & np.isfinite(times[-1])).mean())


def followed_smoothly(times: Floats) -> float:
    """The same if looks at the elements were independent: biased, but it sees progress where few viewers follow."""
    chance = np.isfinite(times[0]).astype(float)
    for earlier, later in pairwise(times):
        chance = (chance * (earlier < later[:, None])).mean(1) * np.isfinite(later)
    return float(chance.mean())
