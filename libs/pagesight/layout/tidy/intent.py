"""Overlaps that are clearly meant: a badge on a corner, an avatar on a cover's edge, a caption on a picture."""

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.layout.problem import CONTAINER, IMAGE, INPUT, NO_PARENT, TEXT, Problem
from pagesight.layout.validity import overlapping, shared_extent

BADGE_SHARE = 0.6  # a badge's sides are at most this share of its host's
BADGE_ASPECT = 4.0
LARGEST_BADGE_PX = 120.0
RIDER_AREA_SHARE = 0.5
# To straddle an edge, both the part inside and the part outside must be too large for a slip of the hand.
LEAST_STRADDLE_PX = 3.0
LEAST_STRADDLE_SHARE = 0.2
CORNER_SLIPS, EDGE_SLIPS = 1.0, 3.0  # in deviations of the draft; two slips at once are rarer than one
COLLISION_SLIPS = 4.0


def deliberate_overlaps(problem: Problem, boxes: Floats, deviation: float) -> Ints:
    """(K, 2) hosts and their riders, among siblings and between parents and children.

    `deviation` is how far, in px, this draft's elements typically are from where they were meant to be.
    """
    first, second = problem.sibling_pairs
    children = np.flatnonzero(problem.parent != NO_PARENT)
    host = np.concatenate([first, second, problem.parent[children]])
    rider = np.concatenate([second, first, children])
    inside = shared_extent(boxes[host], boxes[rider])
    area = boxes[:, 2:].prod(1)
    possible = (inside > 0).all(1) & (area[rider] <= RIDER_AREA_SHARE * area[host]) & (problem.label[host] != TEXT)
    possible &= ~np.isnan(problem.boxes[host, 0] + problem.boxes[rider, 0])
    host, rider, inside = host[possible], rider[possible], inside[possible]

    size, host_size = boxes[rider, 2:], boxes[host, 2:]
    straddle = np.minimum(inside, size - inside)
    straddle *= (straddle >= np.maximum(LEAST_STRADDLE_PX, LEAST_STRADDLE_SHARE * size)) & (size < host_size)
    within = size - inside <= 1
    off_centre = np.abs(boxes[rider, :2] + size / 2 - boxes[host, :2] - host_size / 2)
    is_frame = np.isin(problem.label[host], (IMAGE, CONTAINER))
    compact = (size.max(1) <= np.minimum(BADGE_ASPECT * size.min(1), LARGEST_BADGE_PX)) & (
        size <= BADGE_SHARE * host_size
    ).all(1)

    on_corner = compact & (straddle > CORNER_SLIPS * deviation).all(1)
    centred = within & (off_centre <= 1 + deviation)
    on_edge = (
        is_frame & (problem.label[rider] != TEXT) & ((straddle > EDGE_SLIPS * deviation) & centred[:, ::-1]).any(1)
    )
    on_blank = within.all(1) & problem.is_leaf[host] & (is_frame | (problem.label[host] == INPUT))
    # What lies on a block that also runs into other things was covered by it, not put there.
    meant = on_corner | on_edge | on_blank
    collisions = overlapping(problem, boxes, LEAST_STRADDLE_PX + COLLISION_SLIPS * deviation)
    explained = np.sort(np.stack([host, rider], 1)[meant]) @ (len(problem), 1)
    astray = collisions[~np.isin(collisions @ (len(problem), 1), explained)]
    covered = np.isin(host, astray) & (problem.parent[rider] != host) & ~on_corner
    return np.asarray(np.stack([host, rider], 1)[meant & ~covered])
