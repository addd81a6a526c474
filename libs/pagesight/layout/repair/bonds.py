"""What locks, groups and deliberate overlaps hold together."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pagesight.arrays import Bools, Floats, Ints
from pagesight.errors import CannotFit, name_ids
from pagesight.layout.problem import NO_GROUP, NO_PARENT, Problem
from pagesight.layout.validity import shared_extent

NO_PAIRS = np.empty((0, 2), dtype=np.intp)


class Bonds:
    """Elements move in bodies: a group, a badge with its host, or one element alone.

    Attributes:
        leader: (N,) the first element of each one's body.
        pinned: (N,) its body holds a position lock, so it cannot move.
        rigid: (N,) its size cannot change.
        bound_to_parent: (N,) it cannot move against its parent or the canvas, so it stays as the caller put it.
    """

    def __init__(self, problem: Problem, layered: Ints = NO_PAIRS) -> None:
        """`layered` (K, 2) pairs overlap on purpose and move as one."""
        self.problem = problem
        grouped = np.flatnonzero(problem.group != NO_GROUP)
        firsts = grouped[np.unique(problem.group[grouped], return_index=True)[1]]
        links = np.vstack([layered, np.stack([grouped, firsts[problem.group[grouped]]], 1)])
        self.leader: Ints = np.arange(len(problem))
        if len(links):
            graph = coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(problem),) * 2)
            body = connected_components(graph, directed=False)[1]
            self.leader = np.unique(body, return_index=True)[1][body]
        self.pinned = np.isin(self.leader, self.leader[problem.position_locked])
        self._linked = np.isin(np.arange(len(problem)), links)
        self.rigid = problem.size_locked | self._linked
        on_canvas = problem.parent == NO_PARENT
        self.bound_to_parent = np.where(on_canvas, self.pinned, self.joined(np.arange(len(problem)), problem.parent))

    def joined(self, first: Ints, second: Ints) -> Bools:
        """Whether these pairs cannot move against each other."""
        return np.asarray((self.leader[first] == self.leader[second]) | (self.pinned[first] & self.pinned[second]))

    def impose(self, boxes: Floats) -> Floats:
        """`boxes` (N, 4) with locked places and sizes restored, and each body in its given shape."""
        problem, boxes = self.problem, boxes.copy()
        boxes[problem.size_locked, 2:] = problem.sizes[problem.size_locked]
        for leader in np.unique(self.leader[self._linked]):
            members = self.leader == leader
            shift = np.median(boxes[members, :2] - problem.boxes[members, :2], axis=0).round()
            boxes[members] = problem.boxes[members] + [*shift, 0, 0]
        boxes[self.pinned, :2] = problem.boxes[self.pinned, :2]
        self._refuse_strays(boxes)
        return boxes

    def _refuse_strays(self, boxes: Floats) -> None:
        """Overhanging a parent may be meant; being held wholly outside it contradicts the tree."""
        problem = self.problem
        apart = (shared_extent(boxes, boxes[problem.parent]) <= 0).any(1)
        strays = np.flatnonzero(apart & self.bound_to_parent & (problem.parent != NO_PARENT))
        if len(strays):
            ids = [problem.ids[index] for index in np.union1d(strays, problem.parent[strays])]
            raise CannotFit(
                f"Locks or groups hold a child outside its parent: {name_ids(ids)}.",
                field="design.elements",
                fix="Remove a lock or a group, or change the parent.",
                elements=ids,
            )
