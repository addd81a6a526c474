"""The browser module's reading of a page."""

import io
from html import escape

import pytest
from pagesight.design import Design
from pagesight.render.assets import to_data_uri
from PIL import Image


def picture(colour, kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (40, 40), colour).save(file, kind)
    return to_data_uri(file.getvalue(), f"image/{kind.lower()}")


def at(x, y, width, height, more=""):
    return f'style="position: absolute; left: {x}px; top: {y}px; width: {width}px; height: {height}px; {more}"'


@pytest.fixture
def measure(module_page):
    def run(html, arguments=""):
        found = module_page(html).evaluate(f"async () => (await pagesight.measure({arguments})).design")
        return Design.model_validate(found)

    return run


def by_id(design):
    return {element.id: element for element in design.elements}


def box(element):
    return tuple(element.box.model_dump().values())


def test_the_six_labels(measure):
    design = measure(f"""
        <style>#icon::before {{ content: "*" }}</style>
        <div id="card" {at(0, 0, 700, 500, "background: #eef")}>
          <h2 id="title">Title</h2> <a id="go" class="btn" href="/go" {at(10, 100, 90, 40, "background: teal")}>Go</a>
          <input id="mail" placeholder="Mail" {at(10, 200, 200, 30)}> <i id="icon" {at(10, 300, 20, 20)}></i>
          <img id="photo" alt="Red" src="{picture("red")}" {at(300, 100, 200, 200)}>
        </div>""")
    found = by_id(design)
    assert {name: (e.label, e.text) for name, e in found.items()} == {
        "card": ("container", None),
        "title": ("text", "Title"),
        "go": ("button", "Go"),
        "mail": ("input", "Mail"),
        "icon": ("graphic", None),
        "photo": ("image", None),
    }
    assert (found["go"].color, found["go"].href, found["title"].heading) == ("#008080", "/go", 2)
    assert (found["photo"].color, found["photo"].alt, box(found["photo"])) == ("#ff0000", "Red", (300, 100, 200, 200))


def test_parents_follow_what_is_seen_and_not_the_markup(measure):
    design = measure(f"""
        <div><div><p id="caption" {at(20, 20, 100, 30, "z-index: 1; margin: 0")}>On the photo</p></div></div>
        <img id="photo" src="{picture("navy")}" {at(0, 0, 300, 200)}>
        <div id="card" {at(400, 0, 100, 100, "background: gold")}>
          <p id="escaped" {at(0, 300, 99, 30)}>Below</p></div>""")
    assert design.parents == {"photo": "root", "caption": "photo", "card": "root", "escaped": "root"}


def test_a_sentence_is_one_tight_text_and_a_menu_is_several(measure):
    design = measure("""
        <p style="text-transform: uppercase; text-align: center">One <b>bold</b>
           <a href="#">link</a><br>and more</p>
        <nav><a href="a">Shop</a> <a href="b">About</a></nav>""")
    sentence = next(element for element in design.elements if element.lines == 2)
    assert sorted(element.text for element in design.elements) == ["About", "ONE BOLD LINK\nAND MORE", "Shop"]
    assert sentence.box.width < 200
    assert sentence.box.x + sentence.box.width / 2 == pytest.approx(400, abs=1)


def test_what_cannot_be_seen_is_left_out(measure):
    design = measure(f"""
        <p style="display: none">a</p> <p style="opacity: 0">b</p> <p style="visibility: hidden">c</p>
        <p style="text-indent: -9999px">d</p> <p style="position: absolute; clip: rect(0 0 0 0)">e</p>
        <div style="height: 0; overflow: hidden"><p>f</p></div> <hr> <details><summary></summary>g</details>
        <div style="height: 50px; background: white"></div>
        <p {at(0, 400, 50, 20)}>covered</p> <div id="cover" {at(0, 390, 200, 90, "background: black")}></div>
        <p class="toolbar">ignored</p>""", "document, {ignore: '.toolbar, summary'}")  # fmt: skip
    assert list(by_id(design)) == ["cover"]


