from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.design import Design, read_design
from pagesight.design.hierarchy import depth_first, depths
from pagesight.tree.columns import IS_PARENT, RELATIONS
from pagesight.tree.estimate import TreeEstimator

EXAMPLES = Path(__file__).parents[3] / "examples"
BOX = ("x", "y", "width", "height")


@pytest.fixture(scope="module")
def estimator():
    return TreeEstimator()


def part(name, label, parent, box, color, font_size=None):
    element = {"id": name, "label": label, "parent": parent, "box": dict(zip(BOX, box, strict=True)), "color": color}
    return element | ({"font_size": font_size, "lines": max(1, box[3] // (font_size + 6))} if font_size else {})


def page(top=0, prefix=""):
    """A dark bar with a menu, a heading, and three cards. In reading order, with true parents and boxes."""
    parts = [part("bar", "container", "root", (0, 0, 1366, 72), "#14213d")]
    parts += [part(f"link{i}", "text", "bar", (850 + 110 * i, 27, 60 + 7 * i, 18), "#fff", 15) for i in range(4)]
    parts += [part("heading", "text", "root", (450, 130, 466, 46), "#111", 40)]
    for i in range(3):
        x, card = 113 + 390 * i, f"card{i}"
        parts += [
            part(card, "container", "root", (x, 240, 360, 300), "#eef1f6"),
            part(f"icon{i}", "graphic", card, (x + 30, 270, 48, 48), "#e63946"),
            part(f"title{i}", "text", card, (x + 30, 345, 150 + 30 * i, 26), "#111", 22),
            part(f"blurb{i}", "text", card, (x + 30, 395, 300 - 4 * i, 70), "#667", 16),
        ]
    for element in parts:
        element["box"]["y"] += top
        element["id"] = prefix + element["id"]
        element["parent"] = "root" if element["parent"] == "root" else prefix + element["parent"]
    return parts


def truth(parts):
    return {element["id"]: element["parent"] for element in parts}


def ask(parts, *fields, height=768):
    """The design with its boxes turned into sizes, and without parents and order, unless they are in `fields`."""
    elements = []
    for order, element in enumerate(parts):
        size = {key: element["box"][key] for key in BOX[2:]}
        facts = {"order": order, "size": size} | element
        elements.append(
            {key: value for key, value in facts.items() if key in fields or key not in ("order", "parent", "box")}
        )
    return Design(canvas={"width": 1366, "height": height, "color": "#fff"}, elements=elements)


def amend(design, **changes):
    """`design` with some fields of the named elements replaced."""
    elements = [element.model_dump() | changes.get(element.id, {}) for element in design.elements]
    return Design(canvas=design.canvas, elements=elements)


def test_order_and_sizes_give_the_tree(estimator):
    (reading,) = estimator.readings(ask(page(), "order"))
    assert reading.parents == truth(page())
    assert reading.order == list(truth(page()))


def test_without_order_each_card_gets_one_of_each_and_the_choice_is_marked_doubtful(estimator):
    (reading,) = estimator.readings(ask(page()))
    assert all(reading.parents[f"{kind}{i}"] == f"card{i}" for kind in ("icon", "title", "blurb") for i in range(3))
    assert reading.confidence["icon0"] < 0.5 < reading.confidence["link0"]
    place = reading.order.index
    assert reading.order[:5] == ["bar", "link0", "link1", "link2", "link3"]
    assert place("card0") < place("title0") < place("blurb0") < place("card1") < place("card2")


@pytest.mark.parametrize("deviation", [0, 8])
def test_boxes_give_tree_and_order_even_in_a_rough_draft(estimator, deviation):
    parts, rng = page(), np.random.default_rng(0)
    for element in parts:
        element["box"]["x"] += rng.normal(0, deviation)
        element["box"]["y"] += rng.normal(0, deviation / 2)
    parts[-1]["box"]["x"] += 5 * deviation  # over the edge of its card
    (reading,) = estimator.readings(ask(parts[::-1], "box"))
    assert reading.parents == truth(parts)
    assert reading.order == list(truth(parts))


@pytest.mark.parametrize("name", ["landing", "pricing", "shop"])
def test_examples_nest_as_drawn(estimator, name):
    design = read_design((EXAMPLES / f"{name}.json").read_bytes())
    bare = amend(design, **{element.id: {"parent": None, "order": None} for element in design.elements})
    assert estimator.readings(bare)[0].parents == design.parents


def test_without_order_a_heading_leads_and_its_button_comes_last(estimator):
    design = read_design((EXAMPLES / "elements.json").read_bytes())
    (reading,) = estimator.readings(amend(design, **{element.id: {"order": None} for element in design.elements}))
    hero = reading.order.index("hero")
    assert reading.order[hero + 1 : hero + 4] == ["title", "lead", "cta"]
    assert reading.order.index("logo") == reading.order.index("header") + 1
    assert reading.order.index("header") < hero < reading.order.index("footer")
    assert "".join(name[-1] for name in reading.order if name[-1].isdigit()) == "111222333"


def test_elements_piled_at_the_origin_count_as_unplaced(estimator):
    parts = page()
    for element in parts:
        element["box"] |= {"x": 0, "y": 0}
    assert estimator.readings(ask(parts, "box", "order"))[0].parents == truth(parts)


def test_order_that_runs_line_by_line_across_the_cards_is_not_forced_into_a_walk(estimator):
    parts = sorted(page(), key=lambda element: (element["box"]["y"], element["box"]["x"]))
    parts[-1]["box"]["x"] += 40
    (reading,) = estimator.readings(ask(parts, "order", "box"))
    assert reading.parents == truth(parts)
    assert reading.order == list(truth(page()))


def test_long_page_is_read_like_its_screens(estimator):
    parts = [element for screen in range(8) for element in page(768 * screen, f"s{screen}")]
    parents = estimator.readings(ask(parts, "order", height=None))[0].parents
    assert np.mean([parents[name] == parent for name, parent in truth(parts).items()]) >= 0.95


def test_place_in_the_list_means_nothing(estimator):
    design = ask(page())
    backwards = Design(canvas=design.canvas, elements=design.elements[::-1])
    assert estimator.readings(design, 3) == estimator.readings(backwards, 3)


def test_doubtful_tree_has_several_readings_and_a_plain_one_does_not(estimator, monkeypatch):
    assert len(estimator.readings(ask(page(), "box"), 4)) == 1
    photo = part("photo", "image", "root", (0, 0, 900, 400), "#bbb")
    title = part("title", "text", "photo", (0, 0, 300, 40), "#222", 32)
    relations = np.zeros((RELATIONS, 3, 3))
    relations[IS_PARENT, 2, :2] = np.log([0.4, 0.6])
    monkeypatch.setattr(estimator, "relations", lambda table: relations)
    readings = estimator.readings(ask([photo, title], "order"), 4)
    found = [(one.parents["title"], one.confidence["title"], one.probability) for one in readings]
    assert found == [("photo", 0.6, 0.6), ("root", 0.4, 0.4)]


def test_text_is_not_put_on_a_fill_of_its_own_colour(estimator):
    design = amend(ask(page(), "order"), blurb2={"color": "#eef1f6"})
    design = Design(canvas={"width": 1366, "color": "#555"}, elements=design.elements)
    assert all(reading.parents["blurb2"] != "card2" for reading in estimator.readings(design, 4))


def test_nothing_is_put_inside_something_smaller(estimator):
    design = amend(ask(page(), "order"), blurb2={"size": {"width": 400, "height": 70}})
    assert estimator.readings(design)[0].parents["blurb2"] != "card2"


def test_children_together_never_cover_more_than_their_parent(estimator):
    card = part("card", "container", "root", (0, 0, 300, 100), "#123")
    lines = [part(f"line{i}", "text", "card", (0, 0, 280, 20), "#fff", 14) for i in range(8)]
    parents = estimator.readings(ask([card, *lines], "order"))[0].parents
    assert 1 <= list(parents.values()).count("card") <= 5


def test_container_without_a_size_is_given_something_to_wrap(estimator):
    elements = [
        {"id": "words", "label": "text", "text": "Hello", "order": 0},
        {"id": "box", "label": "container", "order": 1},
    ]
    assert estimator.readings(Design(canvas={"width": 800}, elements=elements))[0].parents["words"] == "box"


def test_depth_limit_holds_for_nested_boxes():
    rings = [
        part(f"ring{i}", "container", "root", (9 * i, 9 * i, 600 - 18 * i, 600 - 18 * i), "#ccc") for i in range(6)
    ]
    (reading,) = TreeEstimator(depth=3).readings(ask(rings, "box"))
    assert sorted(depths(reading.parents).values()) == [1, 2, 3, 3, 3, 3]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_empty_design_and_single_element(estimator, method):
    for parts in ([], page()[:1]):
        assert estimator.readings(ask(parts), 2, method)[0].parents == truth(parts)


def random_design(rng, count):
    elements = []
    for index in range(count):
        box = dict(zip(BOX, (*rng.uniform(-50, 500, 2), *np.exp(rng.uniform(-3, 9, 2))), strict=True))
        facts = {
            "parent": rng.choice(["root", *(element["id"] for element in elements)]),
            "order": int(rng.integers(-3, count)),
            "color": rng.choice(["#000", "white", "transparent", "#f008"]),
            "text": "words " * rng.integers(3),
            "importance": int(rng.integers(5)),
            "font_size": rng.uniform(0.1, 200),
        }
        shape = [{"box": box}, {"aspect_ratio": np.exp(rng.uniform(-9, 9))}, {"box": box, "lock": "both"}][
            rng.integers(3)
        ]
        label = rng.choice(["container", "container", "image", "text", "button", "graphic", "input"])
        elements.append(
            {"id": f"e{index}", "label": label} | shape | {k: v for k, v in facts.items() if rng.random() < 0.4}
        )
    return Design(canvas={"width": 1000}, elements=elements)


def check_readings(design, readings, depth):
    for reading in readings:
        assert reading.parents.items() >= design.parents.items()
        assert all(reading.confidence[name] == 1 for name in design.parents)
        assert max(depths(reading.parents).values()) <= depth
        assert sorted(reading.order) == sorted(element.id for element in design.elements)
        assert reading.order == depth_first(reading.order, reading.parents)
        orders = {element.id: element.order for element in design.elements if element.order is not None}
        for parent in set(reading.parents.values()):
            told = [orders[name] for name in reading.order if name in orders and reading.parents[name] == parent]
            assert told == sorted(told)
    assert len({tuple(sorted(reading.parents.items())) for reading in readings}) == len(readings)


@settings(max_examples=80)
@given(st.integers(0, 2**32), st.integers(1, 14))
def test_every_reading_is_a_tree_that_keeps_what_was_given(estimator, seed, count):
    design = random_design(np.random.default_rng(seed), count)
    depth = max([2, *depths(design.parents).values()])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(estimator, "depth", depth)
        check_readings(design, estimator.readings(design, 3), depth)


@pytest.mark.parametrize("seed", range(4))
def test_paper_method_keeps_what_was_given_and_repeats(estimator, seed):
    design = random_design(np.random.default_rng(seed), 10)
    readings = estimator.readings(design, method="paper", seed=seed)
    check_readings(design, readings, 32)
    assert readings == estimator.readings(design, method="paper", seed=seed)
