"""Accept hunches one at a time, the likeliest first, as exact observations of a Kalman filter.

Each accepted hunch moves the elements to their expected places and makes those places surer. That strengthens the
hunches that agree with it and rules out those that contradict it.
"""

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.layout.tidy.beliefs import Beliefs, evidence
from pagesight.layout.tidy.hunches import SIGNS

SETTLED_VARIANCE = 1e-6


def snap(beliefs: Beliefs, axis: int, spread: Floats, least_odds: Floats, reach: float) -> tuple[Floats, Ints]:
    """The (N,) shifts along `axis`, and the indices of the hunches that they make true.

    Args:
        spread: (N + 1, N + 1) covariance of the draft's errors in px², zero for the canvas and whatever stays put.
        least_odds: (C,) the log odds that each hunch needs.
        reach: the longest shift allowed.
    """
    open_ = np.flatnonzero(beliefs.axis == axis)
    rows, error, lead = beliefs.rows[open_], beliefs.error[open_], (beliefs.prior - least_odds)[open_]
    variance = spread[rows[:, :, None], rows[:, None]] @ SIGNS @ SIGNS
    spread, shifts, accepted = spread.copy(), np.zeros(len(spread)), []
    while (undecided := variance > SETTLED_VARIANCE).any():
        open_, rows, error, lead, variance = (part[undecided] for part in (open_, rows, error, lead, variance))
        odds = lead + evidence(error, variance)
        best = odds.argmax()
        if odds[best] < 0:
            break
        gain = SIGNS @ spread[rows[best]]
        step = -gain * error[best] / variance[best]
        if np.abs(shifts + step).max() > reach:
            variance[best] = 0
            continue
        shifts += step
        touched = np.flatnonzero(gain)
        spread[touched] -= np.outer(gain[touched] / variance[best], gain)
        error = error + step[rows] @ SIGNS
        variance = variance - (gain[rows] @ SIGNS) ** 2 / variance[best]
        accepted.append(open_[best])
    return shifts[:-1], np.array(accepted, dtype=np.intp)
