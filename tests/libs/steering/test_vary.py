from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from pagesight.api.goals import Goals
from pagesight.api.variations import Recolour, Scale, Slide, Space, Swap, VariationJob
from pagesight.design import Design, read_design
from pagesight.layout.styles import Style
from pagesight.layout.suggest import describe
from pagesight.models import Model
from pagesight.steering.moves import Moves
from pagesight.steering.vary import vary

EXAMPLES = Path(__file__).parents[3] / "examples"
GROW = Scale(elements=["cta"], factor=1.5)


def hero(**changes):
    rows = [
        ("title", "text", (100, 200, 430, 50), {"text": "Walk with us", "font_size": 40}),
        (
            "cta",
            "button",
            (100, 280, 120, 40),
            {"text": "Book", "font_size": 16, "color": "navy", "style": {"ink": "#fff"}},
        ),
        ("more", "button", (240, 280, 120, 40), {"text": "More", "font_size": 16}),
        ("photo", "image", (600, 100, 300, 440), {}),
    ]
    elements = [
        {"id": name, "label": label, "parent": "root", "order": order, **fields, **changes.get(name, {})}
        | {"box": dict(zip(("x", "y", "width", "height"), box, strict=True))}
        for order, (name, label, box, fields) in enumerate(rows)
    ]
    return Design(canvas={"width": 1000, "height": 720}, elements=elements)


def varied(design, *moves, **options):
    anchors = {element.id: element.box for element in design.elements}
    result, made = vary(VariationJob(design=design, recipes=[], anchors=anchors, **options), moves)
    return {element.id: element for element in result.elements}, made


def edges(element):
    return np.array([element.box.x, element.box.y, element.box.right, element.box.bottom])


@pytest.fixture(scope="module")
def style():
    return Style.load(Model.bundled("style"))


def test_a_button_grows_with_its_type_and_its_neighbours_make_room():
    after, _ = varied(hero(cta={"size": {"width": 120, "height": 40}}), GROW)
    cta, more, title = (after[name].box for name in ("cta", "more", "title"))
    assert (cta.width, cta.height, after["cta"].font_size, after["cta"].size) == (180, 60, 24, None)
    assert (cta.x, more.x - cta.right, cta.y - title.bottom) == (title.x, 20, 30)
    assert cta.y + cta.height / 2 == more.y + more.height / 2


def test_a_pair_of_buttons_grows_together(style):
    layout = describe(hero(), style)
    after, _ = varied(hero(), *Moves(layout, layout, Goals(focus=["more"])).enlarge())
    assert after["cta"].box.height == after["more"].box.height == 56


def test_a_button_as_wide_as_its_form_stays_flush():
    design = hero()
    wide = design.elements[1].model_copy(update={"box": design.elements[0].box.model_copy(update={"y": 280})})
    after, _ = varied(design.model_copy(update={"elements": [design.elements[0], wide]}), GROW)
    assert (after["cta"].box.width, after["cta"].box.height) == (430, 74)


def test_a_heading_that_shrinks_stays_bold():
    after, _ = varied(hero(title={"font_size": 30}), Scale(elements=["title"], factor=0.8))
    assert (after["title"].font_size, after["title"].style.font_weight) == (24, 700)


def test_max_change_limits_the_growth():
    before = hero()
    after, _ = varied(before, GROW, max_change=0.012)
    assert 120 < after["cta"].box.width < 180
    assert max(np.abs(edges(after[e.id]) - edges(e)).max() for e in before.elements) <= 12
    assert varied(before, GROW, max_change=0)[1] == []


@pytest.mark.parametrize("options", [{"cta": {"lock": "size"}}, {"cta": {"group": "g"}, "more": {"group": "g"}}])
def test_a_locked_or_grouped_size_never_changes(options):
    assert varied(hero(**options), GROW)[1] == []


