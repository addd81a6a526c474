"""Applying a layout to a live page."""

from itertools import combinations

import pytest
from pagesight.design import Design
from pagesight.layout.flex import structure

PAGE = """
<style>
  .hero h1 { color: rgb(10, 20, 200); font-size: 40px }
  .hero .star::before { content: "*"; font-size: 30px }
  .card { width: 200px; margin: 8px !important; padding: 12px; border: 3px solid teal }
  .card::after { content: " "; display: table; clear: both }
</style>
<section class="hero"><div>
  <h1 id="title">Sail with us</h1> <i id="star" class="star"></i>
  <a href="/boats"><canvas id="photo" width="200" height="100"></canvas></a>
  <form onsubmit="sent = [...new FormData(this).values()]; return false">
    <input type="hidden" name="list" value="news"><input id="mail" name="mail"> <button id="go">Go</button>
  </form>
</div></section>
<div id="one" class="card"><p id="first">Four sailors and one teacher in every boat</p></div>
<div id="two" class="card">Jackets and boots</div>"""
# The top left corner of each element in a layout that is nothing like the page.
PLACES = {"one": (40, 30), "first": (55, 45), "two": (500, 30), "title": (300, 220), "star": (600, 230)}
PLACES |= {"photo": (40, 320), "mail": (360, 340), "go": (700, 340)}
BOXES = """() => Object.fromEntries([...measured.nodes].filter(([id, node]) => id === node.id).map(([id, node]) =>
  [id, node.getBoundingClientRect().toJSON()]))"""


def with_structure(design):
    return design | {"structure": structure(Design.model_validate(design)).model_dump(exclude_none=True)}


@pytest.fixture
def page(module_page):
    page = module_page(PAGE)
    page.fill("#mail", "me@example.com")
    design = page.evaluate("""async () => {
      [original, measured] = [document.body.outerHTML, await pagesight.measure()];
      return measured.design;
    }""")
    for element in design["elements"]:
        element["box"] |= dict(zip("xy", PLACES.get(element["id"], (515, 48)), strict=True))
    page.evaluate("given => { layout = given; undo = pagesight.apply(measured, layout) }", with_structure(design))
    return page


def test_elements_land_on_their_boxes_without_absolute_positions(page):
    again = page.evaluate("async () => (await pagesight.measure()).design.elements")
    found = {element["id"]: (element["box"]["x"], element["box"]["y"]) for element in again}
    for name, corner in PLACES.items():
        assert found[name] == pytest.approx(corner, abs=1), name
    assert page.evaluate("[...document.querySelectorAll('*')].every(n => getComputedStyle(n).position != 'absolute')")


@pytest.mark.parametrize("width", [320, 560, 1400])
def test_at_other_widths_nothing_leaves_the_window_or_overlaps(page, width):
    page.set_viewport_size({"width": width, "height": 600})
    boxes = page.evaluate(BOXES)
    assert all(box["left"] >= 0 and box["right"] <= width for box in boxes.values())
    for first, second in combinations(set(boxes) - {"first"}, 2):
        a, b = boxes[first], boxes[second]
        assert max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"]) >= 0


def test_looks_links_forms_and_typed_values_survive_the_move(page):
    assert page.evaluate("getComputedStyle(title).color") == "rgb(10, 20, 200)"
    assert page.evaluate("getComputedStyle(star, '::before').content") == '"*"'
    assert page.evaluate("photo.closest('a').getAttribute('href')") == "/boats"
    page.click("#go")
    assert sorted(page.evaluate("sent")) == ["me@example.com", "news"]


def test_undo_restores_the_markup_even_after_a_second_layout(page):
    assert page.evaluate("document.body.outerHTML != original")
    page.evaluate("pagesight.apply(measured, layout)()")
    assert page.evaluate("document.body.outerHTML") == page.evaluate("original")


def test_a_layout_of_other_elements_or_of_a_changed_page_is_refused(page):
    attempt = "change => { try { pagesight.apply(measured, {...layout, ...change}) } catch (e) { return e.message } }"
    assert "do not both have: " in page.evaluate(attempt, {"elements": []})
    page.evaluate("() => { undo(); title.remove() }")
    assert "Measure it again" in page.evaluate(attempt, {})


def test_sections_that_wait_for_a_scroll_are_measured_in_place_and_not_lost(module_page):
    page = module_page("""<p style="height: 900px; margin: 0">Top</p>
        <div style="opacity: 0; transform: translateY(99px); transition: 9s"><canvas id="fades"></canvas></div>
        <div style="visibility: hidden"><p id="wows">Later</p></div>
        <p id="menu" style="position: absolute; opacity: 0">Closed</p>""")
    design = page.evaluate("async () => (measured = await pagesight.measure()).design")
    assert [element["id"] for element in design["elements"]] == ["e0", "fades", "wows"]
    assert design["elements"][1]["box"]["y"] == 900
    shown = "[fades, wows].map(node => node.checkVisibility({opacityProperty: true, visibilityProperty: true}))"
    assert page.evaluate(shown) == [False, False]
    page.evaluate("layout => void pagesight.apply(measured, layout)", with_structure(design))
    assert page.evaluate(shown) == [True, True]
