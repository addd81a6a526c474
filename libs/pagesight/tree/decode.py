"""From scores for single choices to a whole tree. `arcs` (N, N) scores column j as the parent of row i."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.tree import shape
from pagesight.tree.columns import ROOT, Parents

# How much a parent's appeal falls, in log odds, with each like child that it has and its twins lack.
CROWDING = 1.5


def log_softmax(logits: Floats) -> Floats:
    """Each row as log probabilities. SciPy has this, but would add half to the size of the tree service's image."""
    shifted = logits - logits.max(1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(1, keepdims=True)))


def best_depth_first(arcs: Floats, spans: Floats) -> Parents | None:
    """The best tree whose depth-first walk is the order of the rows, exactly; None if every such tree scores -inf.

    `spans` (N, N) scores row j as the last descendant of row i. Each subtree is then a run of rows, and the best
    subtree over a run is the best split into an earlier part and the subtree of a last child. O(N³) time.
    """
    rows = len(arcs)
    index = np.arange(rows)
    ahead = np.minimum(index[:, None] + index, rows - 1)
    arc_ahead = arcs[ahead, index[:, None]]  # [i, m]: row i + m as a child of i
    growing = np.zeros((rows, rows), dtype=arcs.dtype)  # [i, n]: i and the n rows after it, more children to come
    finished = np.zeros_like(growing)  # [j, n]: the whole subtree of j - n, which ends at j
    last_child = np.zeros((rows, rows), dtype=np.intp)
    finished[:, 0] = spans.diagonal()
    for n in range(1, rows):
        splits = growing[:-n, :n] + arc_ahead[:-n, 1 : n + 1] + finished[n:, n - 1 :: -1]
        best = splits.argmax(1)
        growing[:-n, n], last_child[:-n, n] = splits[index[:-n], best], best + 1
        finished[n:, n] = growing[:-n, n] + spans.diagonal(n)
    if growing[ROOT, -1] == -np.inf:
        return None
    parents, runs = np.zeros(rows, dtype=np.intp), [(ROOT, rows - 1)]
    while runs:
        row, n = runs.pop()
        if n:
            step = int(last_child[row, n])
            parents[row + step] = row
            runs += [(row, step - 1), (row + step, n - step)]
    return parents


def surest_first(arcs: Floats, twins: Floats) -> Parents:
    """A tree in any order: the surest element chooses first, and none may close a cycle.

    `twins` (N, N) is 1 for elements that nothing tells apart. Like children are dealt evenly among like parents:
    three cards get a title each, although every title scores the same with every card.
    """
    parents = np.zeros(len(arcs), dtype=np.intp)
    taken = np.zeros_like(twins)  # [i, j]: how many children like i has j
    choices = np.isfinite(arcs).sum(1)
    for row in np.lexsort((-arcs.max(1), choices > 1)).tolist():
        if row == ROOT:
            continue
        scores = arcs[row].copy()
        while row in shape.lineage(parents, parent := int(scores.argmax())):
            scores[parent] = -np.inf
        for twin in np.flatnonzero(twins[parent] * np.isfinite(scores)).tolist():
            gain = scores[twin] - scores[parent] - CROWDING * (taken[row, twin] - taken[row, parent])
            if gain > 0 and row not in shape.lineage(parents, twin):
                parent = twin
        parents[row] = parent
        taken[:, parent] += twins[row]
    return parents