def test_a_locked_neighbour_stays_and_an_element_out_of_scope_is_left_alone():
    after, made = varied(hero(more={"lock": "position"}), GROW)
    assert (made, after["more"].box.x, after["more"].box.y) == ([GROW], 240, 280)
    assert varied(hero(), GROW, Slide(element="cta", down=-50), scope=["title"])[1] == []


def test_a_slide_takes_the_cluster_along():
    after, _ = varied(hero(), Slide(element="cta", down=-96))
    assert [after[name].box.y for name in ("title", "cta", "more", "photo")] == [104, 184, 184, 100]


def test_space_opens_above_an_element():
    after, _ = varied(hero(), Space(element="cta", by=24))
    assert after["cta"].box.y - after["title"].box.bottom == 54


def test_a_swap_changes_places_and_reading_order():
    swap = Swap(first=["cta"], second=["more"], direction="row")
    after, _ = varied(hero(), swap)
    assert [(after[name].box.x, after[name].order) for name in ("more", "cta")] == [(100, 1), (240, 2)]
    assert varied(hero(more={"lock": "position"}), swap)[1] == []


def test_a_new_colour_keeps_text_legible_with_inks_from_the_palette_only():
    assert varied(hero(), Recolour(element="cta", colour="orange", inks=["orange"]))[1] == []
    assert varied(hero(), Recolour(element="cta", colour="snow", inks=["black"]))[1] == []
    after, _ = varied(hero(), Recolour(element="cta", colour="orange", inks=["orange", "#111"]))
    assert (after["cta"].color, after["cta"].style.ink) == ("#ffa500", "#111111")


def test_a_logo_or_heading_is_never_swapped_with_a_button(style):
    layout = describe(hero(), style)
    swaps = [move for move in Moves(layout, layout, Goals(focus=["cta"])).others({}) if isinstance(move, Swap)]
    assert {(swap.first, swap.second) for swap in swaps} == {
        (("cta",), ("more",)),
        (("title", "cta", "more"), ("photo",)),
    }


def overlaps(elements):
    pairs = ((a, b) for a, b in combinations(elements, 2) if a.parent == b.parent)
    shared = {(a.id, b.id): np.minimum(edges(a), edges(b))[2:] - np.maximum(edges(a), edges(b))[:2] for a, b in pairs}
    return {frozenset(pair) for pair, extent in shared.items() if (extent > 1e-6).all()}


@pytest.mark.parametrize("seed", range(9))
def test_any_proposed_moves_keep_validity_locks_and_max_change(style, seed):
    rng = np.random.default_rng(seed)
    design = read_design((EXAMPLES / ("landing.json", "pricing.json", "shop.json")[seed % 3]).read_bytes())
    locks = rng.choice([None, "position", "size"], len(design.elements), p=[0.9, 0.05, 0.05])
    before = [e.model_copy(update={"lock": lock}) for e, lock in zip(design.elements, locks, strict=True)]
    layout = describe(design.model_copy(update={"elements": before}), style)
    goals = Goals(sequence=rng.choice([e.id for e in before], 3, replace=False).tolist())
    moves, max_change = Moves(layout, layout, goals), [0.03, 0.1, 1][seed // 3]
    others = moves.others({e.id: rng.random() for e in before})
    recipe = [*moves.enlarge(), *(others[i] for i in rng.permutation(len(others))[:10])]
    after, made = varied(layout.design, *recipe, max_change=max_change)
    assert made
    assert overlaps(after.values()) <= overlaps(before)
    for old in before:
        new = after[old.id]
        frame = edges(after[new.parent]) if new.parent != "root" else (0, 0, design.canvas.width, design.canvas.height)
        assert ((edges(new) - frame) * (1, 1, -1, -1) >= -1e-6).all()
        assert np.abs(edges(new) - edges(old)).max() <= max_change * design.canvas.width
        assert old.lock != "position" or (new.box.x, new.box.y) == (old.box.x, old.box.y)
        assert old.lock != "size" or (new.box.width, new.box.height) == (old.box.width, old.box.height)
        assert new.color == old.color
