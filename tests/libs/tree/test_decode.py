from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.tree import shape
from pagesight.tree.decode import best_depth_first, surest_first


def score(parents, arcs, spans):
    rows = np.arange(1, len(parents))
    return arcs[rows, parents[rows]].sum() + spans[rows, rows + shape.ancestors(parents).sum(0)[rows]].sum()


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.integers(2, 7))
def test_depth_first_decoding_equals_trying_every_tree(seed, rows):
    arcs, spans = np.random.default_rng(seed).normal(size=(2, rows, rows))
    trees = [np.array([0, *choice]) for choice in product(*map(range, range(1, rows)))]
    walks = [tree for tree in trees if shape.depth_first(shape.children(tree)) == list(range(rows))]
    assert score(best_depth_first(arcs, spans), arcs, spans) == pytest.approx(max(score(t, arcs, spans) for t in walks))


def test_no_depth_first_tree_has_a_parent_after_its_child():
    arcs = np.zeros((3, 3))
    arcs[1] = -np.inf, -np.inf, 0
    assert best_depth_first(arcs, np.zeros((3, 3))) is None


def test_the_less_sure_of_two_that_want_each_other_gives_up():
    arcs = np.log([[1, 1e-9, 1e-9], [0.3, 1e-9, 0.7], [0.1, 0.9, 1e-9]])
    assert surest_first(arcs, np.eye(3)).tolist() == [0, 0, 1]


def test_like_children_are_dealt_among_like_parents():
    arcs = np.full((7, 7), -9.0)
    arcs[:4, 0], arcs[4:, 1:4] = 0, np.log(1 / 3)
    kinds = np.array([0, 1, 1, 1, 2, 2, 2])
    assert sorted(surest_first(arcs, (kinds[:, None] == kinds).astype(float))[4:]) == [1, 2, 3]
