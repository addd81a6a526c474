"""What no estimate may do: overrule a given parent, nest too deep, or put something where it cannot fit."""

from collections.abc import Sequence

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.design import Element
from pagesight.layout.validity import corners, shared_extent
from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import ROOT, Parents, Table
from pagesight.tree.table import parents_of

ROUNDING_PX = 1.0  # measured boxes are rounded
STRAY_PX = 40.0  # how far a child may have slipped out of its parent in a rough draft
MOSTLY = 0.7  # a box this far inside a larger one may be its child even if it is too long for it
# Of two equal boxes the one with the higher number holds the other; by label code.
BACKDROP = np.array([0, 1, 1, 2, 3, 4, 5])


class Rules:
    """The constraints on one design's tree. `allowed` (N, N) says whether column j may be the parent of row i."""

    def __init__(self, table: Table, depth: int, elements: Sequence[Element] = ()) -> None:
        self.table, self.depth = table, depth
        self.given = ~np.isnan(table[:, c.PARENT])
        self.given[ROOT] = True
        self.stated = parents_of(table)
        self.boxes = table[:, [c.X, c.Y, c.WIDTH, c.HEIGHT]].astype(float)
        self.placed = ~np.isnan(table[:, c.X])
        self.area = self.boxes[:, 2:].prod(1)
        edges = corners(self.boxes)
        self._overhang = np.maximum(edges[:, :2] - edges[:, None, :2], edges[:, None, 2:] - edges[:, 2:]).max(2)
        self.allowed = self._holds() & self._fits() & ~shape.ancestors(self.stated).T
        if elements:
            self.allowed &= ~self._held_apart(elements)
        np.fill_diagonal(self.allowed, False)
        self.allowed[:, ROOT] = True
        self.allowed[self.given] = self.stated[self.given, None] == np.arange(len(table))

    def _holds(self) -> Bools:
        """Text holds nothing; anything else with its own text holds only icons, unless it is a frame."""
        label = self.table[:, c.LABEL]
        captioned = ~np.isnan(self.table[:, c.CHARACTERS]) & np.isin(label, (c.BUTTON, c.GRAPHIC))
        return np.asarray((label != c.TEXT) & (~captioned | np.isin(label, (c.GRAPHIC, c.IMAGE))[:, None]))

    def _fits(self) -> Bools:
        sizes, label = self.boxes[:, 2:], self.table[:, c.LABEL].astype(int)
        too_long = (sizes[:, None] > sizes + ROUNDING_PX).any(2)
        rank = np.argsort(np.lexsort((-np.arange(len(label)), BACKDROP[label], self.area)))
        cover = shared_extent(self.boxes[:, None], self.boxes).clip(0).prod(2) / self.area[:, None]
        near = (cover >= MOSTLY) | (~too_long & (self._overhang <= STRAY_PX))
        return np.asarray(np.where(self.placed[:, None] & self.placed, near & (rank[:, None] < rank), ~too_long))

    def _held_apart(self, elements: Sequence[Element]) -> Bools:
        """Pairs whose locks or group keep one from ever moving into the other."""
        locked = np.array([False, *(element.position_locked for element in elements)])
        groups = np.array(["", *(element.group or "" for element in elements)])
        rigid = (locked[:, None] & locked) | ((groups[:, None] == groups) & (groups != ""))
        return np.asarray(rigid & (self._overhang > ROUNDING_PX))

    def evident(self) -> Parents | None:
        """The tree that needs no model: all given, or plain from boxes that nest without any overlap."""
        if self.given.all():
            return self.stated
        if not self.placed[1:].all():
            return None
        around = self.allowed & (self._overhang <= ROUNDING_PX)
        parents = np.where(self.given, self.stated, np.where(around, self.area, np.inf).argmin(1))
        crossing = (shared_extent(self.boxes[:, None], self.boxes) > ROUNDING_PX).all(2)
        in_doubt = ~(self.given[:, None] & self.given) & (parents[:, None] == parents)
        return None if np.triu(crossing & in_doubt, 1).any() or not shape.is_tree(parents) else parents

    def settle(self, parents: Parents, scores: Floats) -> Parents:
        """`parents` with the rules that span several elements enforced, overruling the lowest `scores` (N, N)."""
        parents = parents.copy()
        self._fill_wrappers(parents, scores)
        for holder in reversed(shape.depth_first(shape.children(parents))[1:]):
            self._relieve(holder, parents, scores)
        self.limit_depth(parents)
        return parents

    def _fill_wrappers(self, parents: Parents, scores: Floats) -> None:
        """A container with nothing to take a size from was sent to hold something."""
        sizeless = np.isnan(self.table[:, [c.ASPECT, c.CHARACTERS]]).all(1) & (self.table[:, c.LABEL] == c.CONTAINER)
        for wrapper in np.setdiff1d(np.flatnonzero(sizeless), parents):
            only_child = sizeless[parents] & (np.bincount(parents, minlength=len(parents))[parents] == 1)
            free = self.allowed[:, wrapper] & ~only_child
            free[shape.lineage(parents, wrapper)] = False
            if free.any():
                gain = scores[:, wrapper] - scores[np.arange(len(parents)), parents]
                parents[np.where(free, gain, -np.inf).argmax()] = wrapper

    def _relieve(self, holder: int, parents: Parents, scores: Floats) -> None:
        """Move the least likely children up while together they cover more than their parent."""
        children = np.flatnonzero(parents == holder)
        excess = np.nansum(self.area[children]) - self.area[holder]
        for child in children[np.argsort(scores[children, holder], kind="stable")]:
            if not excess > 0:
                return
            if not (self.given[child] or self.placed[child] or np.isnan(self.area[child])):
                parents[child] = next(up for up in shape.lineage(parents, holder)[1:] if self.allowed[child, up])
                excess -= self.area[child]

    def limit_depth(self, parents: Parents) -> None:
        """Move up, in place, whatever lies too deep to leave enough levels for its given descendants."""
        walk = shape.depth_first(shape.children(parents))
        below, level = np.zeros((2, len(parents)), dtype=int)
        for row in reversed(walk[1:]):
            if self.given[row]:
                below[parents[row]] = max(below[parents[row]], below[row] + 1)
        for row in walk[1:]:
            room = self.depth - below[row]
            if not self.given[row] and level[parents[row]] >= room:
                higher = shape.lineage(parents, parents[row])
                parents[row] = next((up for up in higher if level[up] < room and self.allowed[row, up]), ROOT)
            level[row] = level[parents[row]] + 1
