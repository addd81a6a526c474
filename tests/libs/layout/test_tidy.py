from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.api.layouts import LayoutOptions
from pagesight.design import Design, read_design
from pagesight.errors import CannotFit, InvalidInput
from pagesight.layout.problem import Problem
from pagesight.layout.tidy import tidy
from pagesight.layout.tidy.beliefs import bundled_prior
from pagesight.layout.tidy.intent import deliberate_overlaps
from pagesight.layout.tidy.roughness import assess
from pagesight.layout.validity import corners, escaping, iou, is_valid, overlapping

EXAMPLES = Path(__file__).parents[3] / "examples"
BOX = ("x", "y", "width", "height")
CARDS = ("card0", "card1", "card2")


def block(name, label, *box, parent="root", **fields):
    return {"id": name, "label": label, "parent": parent, "box": dict(zip(BOX, box, strict=True)), **fields}


def clean_page():
    """A centred heading over three cards, each with a picture, a title and a button."""
    elements = [block("heading", "text", 400, 40, 400, 44, font_size=36, color="#111")]
    for index, card in enumerate(CARDS):
        x = 90 + 350 * index
        elements += [
            block(card, "container", x, 130, 320, 380, color="#eee"),
            block(f"photo{index}", "image", x + 20, 150, 280, 180, parent=card),
            block(f"title{index}", "text", x + 20, 350, 130 + 45 * index, 24, parent=card, font_size=20, color="#111"),
            block(f"buy{index}", "button", x + 20, 440, 120, 44, parent=card, font_size=16, color="#06c"),
        ]
    return {element["id"]: element for element in elements}


def move(page, name, right, down):
    """Drag an element with its children."""
    for element in page.values():
        if name in (element["id"], element["parent"]):
            element["box"]["x"] += right
            element["box"]["y"] += down
    return page


def roughened(seed=0, deviation=7):
    page, rng = clean_page(), np.random.default_rng(seed)
    for element in page.values():
        element["box"]["x"] += round(rng.normal(0, deviation))
        element["box"]["y"] += round(rng.normal(0, deviation))
    return page


def boxes_of(page):
    return {name: [element["box"][key] for key in BOX] for name, element in page.items()}


def suggestions(page, height=800, **options):
    design = Design(canvas={"width": 1200, "height": height}, elements=list(page.values()))
    problem = Problem.build(design)
    return problem, tidy(problem, LayoutOptions(design=design, mode="tidy", **{"count": 1} | options))


def tidied(page, **options):
    problem, found = suggestions(page, **options)
    return dict(zip(problem.ids, found[0].tolist(), strict=True))


def test_clean_page_is_the_only_suggestion_for_itself():
    problem, found = suggestions(move(clean_page(), "heading", 0.25, 0.5), count=4)
    assert [boxes.tolist() for boxes in found] == [problem.boxes.tolist()]


@pytest.mark.parametrize("name", ["landing", "pricing", "shop"])
def test_finished_examples_are_left_alone(name):
    design = read_design((EXAMPLES / f"{name}.json").read_bytes())
    problem = Problem.build(design)
    assert np.array_equal(tidy(problem, LayoutOptions(design=design))[0], problem.boxes)


@pytest.mark.parametrize("seed", range(3))
def test_rough_cards_get_one_line_equal_gutters_and_the_same_inside(seed):
    boxes = tidied(roughened(seed))
    left, middle, right = (boxes[card] for card in CARDS)
    assert left[1] == middle[1] == right[1]
    assert abs((middle[0] - left[0]) - (right[0] - middle[0])) <= 1
    for part in ("photo", "title", "buy"):
        insets = np.array([np.subtract(boxes[f"{part}{i}"][:2], boxes[f"card{i}"][:2]) for i in range(3)])
        assert np.ptp(insets, axis=0).max() <= 1


def test_tidying_brings_a_draft_nearer_to_what_was_meant():
    draft, meant = roughened(), np.array(list(boxes_of(clean_page()).values()))
    before, after = (iou(np.array(list(boxes.values())), meant).mean() for boxes in (boxes_of(draft), tidied(draft)))
    assert after > before + 0.08


def test_one_nudged_card_goes_back_and_nothing_else_moves():
    assert tidied(move(clean_page(), "card1", 0, 6)) == boxes_of(clean_page())


def test_blocks_dragged_by_eye_keep_their_insides():
    page = move(move(move(move(clean_page(), "card0", -6, 7), "card1", 8, -5), "card2", 3, 12), "heading", -9, 0)
    boxes = tidied(page)
    assert len({boxes[card][1] for card in CARDS}) == 1
    assert all(np.subtract(boxes[f"buy{i}"], boxes[f"card{i}"])[:2].tolist() == [20, 310] for i in range(3))


def test_card_dropped_on_its_neighbour_returns_to_the_free_place_in_the_row():
    boxes, meant = tidied(move(clean_page(), "card2", -230, 90)), boxes_of(clean_page())
    assert boxes == meant


def test_cards_drawn_by_eye_get_one_size():
    page = roughened()
    for card, height in zip(CARDS, (376, 380, 385), strict=True):
        page[card]["box"]["height"] = height
    assert [tidied(page)[card][3] for card in CARDS] == [380] * 3


@pytest.mark.parametrize("parent", ["root", "card2"])
@pytest.mark.parametrize("box", [(1090, 110, 40, 40), (910, 470, 80, 80)], ids=["corner", "middle of an edge"])
def test_badge_is_kept(parent, box):
    page = clean_page() | {"badge": block("badge", "graphic", *box, parent=parent)}
    page["buy2"]["box"]["width"] = page["buy1"]["box"]["width"] = page["buy0"]["box"]["width"] = 90
    assert tidied(page) == boxes_of(page)


