"""The least movement that makes boxes valid, once it is known which sibling lies on which side of which."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.problem import CONTAINER, NO_PARENT, Problem
from pagesight.layout.repair.bonds import Bonds
from pagesight.layout.repair.sizing import heights_at, keeps_ratio
from pagesight.layout.repair.tension import ORIGIN, Wishes
from pagesight.layout.validity import EXACT_PX, corners, escaping, shared_extent

X, Y = 0, 1
# Prices of one pixel, against 1 for moving an element inside its parent.
CARRIED = 0.2  # moving with a parent
LATER_YIELDS = 0.1  # the first element in reading order costs this much more to move than the last
OUT_OF_LINE = 3.0
CRAMPED = 10.0
GROWTH = 12.0
SHRINKAGE = 2_000.0
# What must hold is priced too, so there is always a solution, and it shows what cannot hold. Overlap is the
# cheapest of these, since another choice of sides may cure it.
OVERLAP, ESCAPE, LOCK = 1e5, 1e6, 1e8


@dataclass(frozen=True, eq=False)
class Task:
    """What stays the same while different sides are tried."""

    problem: Problem
    bonds: Bonds
    boxes: Floats
    """(N, 4) where everything would like to be."""
    weights: Floats
    """(N,) reluctance to move."""
    reach: float
    lines: Ints
    """(K, 3) two elements and the axis along which they would like to move together."""
    overhanging: Bools
    """(N,) the elements that locks, groups or their author hold partly outside their parent."""
    first: Ints
    second: Ints
    """(P,) the pairs of siblings that must not overlap."""
    gaps: Floats
    """(P,) the clearance that each pair would like."""
    margins: Floats
    """(N, 4) the clearance that each element would like from its parent's left, top, right and bottom."""


class Sides(NamedTuple):
    """For each of a task's (P,) pairs: along `axis`, element `near` comes before element `far`."""

    axis: Ints
    near: Ints
    far: Ints


class Placement(NamedTuple):
    boxes: Floats
    price: float
    clashing: Bools
    """(P,) the pairs that still overlap."""
    faulty: Bools
    """(N,) the elements that overlap, escape or stray too far."""


def sides_of(task: Task, boxes: Floats, axis: Ints) -> Sides:
    """Each pair in the order of its centres along `axis` (P,); the reading order breaks ties."""
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    swapped = centres[task.first, axis] > centres[task.second, axis]
    return Sides(axis, np.where(swapped, task.second, task.first), np.where(swapped, task.first, task.second))


def place(task: Task, sides: Sides, watched: Bools, least: Floats) -> Placement:
    """Solve across, then down. Only `watched` (P,) pairs are kept apart; sizes may fall to `least` (N, 2)."""
    problem, boxes = task.problem, task.boxes.copy()
    scales = keeps_ratio(problem)
    across = _solve_axis(task, boxes, X, sides, watched, least[:, X])
    heights = heights_at(problem, task.boxes[:, 2:], boxes[:, 2])
    lowest = np.where(scales & problem.is_leaf, np.minimum(least[:, Y], heights), heights)
    boxes[:, 3] = heights
    down = _solve_axis(
        task, boxes, Y, sides, watched, np.where(scales | (heights > task.boxes[:, 3]), lowest, least[:, Y])
    )
    squeezed = scales & (boxes[:, 3] < heights - 1)
    widths = np.maximum(np.round(boxes[squeezed, 2] * boxes[squeezed, 3] / heights[squeezed]), 1)
    boxes[squeezed, 0] += (boxes[squeezed, 2] - widths) // 2
    boxes[squeezed, 2] = widths
    clashing = shared_extent(boxes[task.first], boxes[task.second]).min(1) > EXACT_PX
    faulty = escaping(problem, boxes) & ~task.overhanging
    faulty |= (np.abs(corners(boxes) - corners(problem.boxes)) > task.reach + EXACT_PX).any(1)
    faulty[task.first[clashing]] = faulty[task.second[clashing]] = True
    return Placement(boxes, across + down, clashing, faulty)


