"""Choose which sibling goes on which side of which, from the gentlest remedy to the strongest."""

from collections.abc import Iterator

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.errors import CannotFit, name_ids
from pagesight.layout.problem import BUTTON, INPUT, NO_PARENT, TEXT, Problem
from pagesight.layout.repair.bonds import NO_PAIRS, Bonds
from pagesight.layout.repair.packing import pack
from pagesight.layout.repair.placing import Placement, Task, X, Y, place, sides_of
from pagesight.layout.repair.sizing import smallest, within_room
from pagesight.layout.validity import EXACT_PX, corners, escaping, shared_extent

NO_LINES = np.empty((0, 3), dtype=np.intp)
NEAR_PX = 12.0  # pairs that face each other within this are watched from the start; others once they meet
WATCHING_ROUNDS = 5  # after these, every pair is watched
TURNING_ROUNDS = 3
HEAP_PX = 48.0  # with an overlap this deep, the nearest free place may be cheaper than pushing
SHRINK_SCALES = (0.85, 0.7, 0.5)
TOUCHING_PX = 3.0  # closer than this, text looks stuck to its neighbour
SMALL_GAP_SHARE = 0.5  # a clearance is at most this share of the smaller element's shorter side


def repair(
    problem: Problem,
    boxes: Floats,
    *,
    weights: Floats | None = None,
    reach: float | None = None,
    gap: float = 0,
    layered: Ints = NO_PAIRS,
    lines: Ints = NO_LINES,
    lean: float = 1,
    airy: Bools | None = None,
) -> Floats:
    """The valid (N, 4) boxes nearest to `boxes`, or `CannotFit` naming the elements in the way.

    Values are whole pixels, except those that equal the design's own. Locks and groups hold, and overlaps that
    they cause stay. A parent may grow; sizes shrink only if nothing else fits, and then text reflows and pictures
    keep their shape. Without a canvas height the page grows downwards.

    Args:
        weights: (N,) each element's reluctance to move, 1 by default.
        reach: how many pixels any edge may stray from the design's own box.
        gap: the clearance to leave, where there is room, between things that overlapped.
        layered: (K, 2) pairs that overlap on purpose.
        lines: (K, 3) pairs that are in line, and the axis along which they should move together.
        lean: above 1, overlaps are rather undone downwards; below 1, sideways.
        airy: (N,) texts and controls that get the clearance even where they only nearly touch.
    """
    if not len(problem):
        return boxes
    bonds = Bonds(problem, layered)
    whole = np.where(boxes == problem.boxes, boxes, np.maximum(boxes.round(), (-np.inf, -np.inf, 1, 1)))
    start = bonds.impose(whole)
    overhanging = bonds.bound_to_parent & escaping(problem, start)
    first, second = problem.sibling_pairs
    meant = bonds.joined(first, second) & (shared_extent(start[first], start[second]) > EXACT_PX).all(1)
    first, second = first[~meant], second[~meant]
    start = within_room(problem, start, bonds.rigid | overhanging)
    weights = np.ones(len(problem)) if weights is None else weights
    gaps, margins = _clearances(problem, start, first, second, gap, airy)
    reach = np.inf if reach is None else reach
    task = Task(problem, bonds, start, weights, reach, lines, overhanging, first, second, gaps, margins)
    failures = []
    for attempts in _remedies(task, lean):
        best = min(attempts, key=lambda attempt: (attempt.faulty.any(), attempt.price))
        if not best.faulty.any():
            return best.boxes
        failures.append(best)
    raise _refusal(task, min(failures, key=lambda failure: failure.price).faulty)


def _remedies(task: Task, lean: float) -> Iterator[list[Placement]]:
    """Push apart; move to free places; and only then shrink."""
    problem, bonds, sizes = task.problem, task.bonds, task.boxes[:, 2:]

    def packed(least: Floats, scale: float, *, tight: bool) -> Placement:
        guide = pack(problem, task.boxes, least, bonds, scale, tight=tight)
        return _follow(task, guide, _depths(task, guide).argmin(1), least)

    rounded = np.where(bonds.rigid[:, None], sizes, np.maximum(sizes - (sizes % 1 > 0), np.minimum(sizes, 1)))
    pushed = _push(task, lean, rounded)
    if not pushed.faulty.any() and (lean != 1 or _depths(task, task.boxes).min(1).max(initial=0) < HEAP_PX):
        yield [pushed]
    least = np.where(bonds.rigid[:, None], sizes, np.minimum(smallest(problem, sizes), rounded))
    _refuse_overfull(task, least)
    yield [pushed, packed(rounded, 1, tight=False)]
    yield [packed(rounded, 1, tight=True)]
    yield [_push(task, lean, least), packed(least, SHRINK_SCALES[0], tight=False)]
    for scale in SHRINK_SCALES:
        yield [packed(least, scale, tight=True)]