def test_a_tint_over_a_photograph_is_part_of_it(measure):
    design = measure(f"""
        <style>#hero::before {{ content: ""; position: absolute; inset: 0; background: #00000080 }}</style>
        <div id="hero" {at(0, 0, 400, 300, f"background: url({picture('white')}) center / cover")}></div>""")
    assert [(e.id, e.label, e.color) for e in design.elements] == [("hero", "image", "#7f7f7f")]


def test_a_picture_with_holes_does_not_hide_what_is_under_it(measure):
    design = measure(f"""
        <p id="under" {at(20, 20, 90, 30)}>Shows</p>
        <div {at(0, 0, 300, 200, "background: url(missing.png)")}></div>""")
    assert "under" in by_id(design)


def test_columns_are_read_one_at_a_time_and_importance_follows_size(measure):
    cells = [("c", 400, 200, 16), ("a", 0, 200, 16), ("d", 400, 240, 11), ("b", 0, 240, 11), ("title", 0, 0, 60)]
    html = "".join(
        f'<div id="{n}" {at(x, y, 700, 30, f"font-size: {size}px")}>Words of it all over</div>'
        for n, x, y, size in cells
    )
    design = measure(html)
    assert [(e.id, e.order) for e in design.elements] == [("title", 0), ("a", 1), ("b", 2), ("c", 3), ("d", 4)]
    title, a, b, c, d = (element.importance for element in design.elements)
    assert 4 == title > a == c > b == d == 0


def test_a_part_of_a_scrolled_iframe_is_measured_from_its_own_corner(measure):
    inner = f"""<body onload="scrollTo(0, 500)"><div {at(50, 900, 300, 200, "background: #123456")}>
        <img {at(10, 20, 99, 80, "background: red")}>"""
    design = measure(
        f'<p>Editor</p><iframe style="transform: scale(0.5)" srcdoc="{escape(inner)}"></iframe>',
        "document.querySelector('iframe').contentDocument.querySelector('div')",
    )
    assert (design.canvas.width, design.canvas.height, design.canvas.color) == (300, 200, "#123456")
    assert [box(element) for element in design.elements] == [(10, 20, 99, 80)]


def test_shadow_roots_modern_colours_and_odd_ids_give_a_valid_design(module_page):
    page = module_page('<p id="root" style="color: oklch(1 0 0)">a</p><p id="e0">b</p><p id="e0">c</p><div></div>')
    page.evaluate("document.querySelector('div').attachShadow({mode: 'open'}).innerHTML = '<p>d\\ud83d</p>'")
    design = Design.model_validate(page.evaluate("async () => (await pagesight.measure()).design"))
    assert [element.text for element in design.elements] == ["a", "b", "c", "d\ufffd"]
    assert (design.elements[0].color, design.elements[1].id) == ("#ffffff", "e0")


def test_what_a_visitor_typed_is_never_read(measure):
    design = measure('<input value="secret"><input type="password" value="secret"><textarea>secret</textarea>')
    assert len(design.elements) == 3
    assert "secret" not in design.model_dump_json()


def test_the_parent_is_what_an_element_lies_on_even_if_something_smaller_is_under_that(measure):
    design = measure(f"""
        <div id="lower" {at(0, 0, 300, 80, "background: gold")}></div>
        <div id="upper" {at(100, 0, 600, 80, "background: navy")}></div>
        <div id="menu" {at(120, 20, 99, 30)}>Home</div>""")
    assert design.parents["menu"] == "upper"


def test_an_editors_zoom_and_a_dark_colour_scheme_are_understood(measure):
    design = measure(
        f"""<style>html {{ color-scheme: dark }}</style><div style="transform: scale(0.5)">
        <div id="sheet" {at(50, 50, 600, 400)}><div {at(40, 20, 200, 100, "background: red")}></div></div></div>""",
        "sheet",
    )
    assert (design.canvas.width, design.canvas.color) == (600, "#121212")
    assert [box(element) for element in design.elements] == [(40, 20, 200, 100)]
