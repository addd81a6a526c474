"""What makes a generated page look designed, on the example pages."""

from itertools import combinations, pairwise

import pytest
from pagesight.design import Element
from pagesight.text import shape_element


def right(element):
    return element["box"]["x"] + element["box"]["width"]


def bottom(element):
    return element["box"]["y"] + element["box"]["height"]


def elements(page):
    return [element for name, element in page.items() if name != "root"]


def on_canvas(design, width):
    return design | {"canvas": {"width": width, "color": design["canvas"]["color"]}}


def test_menu_sits_on_one_line_with_equal_gaps(suggest, example):
    page = suggest(example("elements"))[0]
    menu = [page[name] for name in ("plants", "pots", "guides", "contact")]
    gaps = [after["box"]["x"] - right(before) for before, after in pairwise(menu)]
    assert len({item["box"]["y"] for item in menu}) == 1
    assert min(gaps) >= 8
    assert max(gaps) - min(gaps) <= 1


@pytest.mark.parametrize("width", [390, 820, 1280, 1920])
def test_repeated_items_get_the_same_inside(suggest, example, width):
    page = suggest(on_canvas(example("elements"), width))[0]
    photos, names = ([page[f"{kind}-{n}"]["box"] for n in (1, 2, 3)] for kind in ("photo", "name"))
    for measure in ([p["width"] for p in photos], [n["y"] - p["y"] for n, p in zip(names, photos, strict=True)]):
        assert max(measure) - min(measure) <= 1


def test_bands_span_the_page_and_the_page_grows_to_end_with_the_last(suggest, example):
    page = suggest(example("elements"))[0]
    assert [(page[band]["box"]["x"], right(page[band])) for band in ("header", "hero", "footer")] == [(0, 1280)] * 3
    assert page["root"]["height"] == bottom(page["footer"])


def test_suggestions_differ_and_repeat_with_their_seed(suggest, example):
    pages = suggest(example("pricing"), count=4, seed=3)
    assert len(pages) == 4
    for first, second in combinations(pages, 2):
        moved = [abs(e["box"][k] - second[e["id"]]["box"][k]) > 8 for e in elements(first) for k in "xy"]
        assert sum(moved) >= 8
    assert suggest(example("pricing"), count=4, seed=3) == pages


def test_given_sizes_are_kept(suggest, example):
    design = example("landing")
    page = suggest(design)[0]
    for sent in design["elements"]:
        got = page[sent["id"]]["box"]
        assert (got["width"], got["height"]) == (sent["box"]["width"], sent["box"]["height"])


@pytest.mark.parametrize("name", ["landing", "pricing", "shop"])
def test_desktop_page_becomes_a_phone_page_whose_text_fits_and_stays_legible(suggest, example, name):
    design = example(name)
    page = suggest(on_canvas(design, 390), count=1)[0]
    assert page["root"]["height"] > design["canvas"]["height"]
    for sent in (element for element in design["elements"] if element["label"] == "text"):
        got = Element(**page[sent["id"]])
        assert got.box.x >= 8
        assert got.box.right <= 382
        assert got.font_size >= min(12, sent["font_size"])
        lines = shape_element(got).wrap(got.box.width + 1, got.font_size)
        assert len(lines) * got.font_size <= got.box.height


def test_retargeted_cards_stack_with_a_gap_and_keep_their_padding(suggest, example):
    page = suggest(on_canvas(example("pricing"), 390), count=1)[0]
    cards = [page[name] for name in ("solo", "team", "firm")]
    assert {(card["box"]["x"], right(card)) for card in cards} == {(16, 374)}
    assert all(after["box"]["y"] - bottom(before) >= 12 for before, after in pairwise(cards))
    assert page["solo-name"]["box"]["y"] - page["solo"]["box"]["y"] >= 20


def test_scope_leaves_the_rest_of_the_page_in_place(suggest, example):
    design = example("pricing")
    design["canvas"].pop("height")
    pages = suggest(design, scope=["team"], count=3)
    inside = {e["id"] for e in design["elements"] if e["parent"] == "team"}
    assert any(page[e["id"]]["box"] != e["box"] for page in pages for e in design["elements"] if e["id"] in inside)
    for page in pages:
        assert all(page[e["id"]]["box"] == e["box"] for e in design["elements"] if e["id"] not in {*inside, "team"})


