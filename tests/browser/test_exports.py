"""Exports, opened in Chromium."""

import base64
import io
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pagesight.api.exports import ExportRequest
from pagesight.datasets.pages import Page, dump_pages
from pagesight.design import Design, read_design
from pagesight.evaluation.exports import inspect_export
from pagesight.export import export
from pagesight.render import render
from pagesight.text.faces import FONT_FOLDER
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = ["landing", "pricing", "shop", "rough-draft"]
# Only scripts that the bundled fonts cover: the widths of any other depend on the machine's fonts.
WORDS = ["a", "in", "today", "internationalisation", "42", "Привет", "שלום", "مرحبا", "नमस्ते", "well-known"]


@pytest.fixture
def tab(chromium):
    with chromium.new_page() as page:
        yield page


def example(name):
    return read_design((EXAMPLES / f"{name}.json").read_bytes())


def design_of(*elements):
    boxed = [e | {"box": dict(zip(("x", "y", "width", "height"), e["box"], strict=True))} for e in elements]
    return Design.model_validate({"canvas": {"width": 1200, "height": 800}, "elements": boxed})


def scattered(seed):
    """Boxes thrown at random: they overlap, nest, leave the canvas and hold more text than fits."""
    rng = random.Random(seed)
    return design_of(*(
        {
            "id": f"e{index}",
            "label": (label := rng.choice(["text", "text", "button", "input", "image", "graphic", "container"])),
            "box": [rng.uniform(-40, 1100), rng.uniform(0, 760), rng.uniform(30, 420), rng.uniform(16, 180)],
            "order": rng.randrange(50),
            "href": rng.choice([None, "/next"]),
            "text": " ".join(rng.choices(WORDS, k=rng.randint(1, 12))) if label in ("text", "button") else None,
        }
        for index in range(rng.randint(3, 24))
    ))  # fmt: skip


@pytest.mark.parametrize("case", [*NAMES, *range(12)])
def test_html_sits_on_its_boxes_and_fits_a_phone(tab, case):
    found = inspect_export(tab, example(case) if case in NAMES else scattered(case))
    assert {name: error for name, error in found.errors.items() if error > 2} == {}
    assert found.sideways[390] == []
    assert found.overlaps[390] == []
    if case in NAMES:
        assert not any([*found.sideways.values(), *found.overlaps.values()])


@pytest.mark.parametrize("kind", ["html", "svg"])
@pytest.mark.parametrize("name", ["landing", "shop"])
def test_browser_draws_the_export_as_our_renderer_does(tab, kind, name):
    design = example(name)
    tab.set_viewport_size({"width": 1280, "height": 800})
    data = export(ExportRequest(design=design, format=kind))
    tab.goto(f"data:{'text/html' if kind == 'html' else 'image/svg+xml'};base64,{base64.b64encode(data).decode()}")
    tab.evaluate("document.fonts.ready")
    theirs = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    difference = np.abs(np.asarray(theirs.reduce(8), float) - np.asarray(render(design).reduce(8)))
    assert difference.mean() < 1
    assert difference.max() < 60  # a missing letter of the headline gives about 200


def test_landing_page_is_semantic_and_in_reading_order(tab):
    design = example("landing")
    tab.set_content(export(ExportRequest(design=design)).decode())
    shown = tab.eval_on_selector_all("[data-id]", "nodes => nodes.map(node => node.dataset.id)")
    assert shown == [element.id for element in sorted(design.elements, key=lambda element: element.order)]
    assert tab.locator("main h1").inner_text() == "Take the long way round this summer"
    assert tab.locator("header nav a").count() >= 4
    assert tab.get_by_alt_text("A walker above a mountain lake at sunset").is_visible()
    assert "absolute" not in tab.eval_on_selector_all(".page *", "all => all.map(n => getComputedStyle(n).position)")


def test_right_to_left_row_is_read_from_the_right(tab):
    cells = [{"id": f"c{i}", "label": "image", "box": [100 + 200 * i, 50, 180, 90], "order": -i} for i in range(3)]
    assert max(inspect_export(tab, design_of(*cells)).errors.values()) < 1
    assert tab.eval_on_selector_all("[data-id]", "all => all.map(node => node.dataset.id)") == ["c2", "c1", "c0"]


def test_callers_font_is_embedded(tab):
    text = {"id": "t", "label": "text", "text": "iiii", "font_size": 100, "box": [0, 0, 600, 150]}
    request = ExportRequest(design=design_of(text | {"style": {"font_family": "font_1"}}))
    tab.set_content(export(request, {"font_1": (FONT_FOLDER / "Cousine-Regular.ttf").read_bytes()}).decode())
    width = tab.evaluate("""async () => {
      await document.fonts.ready;
      const range = new Range();
      range.selectNodeContents(document.querySelector('[data-id]'));
      return range.getBoundingClientRect().width;
    }""")
    assert width == pytest.approx(4 * 60, abs=1)


@pytest.mark.parametrize("kind", ["html", "svg"])
def test_markup_in_any_field_stays_text(tab, kind):
    markup = "</style></title></textarea><script>window.ran=1</script>\"'><img src=x onerror=window.ran=1>]]>&amp;"
    fields = {"text": markup, "alt": markup, "href": " JaVa\tScript:window.ran=1", "style": {"font_family": markup}}
    labels = ["text", "button", "input", "image"]
    elements = [{"id": f"{markup}\r\n{i}", "label": label, "box": [0, 150 * i, 1200, 100]} | fields
                for i, label in enumerate(labels)]  # fmt: skip
    data = export(ExportRequest(design=design_of(*elements), format=kind, title=markup))
    tab.goto(f"data:{'text/html' if kind == 'html' else 'image/svg+xml'};base64,{base64.b64encode(data).decode()}")
    assert tab.evaluate("[window.ran, document.querySelectorAll('script, img, [href], parsererror').length]") == [
        None,
        0,
    ]
    assert tab.evaluate("document.title") == markup
    nodes = json.loads(
        tab.evaluate(
            "JSON.stringify([...document.querySelectorAll('[data-id]')].map(n => [n.dataset.id, n.textContent]))"
        )
    )
    assert [name for name, _ in nodes] == [element["id"] for element in elements]
    assert "<script>window.ran=1</script>" in nodes[0][1]


@pytest.mark.usefixtures("chromium")
def test_evaluation_commands_score_a_data_set(tmp_path):
    design = example("landing")
    (tmp_path / "val.jsonl").write_bytes(dump_pages([Page(name="home", **dict(design))]))
    (tmp_path / "designs").mkdir()
    (tmp_path / "designs/home.json").write_text(design.model_dump_json(), "utf-8")
    (tmp_path / "screenshots").mkdir()

    def evaluate(what):
        command = [sys.executable, "-m", "pagesight", "evaluate", what, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert "100.00% of 26 elements" in evaluate("exports")
    render(design).transpose(Image.Transpose.ROTATE_180).save(tmp_path / "screenshots/home.webp")
    assert "; 0% reach 0.9" in evaluate("render")
