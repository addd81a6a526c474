"""Overlaps that are clearly meant: a badge on a corner, an avatar on a cover's edge, a caption on a picture."""

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.problem import BUTTON, CONTAINER, GRAPHIC, IMAGE, INPUT, NO_PARENT, TEXT, Problem
from pagesight.layout.validity import overlapping, shared_extent

ROUNDING_PX = 1.0
BADGE_SHARE = 0.6  # a badge's sides are at most this share of its host's
BADGE_ASPECT = 4.0
LARGEST_BADGE_PX = 120.0
RIDER_AREA_SHARE = 0.5
# To straddle an edge, both the part inside and the part outside must be too large for a slip of the hand.
LEAST_STRADDLE_PX = 3.0
LEAST_STRADDLE_SHARE = 0.2
CORNER_SLIPS, EDGE_SLIPS = 1.0, 3.0  # in deviations of the draft; two slips at once are rarer than one
COLLISION_SLIPS = 4.0
BACKED_COVER = 0.85  # the share of a block that lies on a decoration when that is its backdrop
HERO_COVER = 0.6  # the share of a card that lies on a hero picture when it was set there


def deliberate_overlaps(problem: Problem, boxes: Floats, deviation: float) -> Ints:
    """(K, 2) hosts and their riders, among siblings and between parents and children.

    `deviation` is how far, in px, this draft's elements typically are from where they were meant to be.
    """
    first, second = problem.sibling_pairs
    children = np.flatnonzero(problem.parent != NO_PARENT)
    host = np.concatenate([first, second, problem.parent[children]])
    rider = np.concatenate([second, first, children])
    drawn = ~np.isnan(problem.boxes[host, 0] + problem.boxes[rider, 0])
    meet = drawn & (shared_extent(boxes[host], boxes[rider]) > 0).all(1) & (problem.label[host] != TEXT)
    layers = Layers(problem, boxes, host[meet], rider[meet], deviation)
    pairs = np.stack([layers.host, layers.rider], 1)
    certain = layers.on_corner() | layers.on_decoration()
    likely = certain | layers.on_edge() | layers.on_blank() | layers.on_hero()
    # What lies on a block that also runs into other things was covered by it, not put there.
    collisions = overlapping(problem, boxes, LEAST_STRADDLE_PX + COLLISION_SLIPS * deviation)
    as_number = (len(problem), 1)
    astray = collisions[~np.isin(collisions @ as_number, np.sort(pairs[likely]) @ as_number)]
    covered = np.isin(layers.host, astray) & layers.siblings
    return np.asarray(pairs[certain | (likely & ~covered)])


class Layers:
    """K pairs in which a rider overlaps a host. Each method says which of them are of one kind."""

    def __init__(self, problem: Problem, boxes: Floats, host: Ints, rider: Ints, deviation: float) -> None:
        self.problem, self.boxes, self.host, self.rider, self.deviation = problem, boxes, host, rider, deviation
        self.siblings = problem.parent[rider] != host
        self.size, self.host_size = boxes[rider, 2:], boxes[host, 2:]
        self.inside = shared_extent(boxes[host], boxes[rider])
        self.small = self.size.prod(1) <= RIDER_AREA_SHARE * self.host_size.prod(1)
        self.within = self.size - self.inside <= ROUNDING_PX
        straddle = np.minimum(self.inside, self.size - self.inside)
        telling = straddle >= np.maximum(LEAST_STRADDLE_PX, LEAST_STRADDLE_SHARE * self.size)
        self.straddle = straddle * (telling & (self.size < self.host_size))

    def on_corner(self) -> Bools:
        """A badge."""
        compact = self.size.max(1) <= np.minimum(BADGE_ASPECT * self.size.min(1), LARGEST_BADGE_PX)
        fitting = (self.size <= BADGE_SHARE * self.host_size) & (self.straddle > CORNER_SLIPS * self.deviation)
        return np.asarray(compact & fitting.all(1))

    def on_edge(self) -> Bools:
        """An avatar across the middle of a cover's edge."""
        offset = self.boxes[self.rider, :2] - self.boxes[self.host, :2] + (self.size - self.host_size) / 2
        centred = self.within & (np.abs(offset) <= ROUNDING_PX + self.deviation)
        across = ((self.straddle > EDGE_SLIPS * self.deviation) & centred[:, ::-1]).any(1)
        return np.asarray(
            across & self.small & self._host_is(IMAGE, CONTAINER) & (self.problem.label[self.rider] != TEXT)
        )

    def on_blank(self) -> Bools:
        """A caption wholly on a picture, or an icon in a field, that has no children."""
        blank = self.problem.is_leaf[self.host] & self._host_is(IMAGE, CONTAINER, INPUT)
        return np.asarray(blank & self.small & self.within.all(1))

    def on_decoration(self) -> Bools:
        """Words, controls or most of a block over a picture that runs exactly to the side of a careful page."""
        left, width = self.boxes[self.host, 0], self.host_size[:, 0]
        bleeds = (left == 0) | (left + width == self.problem.canvas.width)
        picture = self.problem.is_leaf[self.host] & self._host_is(IMAGE, GRAPHIC) & (width < self.problem.canvas.width)
        content = np.isin(self.problem.label[self.rider], (TEXT, BUTTON, INPUT)) & (self.boxes[self.rider, 0] != left)
        backed = self.inside.prod(1) >= BACKED_COVER * self.size.prod(1)
        backed &= (self.size < self.host_size).all(1)
        return np.asarray(picture & bleeds & (content | backed) & (self.deviation == 0))

    def on_hero(self) -> Bools:
        """A card set on a free part of a full-width picture, and that card with any band that it reaches into."""
        band = (self.host_size[:, 0] >= self.problem.canvas.width - ROUNDING_PX) & self.siblings
        band &= (self.size[:, 0] <= BADGE_SHARE * self.host_size[:, 0]) & ~self.problem.is_leaf[self.rider]
        on_picture = band & self._host_is(IMAGE) & (self.inside.prod(1) >= HERO_COVER * self.size.prod(1))
        for pair in np.flatnonzero(on_picture):
            content = self.boxes[self.problem.ancestors[self.host[pair]]]
            on_picture[pair] = not (shared_extent(content, self.boxes[self.rider[pair]]) > ROUNDING_PX).all(1).any()
        deep = self.inside[:, 1] > EDGE_SLIPS * self.deviation
        return np.asarray(band & deep & np.isin(self.rider, self.rider[on_picture]))

    def _host_is(self, *labels: int) -> Bools:
        return np.isin(self.problem.label[self.host], labels)
