"""What the energies know of a page besides its boxes: the paper's tree T and configuration C, as index lists."""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.design import LABELS, Element
from pagesight.layout.problem import NO_PARENT, TEXT, Problem

LINE_HEIGHT = 1.2  # of the font size, as in CSS's `line-height: normal`
MOST_LINES = 20_000  # that a design may state


class Families(NamedTuple):
    """Children grouped by parent, for `ufunc.reduceat`. The canvas is not among the parents."""

    children: Ints
    starts: Ints
    parents: Ints


class Scene:
    """Worked out once for a problem, and shared by all its candidates. Pairs are (2, pairs), in reading order."""

    def __init__(self, problem: Problem) -> None:
        self.width = problem.canvas.width
        self.parent = parent = problem.parent
        self.importance = problem.importance
        self.lines = np.array([lines_of(element) for element in problem.elements], np.float32)
        self.is_text = problem.label == TEXT
        self.leaves = np.flatnonzero(problem.is_leaf)
        self.by_label = [np.flatnonzero(problem.label == label) for label in range(len(LABELS))]
        nested = (problem.ancestors & (problem.label[:, None] == problem.label)).any(axis=0)
        self.outermost_by_label = [these[~nested[these]] for these in self.by_label]
        known = np.isfinite(self.importance)
        self.emphasised = [np.flatnonzero(known & self.is_text), np.flatnonzero(known & ~self.is_text)]

        by_parent = np.argsort(parent, kind="stable")
        following = np.stack([by_parent[:-1], by_parent[1:]])
        self.siblings = problem.sibling_pairs
        self.neighbours = following[:, parent[following[0]] == parent[following[1]]]
        self.text_neighbours = self.neighbours[:, self.is_text[self.neighbours].all(axis=0)]
        children = by_parent[parent[by_parent] != NO_PARENT]
        parents, starts = np.unique(parent[children], return_index=True)
        self.families = Families(children, starts, parents)
        self.depth_step = _depth_step(problem)


def lines_of(element: Element) -> int:
    """The lines of a text: given, or else from its height and font size (section 3.3), or else 1."""
    size = element.natural_size
    if element.lines is None and element.font_size and size:
        return round(min(max(size.height / (LINE_HEIGHT * element.font_size), 1), MOST_LINES))
    return element.lines or 1


def _depth_step(problem: Problem) -> Floats:
    """(N,) what each element adds to the depth mask, which is 0 on the canvas and 1 on every leaf."""
    deepest_below = (problem.ancestors * problem.depth).max(axis=1, initial=0)
    depth = np.append(problem.depth / np.maximum(deepest_below, problem.depth), 0)
    return np.asarray(depth[:-1] - depth[problem.parent], np.float32)
