"""Tidy: judge how rough the draft is, pull heaps apart, snap to what was meant, and make the result valid."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pagesight.api.layouts import LayoutOptions
from pagesight.arrays import Bools, Floats, Ints
from pagesight.errors import CannotFit
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.repair import repair
from pagesight.layout.repair.bonds import Bonds
from pagesight.layout.tidy.beliefs import Beliefs, SnapPrior, bundled_prior
from pagesight.layout.tidy.draft import even_sizes, starting_boxes
from pagesight.layout.tidy.drops import DROP_GAP_PX, rehome
from pagesight.layout.tidy.intent import deliberate_overlaps
from pagesight.layout.tidy.roughness import EXACT_PX, Roughness, assess
from pagesight.layout.tidy.snapping import snap
from pagesight.layout.validity import corners, escaping, overlapping

SLIP_GAP_PX = 4  # left between things that overlapped by a slip of the hand
DROP_DEVIATIONS = 5  # an overlap deeper than this many deviations of the draft is no slip
GRAZE_PX = 10.0  # nor is one on a clean page, if it is deeper than this
DROPPED_PX = 14.0  # how far a block that was pulled off another may be from a good place
# An element of a clean family that is in line with nothing was perhaps nudged by mistake. Finished pages have
# near misses too, so it moves only for a hunch among like siblings that is this likely (log odds), before and after
# seeing the error, and only from further off than an optical adjustment.
STRAY_SLIP_PX = 2.0
STRAY_PX, STRAY_PRIOR, STRAY_ODDS = 4.0, 3.0, 4.0
SETTLED_WEIGHT = 2.0  # extra reluctance to move, for each axis on which an element is in line already
NEW_WEIGHT = 0.1  # an element that came without a box
OUT_OF_SCOPE_WEIGHT = 20.0
HALF_UP = 0.5 + 1e-6  # edges that snapped to one half pixel must all round the same way
SIZE_SLIP_DEVIATIONS = 1.5
ALIKE_PX = 3.0  # suggestions whose edges all agree within this are one suggestion


class Manner(NamedTuple):
    """One way to tidy."""

    least_odds: float
    """The log odds that a hunch needs."""
    boldness: float = 1
    """Scales how far elements are thought to be from their places."""
    lean: float = 1
    """Above 1, overlaps are rather undone downwards; below 1, sideways."""


# The best guess, a firm hand, a light touch, and the other ways out of an overlap.
MANNERS = (Manner(-1), Manner(-3, 1.6, 4), Manner(2, 0.7), Manner(-1, 1, 0.25), Manner(-1, 1, 1e3), Manner(-4, 2.5))


@dataclass(frozen=True, eq=False)
class Draft:
    """What is known about a draft before choosing a manner."""

    problem: Problem
    boxes: Floats
    beliefs: Beliefs
    roughness: Roughness
    layered: Ints
    in_scope: Bools
    reach: float | None

    @cached_property
    def bonds(self) -> Bonds:
        return Bonds(self.problem, self.layered)

    @cached_property
    def free(self) -> Bools:
        """(N,) the elements that may be snapped. The others at most make room."""
        return self.in_scope & ~self.bonds.pinned

    @cached_property
    def weights(self) -> Floats:
        """(N,) reluctance to move."""
        careful = (self.roughness.settled & ~self.roughness.rough).sum(0)
        own = np.where(np.isnan(self.problem.boxes[:, 0]), NEW_WEIGHT, 1 + SETTLED_WEIGHT * careful)
        return np.where(self.in_scope, own, OUT_OF_SCOPE_WEIGHT)

    def repair(self, boxes: Floats, gap: float, lines: Ints, lean: float) -> Floats:
        return repair(
            self.problem,
            boxes,
            weights=self.weights,
            reach=self.reach,
            gap=gap,
            layered=self.layered,
            lines=lines,
            lean=lean,
            airy=self.free & self.roughness.rough,
        )


def tidy(problem: Problem, options: LayoutOptions, prior: SnapPrior | None = None) -> list[Floats]:
    """Up to `options.count` different (N, 4) sets of boxes, best first. A clean page comes back exactly as it is.

    Raises `CannotFit` if no valid layout is found within the locks, the groups and `max_change`.
    """
    if not len(problem):
        return [problem.boxes]
    prior = prior or bundled_prior()
    boxes = starting_boxes(problem)
    beliefs = prior.beliefs(problem, boxes)
    roughness = assess(problem, beliefs)
    layered = deliberate_overlaps(problem, boxes, roughness.deviation)
    reach = None if options.max_change is None else options.max_change * problem.canvas.width
    draft = Draft(problem, boxes, beliefs, roughness, layered, problem.in_scope(options.scope), reach)
    found = [_tidy(draft, MANNERS[0], prior)]
    for manner in MANNERS[1:]:
        if len(found) == options.count or np.array_equal(found[0], problem.boxes):
            break
        try:
            variant = _tidy(draft, manner, prior)
        except CannotFit:
            continue
        if all(np.abs(corners(variant) - corners(other)).max() > ALIKE_PX for other in found):
            found.append(variant)
    return found


def _tidy(draft: Draft, manner: Manner, prior: SnapPrior) -> Floats:
    problem, boxes = draft.problem, draft.boxes
    deviation, rough, settled = draft.roughness
    errors = np.tile(deviation * rough, (2, 1))
    if draft.reach is None and rough.any():
        boxes = even_sizes(problem, boxes, draft.free & rough, SIZE_SLIP_DEVIATIONS * deviation * manner.boldness)
    slip = max(GRAZE_PX, DROP_DEVIATIONS * deviation)
    if _is_faulty(problem, draft.bonds, boxes, slip):
        parted = _part(draft, boxes, manner, slip)
        shift = np.vstack([parted[:, :2] - boxes[:, :2], [0, 0]])
        moved = (np.abs(shift[:-1] - shift[problem.parent]) > EXACT_PX + 2 * deviation).any(1)
        errors, boxes = np.maximum(errors, DROPPED_PX * (moved & ~settled)), parted
    beliefs = draft.beliefs if np.array_equal(boxes, draft.boxes) else prior.beliefs(problem, boxes)
    snapped, lines = boxes.copy(), [_exact_lines(beliefs, len(problem), rough)]
    for axis in range(2):
        shifts, accepted = _snap(draft, beliefs, axis, errors[axis], manner)
        whole = np.floor(boxes[:, axis] + shifts + HALF_UP)
        snapped[:, axis] = np.where((np.abs(shifts) < 0.5) & ~(draft.free & rough), boxes[:, axis], whole)
        lines.append(_lines(beliefs, accepted, len(problem)))
    if np.array_equal(snapped, problem.boxes) and not _is_faulty(problem, draft.bonds, snapped, EXACT_PX):
        return snapped
    return draft.repair(snapped, SLIP_GAP_PX, np.vstack(lines), manner.lean)


def _part(draft: Draft, boxes: Floats, manner: Manner, slip: float) -> Floats:
    """Undo overlaps deeper than a `slip`: move the intruder or, if there is no place for it, make room."""
    problem = draft.problem
    if manner.lean == 1:
        boxes = rehome(problem, boxes, draft.bonds, draft.weights, slip, np.inf if draft.reach is None else draft.reach)
    if not _is_faulty(problem, draft.bonds, boxes, slip):
        return boxes
    lines = _exact_lines(draft.beliefs, len(problem), draft.roughness.rough)
    return draft.repair(boxes, DROP_GAP_PX, lines, manner.lean)


def _snap(draft: Draft, beliefs: Beliefs, axis: int, errors: Floats, manner: Manner) -> tuple[Floats, Ints]:
    """Snap along one axis the elements that have `errors` (N,) px, and any stray with a plain place to go."""
    off = (errors > 0) | draft.problem.ancestors[errors > 0].any(0)
    of_rough = np.append(off, False)[beliefs.rows].any(1)
    plain = (beliefs.axis == axis) & (beliefs.prior >= STRAY_PRIOR) & (np.abs(beliefs.error) > STRAY_SLIP_PX)
    elements = np.where(beliefs.rows == len(errors), beliefs.rows[:, :1], beliefs.rows)
    for trait in (draft.problem.parent, draft.problem.label):
        plain &= np.ptp(np.append(trait, 0)[elements], axis=1) == 0
    plain &= ~of_rough & (beliefs.rows[:, 1] != len(errors))
    stray = np.isin(np.arange(len(errors)), beliefs.rows[plain]) & ~draft.roughness.settled[axis]
    least_odds = np.where(of_rough, manner.least_odds, np.where(plain, STRAY_ODDS, np.inf))
    spread = _spread(draft, errors * manner.boldness, stray)
    return snap(beliefs, axis, spread, least_odds, np.inf if draft.reach is None else draft.reach)


def _is_faulty(problem: Problem, bonds: Bonds, boxes: Floats, slack: float) -> bool:
    """Whether anything overlaps or escapes by more than `slack` px without being meant to."""
    escapes = escaping(problem, boxes, slack) & ~bonds.bound_to_parent
    return bool(escapes.any() or not bonds.joined(*overlapping(problem, boxes, slack).T).all())


def _spread(draft: Draft, errors: Floats, stray: Bools) -> Floats:
    """(N + 1, N + 1) covariance of position errors. An element with no error (N,) of its own shares its parent's."""
    causes = np.zeros((len(errors) + 1, len(errors)))
    for index in np.flatnonzero(draft.free):
        if (leader := draft.bonds.leader[index]) != index:
            causes[index] = causes[leader]
        elif errors[index]:
            causes[index, index] = errors[index]
        else:
            causes[index] = causes[draft.problem.parent[index]]
            causes[index, index] = STRAY_PX * stray[index]
    return causes @ causes.T


def _exact_lines(beliefs: Beliefs, count: int, rough: Bools) -> Ints:
    """The likely lines that hold already among carefully placed elements."""
    careful = ~np.append(rough, False)[beliefs.rows].any(1)
    return _lines(beliefs, np.flatnonzero((np.abs(beliefs.error) <= EXACT_PX) & (beliefs.prior > 0) & careful), count)


def _lines(beliefs: Beliefs, hunches: Ints, count: int) -> Ints:
    """(K, 3) the two elements and the axis of those `hunches` that are lines; the canvas becomes `NO_PARENT`."""
    hunches = hunches[beliefs.is_line[hunches]]
    pairs = beliefs.rows[hunches, :2]
    return np.column_stack([np.where(pairs == count, NO_PARENT, pairs), beliefs.axis[hunches]])
