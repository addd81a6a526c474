"""What a change made for attention must not cost: validity, alignment and room to breathe."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.problem import BUTTON, TEXT, Problem
from pagesight.layout.validity import corners, shared_extent

IN_LINE_PX = 1.0
TOUCHING_PX = 3.0


@dataclass(frozen=True, eq=False)
class Craft:
    trespass: Floats
    """How deep each pair of siblings overlaps, then how far each element leaves its parent, in px."""
    aligned: Bools
    """(N,) shares an edge or a centre line with a sibling, or is centred in its parent."""
    cramped: Bools
    """(N,) a text or button that touches a sibling or its parent's edge."""

    @classmethod
    def of(cls, problem: Problem, boxes: Floats) -> Self:
        first, second = problem.sibling_pairs
        frames = problem.with_canvas(boxes)[problem.parent]
        overlap = shared_extent(boxes[first], boxes[second]).min(1)
        inset = ((corners(boxes) - corners(frames)) * (1, 1, -1, -1)).min(1)
        own, framing = lines(boxes), lines(frames)

        def either(pairs: Bools) -> Bools:
            return np.isin(np.arange(len(problem)), [first[pairs], second[pairs]])

        aligned = either(np.abs(own[first] - own[second]).min((1, 2)) <= IN_LINE_PX)
        aligned |= (np.abs(own - framing)[:, 1] <= IN_LINE_PX).any(1)
        cramped = (either(overlap > -TOUCHING_PX) | (inset < TOUCHING_PX)) & np.isin(problem.label, (TEXT, BUTTON))
        return cls(np.concatenate([overlap, -inset]).clip(0), aligned, cramped)

    def matches(self, before: Self) -> bool:
        """Whether this is at least as good as an earlier state of the same problem. Overlaps that it had may stay."""
        return bool(
            (self.trespass <= before.trespass + 1e-6).all()
            and self.aligned.sum() >= before.aligned.sum()
            and self.cramped.sum() <= before.cramped.sum()
        )


def lines(boxes: Floats) -> Floats:
    """(N, 3, 2) the start, centre and end of each box (N, 4) along x and y."""
    return np.asarray(boxes[:, None, :2] + np.array([0, 0.5, 1])[:, None] * boxes[:, None, 2:])
