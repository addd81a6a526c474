"""A block that was dropped on others goes to a free place nearby, so that the rest of the page can stay."""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.repair.bonds import Bonds
from pagesight.layout.validity import corners, overlapping, shared_extent

DROP_GAP_PX = 24  # left between blocks that were dropped on each other
NEIGHBOURS = 16  # siblings whose edges suggest places
MOST_DROPS = 24  # more than this is a heap, not a page with some blocks astray
# A free place may be this many times further than the depths of the overlaps; beyond that, the others make room.
DETOUR, DETOUR_PX = 4.0, 60.0
FURTHEST_PX = 900.0  # about a screen: any further and its author would think it lost
# How much further a block goes for a place in line with a sibling, as a share of the furthest it may go.
IN_LINE_WORTH, TWIN_WORTH = 0.04, 0.3


def rehome(problem: Problem, boxes: Floats, bonds: Bonds, weights: Floats, slack: float, reach: float) -> Floats:
    """`boxes` (N, 4) with blocks that overlap siblings by more than `slack` px moved, where there is a free place.

    Those with the most overlaps for their `weights` (N,) go first. None goes more than `reach` px along an axis.
    """
    boxes = boxes.copy()
    alone = (np.bincount(bonds.leader, minlength=len(problem))[bonds.leader] == 1) & ~bonds.pinned
    waiting = alone & ~(problem.ancestors & bonds.pinned).any(1)
    for _ in range(MOST_DROPS):
        pairs = overlapping(problem, boxes, slack)
        pairs = pairs[~bonds.joined(*pairs.T)]
        blame = np.bincount(pairs.ravel(), minlength=len(problem)) / weights
        # Of two that are equally to blame, the later in reading order moves; one much less to blame never does.
        blame *= blame >= blame.max() / 2
        if not (blame * waiting).any():
            break
        block = len(problem) - 1 - int((blame * waiting)[::-1].argmax())
        waiting[block] = False
        carried: Bools = problem.ancestors[block] | (np.arange(len(problem)) == block)
        boxes[carried, :2] += _way_out(problem, boxes, block, slack, reach)
    return boxes


def _way_out(problem: Problem, boxes: Floats, block: int, slack: float, reach: float) -> Floats:
    """The (2,) shift to the best free place, or none."""
    parent, box = int(problem.parent[block]), boxes[block]
    siblings = np.array([child for child in problem.children[parent] if child != block])
    others, frame = boxes[siblings], corners(problem.with_canvas(boxes)[parent])
    if parent == NO_PARENT and problem.canvas.height is None:
        frame[3] = np.inf
    depths = shared_extent(box, others).min(1)
    outside = ((frame - corners(box)) * (1, 1, -1, -1)).clip(0)
    furthest = min(DETOUR * (depths.clip(0).sum() + outside.sum()) + DETOUR_PX, FURTHEST_PX)
    near = np.argsort(-depths, kind="stable")[:NEIGHBOURS]
    twins = (problem.label[siblings[near]] == problem.label[block]) & (np.abs(others[near, 2] - box[2]) <= 2)
    (xs, x_costs), (ys, y_costs) = (
        _stops(box, others[near], twins, frame[axis::2], axis, furthest, reach) for axis in range(2)
    )
    across, down = (
        np.minimum(stops[:, None] + box[2 + axis], corners(others)[:, 2 + axis])
        - np.maximum(stops[:, None], others[:, axis])
        for axis, stops in enumerate((xs, ys))
    )
    clearance = np.minimum(across[:, None], down).max(2, initial=-np.inf)
    costs = x_costs[:, None] + y_costs + DETOUR * (clearance + DROP_GAP_PX / 2).clip(0)
    costs[(clearance > slack / 2) | (np.abs(xs - box[0])[:, None] + np.abs(ys - box[1]) > furthest)] = np.inf
    if not np.isfinite(costs).any():
        return np.zeros(2)
    column, row = np.unravel_index(costs.argmin(), costs.shape)
    return np.asarray(np.array([xs[column], ys[row]]) - box[:2])


def _stops(
    box: Floats, others: Floats, twins: Bools, frame: Floats, axis: int, furthest: float, reach: float
) -> tuple[Floats, Floats]:
    """Places to start at along one axis, and their costs in px: in line with a sibling, beside one, or as now."""
    size, starts, lengths = box[2 + axis], others[:, axis], others[:, 2 + axis]
    gaps = np.diff(np.unique(starts[twins])) - size
    gap = gaps[gaps >= 0].min() if (gaps >= 0).any() else DROP_GAP_PX
    in_line, plain = np.where(twins, TWIN_WORTH, IN_LINE_WORTH), np.zeros(len(others))
    in_step = twins * TWIN_WORTH / 2
    stops = [
        box[axis : axis + 1],
        starts,
        starts + (lengths - size) / 2,
        starts - size - DROP_GAP_PX,
        starts + lengths + DROP_GAP_PX,
    ]
    stops += [starts - size - gap, starts + lengths + gap]
    worth = np.concatenate([[0], in_line, in_line * 0.9, plain, plain, in_step, in_step])
    places = np.concatenate(stops).round().clip(frame[0], max(frame[0], frame[1] - size))
    distance = np.abs(places - box[axis])
    return places, np.where(distance <= reach, distance - worth * furthest, np.inf)