def test_badge_travels_with_its_host_in_a_rough_draft():
    page = roughened()
    x, y, width, _ = boxes_of(page)["card2"]
    boxes = tidied(page | {"badge": block("badge", "graphic", x + width - 20, y - 20, 40, 40)})
    assert boxes["card2"][:2] != [x, y]
    assert np.subtract(boxes["badge"], boxes["card2"])[:2].tolist() == [300, -20]


def test_caption_on_a_picture_is_kept_although_they_are_siblings():
    page = {
        "photo": block("photo", "image", 100, 50, 1000, 500),
        "caption": block("caption", "text", 450, 280, 300, 40),
    }
    assert tidied(page) == boxes_of(page)


def test_card_set_on_a_hero_may_reach_into_the_bar_above():
    parts = [
        block("bar", "container", 0, 0, 1200, 100),
        block("hero", "image", 0, 100, 1200, 500),
        block("card", "container", 120, 72, 500, 400),
        block("words", "text", 160, 112, 400, 60, parent="card"),
    ]
    page = {part["id"]: part for part in parts}
    assert tidied(page) == boxes_of(page)


def test_decoration_at_the_side_may_lie_behind_text_but_a_dropped_picture_may_not():
    page = clean_page() | {"leaf": block("leaf", "image", 0, 10, 430, 100)}
    assert tidied(page) == boxes_of(page)
    problem, (boxes,) = suggestions(move(page, "leaf", 33, 0))
    assert is_valid(problem, boxes)


def test_out_of_scope_elements_stay():
    draft = roughened()
    before, after = boxes_of(draft), tidied(draft, scope=["card1"])
    assert all(after[name] == before[name] for name in before if not name.endswith("1"))
    assert after["title1"] != before["title1"]


def test_variants_differ_and_are_all_valid():
    problem, found = suggestions(move(roughened(), "card2", -200, 60), count=4)
    assert len(found) >= 3
    assert all(is_valid(problem, boxes) for boxes in found)
    assert all(np.abs(first - second).max() > 3 for first, second in combinations(found, 2))


def test_element_without_a_box_is_given_a_free_place():
    page = clean_page() | {"note": {"id": "note", "label": "text", "text": "Prices include tax.", "parent": "root"}}
    problem, (boxes,) = suggestions(page)
    assert is_valid(problem, boxes)
    assert np.array_equal(boxes[:-1], problem.boxes[:-1])


def test_parent_with_only_a_ratio_is_scaled_to_hold_its_children():
    links = [block(f"link{i}", "text", 60 + 500 * i, 28, 80, 20, parent="bar") for i in range(3)]
    bar = {"id": "bar", "label": "container", "aspect_ratio": 16, "parent": "root"}
    problem, (boxes,) = suggestions({part["id"]: part for part in [bar, *links]})
    assert is_valid(problem, boxes)
    assert boxes[0, 2] / boxes[0, 3] == pytest.approx(16, rel=0.02)
    assert np.array_equal(boxes[1:], problem.boxes[1:])


def test_design_without_any_box_is_refused():
    with pytest.raises(InvalidInput, match="no draft"):
        suggestions({"a": {"id": "a", "label": "text", "text": "Hello"}})


def random_draft(rng, count):
    page = {}
    for index in range(count):
        label = rng.choice(["container", "container", "image", "text", "button", "graphic", "input"])
        parent = rng.choice(["root", *page]) if rng.random() < 0.5 else "root"
        x, y, width, height = boxes_of(page).get(parent, (0, 0, 1200, 800))
        box = np.array([x, y, 1, 1]) + rng.uniform((-0.1, -0.1, 0, 0), (0.9, 0.9, 0.5, 0.5)) * ((width, height) * 2)
        element = block(f"e{index}", label, *box.round(rng.choice([0, 2])).tolist(), parent=parent)
        extras = {
            "lock": rng.choice(["position", "size", "both"]),
            "group": rng.choice(["g", "h"]),
            "text": "A few words",
        }
        page[element["id"]] = element | {key: value for key, value in extras.items() if rng.random() < 0.12}
    return page


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.integers(1, 14), st.sampled_from([800, None]), st.sampled_from([None, None, 0.1]))
def test_any_draft_is_made_valid_within_its_locks_or_refused_by_name(seed, count, height, max_change):
    page = random_draft(np.random.default_rng(seed), count)
    try:
        problem, found = suggestions(page, height, count=2, max_change=max_change)
    except CannotFit as error:
        assert error.elements
        assert set(error.elements) <= set(page)
        return
    draft = problem.boxes
    deviation = assess(problem, bundled_prior().beliefs(problem, draft)).deviation
    for boxes in found:
        assert np.array_equal(boxes[problem.position_locked, :2], draft[problem.position_locked, :2])
        assert np.array_equal(boxes[problem.size_locked, 2:], draft[problem.size_locked, 2:])
        for group in set(problem.group) - {-1}:
            change = (boxes - draft)[problem.group == group]
            assert np.allclose(change, [*change[0, :2], 0, 0])
        assert np.abs(corners(boxes) - corners(draft)).max() <= (max_change or np.inf) * 1200 + 1e-6
        # Whatever still overlaps or overhangs is held by a lock, a group or its author, just as it was in the draft.
        held = problem.position_locked | (problem.group >= 0)
        held[deliberate_overlaps(problem, draft, deviation)] = True
        shift = np.vstack([(boxes - draft)[:, :2], [0, 0]])
        outside = np.flatnonzero(escaping(problem, boxes, 1))
        for first, second in [*overlapping(problem, boxes, 1), *zip(outside, problem.parent[outside], strict=True)]:
            assert held[first]
            assert np.allclose(shift[first], shift[second])
