import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.design import Design
from pagesight.layout.paper.bounds import Bounds
from pagesight.layout.paper.parameters import HEIGHT, Parameters, X, Y
from pagesight.layout.problem import Problem
from pagesight.layout.validity import corners, escaping


def box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


def card(**changes):
    elements = [
        {"id": "card", "label": "container", "parent": "root", "box": box(100, 100, 400, 200)},
        {"id": "icon", "label": "graphic", "parent": "card", "box": box(120, 120, 40, 40)},
        {"id": "title", "label": "text", "parent": "card", "box": box(180, 130, 200, 20)},
        {"id": "photo", "label": "image", "parent": "root", "box": box(600, 100, 300, 300)},
    ]
    elements = [one | {"order": index} | changes.get(one["id"], {}) for index, one in enumerate(elements)]
    return Problem.build(Design(canvas={"width": 1000, "height": 500}, elements=elements))


def samples(parameters, seed=0):
    return parameters.boxes(np.random.default_rng(seed).uniform(-0.2, 1.2, (200, parameters.count)).clip(0, 1))


def test_zero_and_one_are_flush_with_the_parent_at_half_and_twice_the_size():
    parameters = Parameters(Bounds(card()))
    assert parameters.count == 3 * 4
    least, most = parameters.boxes(np.array([np.zeros(12), np.ones(12)]))
    np.testing.assert_allclose(least, [(0, 0, 200, 100), (0, 0, 20, 20), (0, 0, 100, 10), (0, 0, 150, 150)])
    # The photo would be 600 px tall, but the canvas stops it at 500.
    expected = [(200, 100, 800, 400), (920, 420, 80, 80), (600, 460, 400, 40), (500, 0, 500, 500)]
    np.testing.assert_allclose(most, expected, atol=1e-3)


def test_children_follow_their_parent():
    parameters = Parameters(Bounds(card()))
    points = np.full((2, parameters.count), 0.5)
    points[1, parameters.index[[X, Y], 0]] = 0
    centred, cornered = parameters.boxes(points)
    np.testing.assert_allclose(centred[:3] - cornered[:3], [(300, 150, 0, 0)] * 3, atol=1e-3)


def test_a_lower_bound_is_raised_until_the_descendants_fit():
    bounds = Bounds(card(title={"box": box(0, 0, 600, 20)}))
    assert bounds.least[0].tolist() == [300, 150]


def test_what_is_locked_has_no_parameter():
    parameters = Parameters(Bounds(card(icon={"lock": "both"}, title={"lock": "size"}, photo={"lock": "position"})))
    assert parameters.count == 3 + 0 + 2 + 1
    assert parameters.index[HEIGHT, 3] >= 0


def test_a_parent_stays_around_its_pinned_child():
    problem = card(icon={"lock": "both"})
    for boxes in samples(Parameters(Bounds(problem))):
        assert boxes[1].tolist() == [120, 120, 40, 40]
        assert not escaping(problem, boxes, slack=1e-3).any()


def test_a_group_moves_as_one_inside_its_parent():
    problem = card(icon={"group": "g"}, title={"group": "g"})
    population = samples(Parameters(Bounds(problem)))
    np.testing.assert_allclose(population[:, 2] - population[:, 1], [(60, 10, 160, -20)] * 200, atol=1e-3)
    assert np.ptp(population[:, 1, 0]) > 100
    assert not any(escaping(problem, boxes, slack=1e-3).any() for boxes in population)


def test_no_edge_strays_past_the_reach():
    problem = card()
    strayed = np.abs(corners(samples(Parameters(Bounds(problem, reach=15)))) - corners(problem.boxes))
    assert strayed.max() == pytest.approx(15, abs=1e-3)


@given(st.integers(0, 2**32))
def test_every_point_nests_keeps_ratios_and_is_found_again_from_its_boxes(seed):
    problem = card()
    parameters = Parameters(Bounds(problem))
    boxes = samples(parameters, seed)[0].astype(float)
    assert not escaping(problem, boxes, slack=1e-3).any()
    np.testing.assert_allclose(boxes[:, 2] / boxes[:, 3], problem.aspect, rtol=1e-5)
    np.testing.assert_allclose(parameters.boxes(parameters.point(boxes)[None])[0], boxes, atol=0.01)
