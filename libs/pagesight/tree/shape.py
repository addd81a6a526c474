"""Facts about a tree given as an array of parent rows, with the canvas in row 0."""

import numpy as np
from numpy.typing import NDArray

from pagesight.tree.columns import ROOT, Parents


def ancestors(parents: Parents) -> NDArray[np.bool_]:
    """(N, N): column j is above row i. The canvas counts as nobody's ancestor."""
    above = np.zeros((len(parents), len(parents)), dtype=bool)
    rows = np.flatnonzero(parents)
    reached = parents[rows]
    while len(rows):
        above[rows, reached] = True
        reached = parents[reached]
        rows, reached = rows[reached != ROOT], reached[reached != ROOT]
    return above


def children(parents: Parents) -> list[list[int]]:
    """Each row's children, in row order."""
    families: list[list[int]] = [[] for _ in parents]
    for row, parent in enumerate(parents.tolist()[1:], start=1):
        families[parent].append(row)
    return families


def depth_first(families: list[list[int]]) -> list[int]:
    """All rows, the canvas first, each followed by its descendants."""
    walk, waiting = [], [ROOT]
    while waiting:
        walk.append(waiting.pop())
        waiting.extend(reversed(families[walk[-1]]))
    return walk


def lineage(parents: Parents, row: int) -> list[int]:
    """The row, its ancestors from the nearest, and the canvas."""
    line = [int(row)]
    while line[-1] != ROOT:
        line.append(int(parents[line[-1]]))
    return line


def is_tree(parents: Parents) -> bool:
    """Whether every row leads to the canvas, rather than into a cycle."""
    return len(depth_first(children(parents))) == len(parents)
