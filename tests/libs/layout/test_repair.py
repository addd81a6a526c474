import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.design import Design
from pagesight.errors import CannotFit
from pagesight.layout.problem import Problem
from pagesight.layout.repair import repair
from pagesight.layout.repair.tension import ORIGIN, Wishes
from pagesight.layout.validity import is_valid

BOX = ("x", "y", "width", "height")


def block(name, *box, label="container", **fields):
    return {"id": name, "label": label, "box": dict(zip(BOX, box, strict=True)), **fields}


def problem_of(*elements, width=1000, height=600):
    return Problem.build(Design(canvas={"width": width, "height": height}, elements=elements))


def repaired(*elements, width=1000, height=600, **options):
    problem = problem_of(*elements, width=width, height=height)
    return dict(zip(problem.ids, repair(problem, problem.boxes, **options).tolist(), strict=True))


def test_wishes_break_the_cheaper_of_two_that_conflict():
    wishes = Wishes(np.array([10.0, 12.0]))
    wishes.keep(0, ORIGIN, 5)
    wishes.keep(1, ORIGIN, 2)
    wishes.at_least(1, 0, 9.5, 100)
    shifts, price = wishes.solve()
    assert (shifts.tolist(), price) == ([0, 8], 16)


def test_valid_boxes_stay_even_at_fractions():
    boxes = repaired(block("a", 0.5, 0, 99.75, 50), block("b", 100.25, 0, 100, 50))
    assert boxes == {"a": [0.5, 0, 99.75, 50], "b": [100.25, 0, 100, 50]}


def test_new_boxes_are_rounded_without_overlapping():
    problem = problem_of(block("a", 0, 0, 1, 1), block("b", 5, 0, 1, 1))
    boxes = repair(problem, np.array([[0.6, 0, 99.6, 50], [100.2, 0, 100, 50]]))
    assert boxes.tolist() == [[1, 0, 100, 50], [101, 0, 100, 50]]


def test_overlap_is_undone_along_its_shallower_axis_by_the_later_element():
    boxes = repaired(block("a", 100, 100, 200, 200), block("b", 290, 120, 200, 200), gap=8)
    assert boxes == {"a": [100, 100, 200, 200], "b": [308, 120, 200, 200]}


def test_children_travel_with_their_parent():
    card, title = block("card", 900, 50, 200, 100), block("title", 920, 60, 100, 20, label="text", parent="card")
    assert repaired(card, title) == {"card": [800, 50, 200, 100], "title": [820, 60, 100, 20]}


def test_locked_element_stays_and_the_other_gives_way():
    boxes = repaired(block("a", 100, 100, 200, 200), block("b", 290.5, 120, 200, 200, lock="position"))
    assert boxes == {"a": [90, 100, 200, 200], "b": [290.5, 120, 200, 200]}


def test_overlap_between_two_locks_is_the_callers_wish():
    boxes = repaired(block("a", 0, 0, 200, 200, lock="both"), block("b", 100, 100, 200, 200, lock="both"))
    assert boxes == {"a": [0, 0, 200, 200], "b": [100, 100, 200, 200]}


def test_group_moves_as_one_and_keeps_its_own_overlap():
    boxes = repaired(block("a", -30, 0, 100, 100, group="g"), block("b", 20, 50, 100, 100, group="g"))
    assert boxes == {"a": [0, 0, 100, 100], "b": [50, 50, 100, 100]}


def test_parent_grows_for_children_that_cannot_fit():
    lines = [block(f"t{i}", 0, 15 * i, 200, 30, label="text", parent="card") for i in range(3)]
    assert repaired(block("card", 0, 0, 200, 60), *lines)["card"] == [0, 0, 200, 90]


def test_heap_that_fills_the_canvas_exactly_becomes_a_grid():
    boxes = repaired(*(block(f"c{i}", 10, 10, 250, 200, lock="size") for i in range(12)))
    assert {(x, y) for x, y, *_ in boxes.values()} == {(250 * i, 200 * j) for i in range(4) for j in range(3)}


def test_picture_wider_than_the_canvas_keeps_its_shape():
    assert repaired(block("photo", 0, 0, 2000, 500, label="image")) == {"photo": [0, 0, 1000, 250]}


def test_text_wider_than_the_canvas_reflows():
    text = block("text", 0, 0, 1200, 24, label="text", text="many small words " * 8, font_size=16)
    _, _, width, height = repaired(text, width=390, height=None)["text"]
    assert width == 390
    assert height >= 3 * 22


def test_what_cannot_fit_is_named():
    with pytest.raises(CannotFit) as error:
        repaired(block("a", 0, 0, 700, 400, lock="size"), block("b", 0, 0, 700, 400, lock="size"))
    assert error.value.elements == ["a", "b"]


def test_child_locked_outside_its_locked_parent_is_a_contradiction():
    with pytest.raises(CannotFit) as error:
        repaired(block("a", 0, 0, 99, 99, lock="both"), block("b", 500, 0, 50, 50, lock="both", parent="a"))
    assert error.value.elements == ["a", "b"]


def test_too_little_reach_is_refused():
    pair = block("a", 100, 100, 200, 200), block("b", 260, 100, 200, 200)
    assert [box[0] for box in repaired(*pair, reach=20).values()] == [80, 280]
    with pytest.raises(CannotFit, match="max_change"):
        repaired(*pair, reach=19)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(1, 16))
def test_without_locks_a_growing_page_always_finds_room(seed, count):
    rng, elements = np.random.default_rng(seed), []
    for index in range(count):
        holders = ["root", *(e["id"] for e in elements if e["label"] == "container")]
        box = *rng.uniform(-200, 900, 2), *rng.uniform(2, 1200, 2) * rng.random()
        label = rng.choice(["container", "image", "text", "button"])
        elements.append(block(f"e{index}", *box, label=label, parent=rng.choice(holders)))
    problem = problem_of(*elements, height=None)
    boxes = repair(problem, problem.boxes + 0.25)
    assert is_valid(problem, boxes)
    assert np.array_equal(boxes, boxes.round())