def _push(task: Task, lean: float, least: Floats) -> Placement:
    """Part each overlap along its shallower axis, and turn those that find no room that way."""
    problem, boxes = task.problem, task.boxes
    depths = _depths(task, boxes)
    overlap = depths.min(1) > 0
    axis = (depths * np.where(overlap[:, None], (lean, 1), 1)).argmin(1)
    frames = np.vstack([boxes[:, 2:], [problem.canvas.width, problem.canvas.height or np.inf]])
    cramped = least[task.first] + least[task.second] > frames[problem.parent[task.first]]
    axis[overlap & cramped[:, X]] = Y
    axis[overlap & cramped[:, Y] & ~cramped[:, X]] = X
    turned = np.zeros(len(axis), dtype=bool)
    placement = _follow(task, boxes, axis, least)
    for _ in range(TURNING_ROUNDS):
        stuck = placement.clashing & ~turned
        if not stuck.any():
            break
        axis, turned = np.where(stuck, 1 - axis, axis), turned | stuck
        placement = _follow(task, boxes, axis, least)
    return placement


def _follow(task: Task, guide: Floats, axis: Ints, least: Floats) -> Placement:
    """Place with the sides that the boxes in `guide` have along `axis` (P,), watching more pairs as they meet."""
    sides = sides_of(task, guide, axis)
    watched: Bools = _depths(task, task.boxes)[np.arange(len(axis)), 1 - axis] > -NEAR_PX
    for _ in range(WATCHING_ROUNDS):
        placement = place(task, sides, watched, least)
        if not (placement.clashing & ~watched).any():
            return placement
        watched = watched | placement.clashing
    return place(task, sides, np.ones_like(watched), least)


def _depths(task: Task, boxes: Floats) -> Floats:
    """(P, 2) how far each pair would have to move to part along x and y; a negative value is their gap."""
    first, second = corners(boxes[task.first]), corners(boxes[task.second])
    return np.asarray(np.minimum(first[:, 2:] - second[:, :2], second[:, 2:] - first[:, :2]))


def _clearances(
    problem: Problem, boxes: Floats, first: Ints, second: Ints, gap: float, airy: Bools | None
) -> tuple[Floats, Floats]:
    """Room for pairs (P,) that overlap, and for the sides (N, 4) of text that crosses its parent's edge."""
    wanted = np.floor(np.minimum(gap, SMALL_GAP_SHARE * boxes[:, 2:].min(1)))
    worded = np.isin(problem.label, (TEXT, BUTTON, INPUT))
    too_close = np.where(worded & (False if airy is None else airy), -TOUCHING_PX, 1)
    depth = shared_extent(boxes[first], boxes[second]).min(1)
    gaps = (depth > np.minimum(too_close[first], too_close[second])) * np.minimum(wanted[first], wanted[second])
    frames = problem.with_canvas(boxes)[problem.parent]
    outside = (corners(frames) - corners(boxes)) * (1, 1, -1, -1) > too_close[:, None] + EXACT_PX
    spare = np.tile(frames[:, 2:] - boxes[:, 2:], 2).clip(0) // 2
    return gaps, outside * np.minimum((wanted * worded)[:, None], spare)


def _refuse_overfull(task: Task, least: Floats) -> None:
    """Spare the search when the blocks on the canvas would cover more than all of it even at their smallest."""
    problem = task.problem
    blocks = np.flatnonzero((problem.parent == NO_PARENT) & ~task.bonds.rigid & ~task.bonds.pinned)
    if least[blocks].prod(1).sum() > problem.canvas.width * (problem.canvas.height or np.inf):
        raise _refusal(task, np.isin(np.arange(len(problem)), blocks))


def _refusal(task: Task, faulty: Bools) -> CannotFit:
    ids = [task.problem.ids[index] for index in np.flatnonzero(faulty)]
    bounded = np.isfinite(task.reach)
    return CannotFit(
        f"There is no room for {name_ids(ids)}{' within max_change' if bounded else ''}.",
        field="max_change" if bounded else "design.elements",
        fix=f"{'Raise max_change, enlarge' if bounded else 'Enlarge'} the canvas"
        f"{' or leave out its height' if task.problem.canvas.height else ''}"
        ", remove locks or groups, or send smaller elements.",
        elements=ids,
    )