def _solve_axis(task: Task, boxes: Floats, axis: int, sides: Sides, watched: Bools, least: Floats) -> float:
    """Move `boxes` along one axis, in place, and return the price. Edge i is element i's start, N + i its end."""
    count = len(boxes)
    start, end = np.arange(count), np.arange(count) + count
    wishes = Wishes(np.append(boxes[:, axis], boxes[:, axis] + boxes[:, axis + 2]))
    _wish_to_stay(wishes, task, axis, start, end)
    _wish_for_size(wishes, task, boxes[:, axis + 2], least, start, end)
    _wish_to_be_inside(wishes, task, axis, start, end)
    pairs = _without_implied(sides, np.flatnonzero(watched & (sides.axis == axis)), count)
    wishes.at_least(start[sides.far[pairs]], end[sides.near[pairs]], 0, OVERLAP)
    wishes.at_least(start[sides.far[pairs]], end[sides.near[pairs]], task.gaps[pairs], CRAMPED * (task.gaps[pairs] > 0))
    shifts, price = wishes.solve()
    boxes[:, axis] += shifts[start]
    boxes[:, axis + 2] += shifts[end] - shifts[start]
    return price


def _wish_to_stay(wishes: Wishes, task: Task, axis: int, start: Ints, end: Ints) -> None:
    problem, bonds = task.problem, task.bonds
    weights = task.weights * (1 + LATER_YIELDS * np.linspace(1, 0, len(problem)))
    wishes.keep(start, np.where(problem.parent == NO_PARENT, ORIGIN, problem.parent), weights)
    wishes.keep(start, ORIGIN, np.where(bonds.pinned, LOCK, CARRIED * weights))
    wishes.keep(start, bonds.leader, LOCK * (bonds.leader != start))
    first, second = task.lines[task.lines[:, 2] == axis, :2].T
    wishes.keep(first, second, OUT_OF_LINE)
    if np.isfinite(task.reach):
        for edges, given in zip((start, end), corners(problem.boxes)[:, axis::2].T, strict=True):
            wishes.at_least(edges, ORIGIN, given - task.reach, ESCAPE)
            wishes.at_least(ORIGIN, edges, -given - task.reach, ESCAPE)


def _wish_for_size(wishes: Wishes, task: Task, sizes: Floats, least: Floats, start: Ints, end: Ints) -> None:
    problem, rigid = task.problem, task.bonds.rigid
    grows = ~problem.is_leaf & ~rigid & ~keeps_ratio(problem)
    backdrop = ~problem.is_leaf & (problem.label == CONTAINER)
    wishes.at_least(start, end, -sizes, np.where(grows, GROWTH * task.weights, LOCK))
    wishes.at_least(end, start, sizes, np.where(backdrop, SHRINKAGE / 2, SHRINKAGE))
    wishes.at_least(end, start, np.where(rigid, sizes, np.minimum(least, sizes)), LOCK)


def _wish_to_be_inside(wishes: Wishes, task: Task, axis: int, start: Ints, end: Ints) -> None:
    problem = task.problem
    on_canvas, bound = problem.parent == NO_PARENT, ~task.overhanging
    page = np.where(on_canvas, (problem.canvas.width, problem.canvas.height or np.inf)[axis], 0)
    outer_start, outer_end = (np.where(on_canvas, ORIGIN, edges[problem.parent]) for edges in (start, end))
    before, after = task.margins[:, axis], task.margins[:, axis + 2]
    wishes.at_least(start, outer_start, 0, ESCAPE * bound)
    wishes.at_least(outer_end, end, -page, ESCAPE * bound)
    wishes.at_least(start, outer_start, before, CRAMPED * (bound & (before > 0)))
    wishes.at_least(outer_end, end, after - page, CRAMPED * (bound & (after > 0)))


def _without_implied(sides: Sides, pairs: Ints, count: int) -> Ints:
    """`pairs` less those that a third element between them keeps apart: a list of n then takes n wishes, not n²."""
    if len(pairs) <= count:
        return pairs
    before = np.zeros((count, count), dtype=np.float32)
    before[sides.near[pairs], sides.far[pairs]] = 1
    return np.asarray(pairs[(before @ before)[sides.near[pairs], sides.far[pairs]] == 0])
