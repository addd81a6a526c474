import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.design import Canvas, Element
from pagesight.tree.paper.annealing import Tree, anneal
from pagesight.tree.paper.energy import Chances, Weights, prices, tree_energy
from pagesight.tree.paper.method import violates_bounds
from pagesight.tree.scores import f1_scores, matrices
from pagesight.tree.shape import is_tree

EVEN = Weights(1, 1, 1)


def search(chances, start, given_rows=(), weights=EVEN, seed=0):
    tree = Tree(start, np.isin(np.arange(len(start)), given_rows), prices(chances, weights))
    return anneal(tree, np.linspace(2, 0.01, 2000), 20, np.random.default_rng(seed))


def test_energy_of_one_child_in_one_parent():
    chances = Chances(np.array([[0, 0.8], [0.1, 0]]), np.array([[0, 0.3], [0.3, 0]]), np.array([0.2, 0.9]))
    # Agreement: ancestors 1 + 0.8 + 0.9 + 1 of 4, siblings 1 + 0.7 + 0.7 + 1 of 4, leaves 0.8 + 0.9 of 2.
    expected = 2 * (1 - 3.7 / 8) + 3 * (1 - 3.4 / 8) + 5 * (2 * (1 - 1.7 / 4) - 1)
    assert tree_energy(np.array([0, 0, 1]), chances, Weights(2, 3, 5)) == pytest.approx(expected)


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.integers(3, 9))
def test_annealing_tracks_the_true_energy_and_keeps_given_parents(seed, count):
    rng, weights = np.random.default_rng(seed), Weights(1, 0.4, 0.2)
    chances = Chances(*(rng.random((2, count, count)) * (1 - np.eye(count))), rng.random(count))
    start = np.array([0, 0, 1, *[0] * (count - 2)])
    history = search(chances, start, [2], weights, seed)
    assert [energy for energy, _ in history] == sorted(energy for energy, _ in history)
    for energy, parents in history:
        assert is_tree(parents)
        assert parents[2] == 1
        change = tree_energy(parents, chances, weights) - tree_energy(start, chances, weights)
        assert energy == pytest.approx(2 * count**2 * change)


def test_annealing_finds_the_tree_that_sure_forests_describe():
    truth = np.array([0, 0, 1, 2, 2, 1, 0, 6])
    chances = Chances(*(matrix * 0.9 for matrix in matrices(truth)))
    assert search(chances, np.zeros(8, dtype=int))[0][1].tolist() == truth.tolist()


@pytest.mark.parametrize(("child_side", "violates"), [(380, False), (420, True)])
def test_parent_may_double_and_its_child_halve(child_side, violates):
    elements = [Element(id=side, label="image", size={"width": side, "height": side}) for side in (100, child_side)]
    assert violates_bounds(Canvas(width=1000, height=800), elements, np.array([0, 0, 1])) is violates


def test_f1_of_a_tree_with_one_child_astray():
    scores = f1_scores([(np.array([0, 0, 1, 0]), np.array([0, 0, 1, 1]))])
    assert scores == pytest.approx((2 / 3, 0, 1))