def test_new_element_in_the_scope_pushes_what_follows_down(suggest):
    def text(name, order, y):
        box = {"x": 100, "y": y, "width": 300, "height": 20}
        return {"id": name, "label": "text", "text": name, "parent": "root", "order": order, "box": box}

    picture = {"id": "new", "label": "image", "parent": "root", "order": 1, "size": {"width": 300, "height": 200}}
    design = {"canvas": {"width": 800}, "elements": [text("above", 0, 20), picture, text("below", 2, 80)]}
    page = suggest(design, scope=["new"], count=1)[0]
    assert page["above"]["box"] == design["elements"][0]["box"]
    assert bottom(page["above"]) < page["new"]["box"]["y"] < bottom(page["new"]) < page["below"]["box"]["y"]
    assert page["below"]["box"]["x"] == 100


def test_references_set_the_margin_and_the_alignment(suggest):
    def page(margin, centred):
        widths = [1200 - 2 * margin, 300, 420, 160, 360]
        boxes = [
            {"x": 600 - w / 2 if centred else margin, "y": 60 + 90 * i, "width": w, "height": 40}
            for i, w in enumerate(widths)
        ]
        texts = [
            {"id": f"t{i}", "label": "text", "parent": "root", "order": i, "box": box} for i, box in enumerate(boxes)
        ]
        return {"canvas": {"width": 1200, "height": 700}, "elements": texts}

    design = page(300, centred=False)
    left = suggest(design, references=[page(40, centred=False)], count=1)[0]
    centred = suggest(design, references=[page(250, centred=True)], count=1)[0]
    assert {element["box"]["x"] for element in elements(left)} == {40}
    assert all(abs(element["box"]["x"] + right(element) - 1200) <= 1 for element in elements(centred))


def test_long_page_shares_one_margin(suggest):
    sections = []
    for n in range(14):
        sections.append({"id": f"title{n}", "label": "text", "text": f"Chapter {n}", "heading": 2})
        for k in range(3):
            sections.append({"id": f"photo{n}-{k}", "label": "image", "size": {"width": 350, "height": 220}})
            sections.append({"id": f"caption{n}-{k}", "label": "text", "text": "A short caption"})
    ordered = [element | {"parent": "root", "order": order} for order, element in enumerate(sections)]
    page = suggest({"canvas": {"width": 1366}, "elements": ordered}, count=1)[0]
    assert len({page[f"photo{n}-0"]["box"]["x"] for n in range(14)}) == 1
    assert all(len({page[f"photo{n}-{k}"]["box"]["y"] for k in range(3)}) == 1 for n in range(14))


def by_id(design):
    return {element["id"]: element for element in design["elements"]}


def test_page_that_stayed_clear_of_the_bottom_edge_still_does(suggest, example):
    for page in suggest(example("landing")):
        assert max(map(bottom, elements(page))) <= 800 - 24


def test_scope_of_distant_siblings_leaves_what_lies_between_them(suggest, example):
    design = example("landing")
    page = suggest(design, scope=["headline", "routes"], count=1)[0]
    for sent in design["elements"]:
        if sent["parent"] == "root":
            assert page[sent["id"]]["box"] == sent["box"]


def test_stated_ratio_survives_retargeting(suggest):
    hero = {"id": "hero", "label": "image", "parent": "root", "aspect_ratio": 2.4}
    hero["box"] = {"x": 0, "y": 0, "width": 1280, "height": 533}
    title = {"id": "title", "label": "text", "parent": "hero", "text": "Hello", "font_size": 32}
    title["box"] = {"x": 560, "y": 240, "width": 160, "height": 40}
    box = suggest({"canvas": {"width": 390}, "elements": [hero, title]}, count=1)[0]["hero"]["box"]
    assert (box["width"], box["height"]) == (390, 162)


def test_text_that_outgrew_its_box_gets_taller_at_the_same_size(suggest, example):
    design = example("landing")
    design["canvas"].pop("height")
    intro = by_id(design)["intro"]
    intro["text"] = " ".join([intro["text"]] * 4)
    got = suggest(design, count=1)[0]["intro"]
    assert got["font_size"] == intro["font_size"]
    assert got["box"]["height"] >= 3 * intro["box"]["height"]


def test_phone_page_uses_the_width_of_a_desktop(suggest, example):
    phone = suggest(on_canvas(example("pricing"), 390), count=1)[0]
    page = suggest({"canvas": {"width": 1280}, "elements": elements(phone)}, count=1)[0]
    assert len({page[card]["box"]["y"] for card in ("solo", "team", "firm")}) == 1


def test_page_that_grows_is_no_taller_than_its_content_needs(suggest):
    page = suggest({"canvas": {"width": 1280}, "elements": [{"id": "a", "label": "text", "text": "Hello"}]})[0]
    assert page["root"]["height"] <= 300
