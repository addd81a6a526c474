"""F1 scores of estimated trees: the measures of Table 3 in Kikuchi et al."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools
from pagesight.tree import shape
from pagesight.tree.columns import Parents


class TreeScores(NamedTuple):
    ancestor: float
    sibling: float
    leaf: float


def matrices(parents: Parents) -> tuple[Bools, Bools, Bools]:
    """The paper's A (the row is above the column), S and L, over the elements alone."""
    of_elements = parents[1:]
    siblings = (of_elements[:, None] == of_elements) & ~np.eye(len(of_elements), dtype=bool)
    leaves = np.bincount(of_elements, minlength=len(parents))[1:] == 0
    return shape.ancestors(parents)[1:, 1:].T, siblings, leaves


def f1_scores(trees: Iterable[tuple[Parents, Parents]]) -> TreeScores:
    """Pooled over pairs of an estimated and a true tree. A relation that neither has scores 1."""
    agreed, stated = np.zeros((2, 3))
    for estimate, truth in trees:
        for index, (ours, true) in enumerate(zip(matrices(estimate), matrices(truth), strict=True)):
            agreed[index] += 2 * (ours & true).sum()
            stated[index] += ours.sum() + true.sum()
    return TreeScores(*np.divide(agreed, stated, out=np.ones(3), where=stated > 0).tolist())
