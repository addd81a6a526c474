"""`pagesight capture`, on pages of our own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pagesight.cli.main import app
from pagesight.datasets import read_designs
from pagesight.design import read_design
from pagesight.errors import InvalidInput
from PIL import Image
from typer.testing import CliRunner

HEAD = "<!doctype html><style>body { margin: 0; font: 20px sans-serif }</style>"
RESTLESS = f"""{HEAD}<link rel="stylesheet" href="../shared.css"><link rel="stylesheet" href="gone.css">
<style>
  @keyframes enter {{ from {{ opacity: 0 }} }}
  #title {{ animation: enter 60s; margin: 0; color: white }}
  #loading {{ position: fixed; inset: 0; background: white }}
</style>
<div id="card"><h1 id="title">Café</h1></div> <div id="ticker" style="height: 200px"></div>
<p style="margin-top: 500px; height: 300px">Further down</p> <div id="loading"></div>
<script>
  setTimeout(() => loading.remove(), 1500);
  let ticks = 0;
  setInterval(() => (ticker.style.background = ["red", "lime", "blue"][ticks++ % 3]), 10);
</script>"""
# Blending needs both squares at once, so their separate images do not add up to the page.
BLENDED = f"""{HEAD}<div style="height: 300px; background: yellow">
<div style="width: 300px; height: 200px; background: #ff000080; mix-blend-mode: difference"></div></div>"""


@pytest.fixture(scope="module", autouse=True)
def _needs_chromium():
    pytest.importorskip("playwright", reason="needs Playwright")
    from pagesight.capture.tab import chromium_path

    return chromium_path() or pytest.skip("needs Chromium on PATH or in PAGESIGHT_CHROMIUM")


def capture(*arguments):
    return CliRunner().invoke(app, ["capture", "--viewport", "640x480", *map(str, arguments)])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capture")
    (folder / "site").mkdir()
    (folder / "shared.css").write_text("#card { width: 400px; height: 200px; background: #0000ff }")
    for name, html in {"restless": RESTLESS, "blended": BLENDED, "blank": HEAD}.items():
        (folder / "site" / f"{name}.html").write_text(html, "utf-8")
    arguments = [folder / "site", "-o", folder / "out", "--viewport", "390x480", "--screens", 2, "--offline"]
    return folder / "out", arguments, capture(*arguments)


def test_a_restless_page_is_held_still_and_read_back_as_a_data_set(run):
    out, _, result = run
    assert result.exit_code == 0, result.exception
    pages = read_designs(out)
    assert {(p.page, p.canvas.width, p.screen) for p in pages} == {
        ("restless.html", width, screen) for width in (640, 390) for screen in (0, 1)
    }
    first = next(page for page in pages if (page.canvas.width, page.screen) == (640, 0))
    assert [(e.id, e.parent, e.text) for e in first.elements] == [
        ("card", "root", None),
        ("title", "card", "Café"),
        ("ticker", "root", None),
    ]
    assert read_design((out / "designs" / f"{first.name}.json").read_bytes()).parents == first.parents


def test_each_elements_image_is_free_of_its_neighbours(run):
    (folder,) = (run[0] / "elements").glob("restless*640x480-0")
    card, title = (Image.open(folder / f"{order}.webp").convert("RGBA") for order in (0, 1))
    assert card.size == (400, 200)
    assert card.getextrema()[0][1] < 16  # blue all over: no white lettering
    assert title.getextrema()[3] == (0, 255)  # lettering on nothing


def test_rejections_and_missing_style_sheets_are_reported(run):
    out, _, result = run
    reports = [json.loads(file.read_text()) for file in (out / "reports").glob("*640x480.json")]
    assert {report["page"]: report["screens"][0]["rejected"] for report in reports} == {
        "restless.html": None,
        "blended.html": "differs from its screenshot",
        "blank.html": "blank",
    }
    assert "restless.html was drawn without gone.css" in result.output


def test_a_second_run_redoes_only_the_page_that_was_edited(run):
    _, arguments, _ = run
    (arguments[0] / "blank.html").write_text(HEAD + " ")
    assert "Pages captured earlier: 2." in capture(*arguments).output


def test_an_address_is_captured_an_error_page_is_not_and_offline_reaches_neither(tmp_path):
    asked = []

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path == "/" else 404)
            self.end_headers()
            self.wfile.write(f"{HEAD}<h1>Hello</h1>".encode())

    with HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        (tmp_path / "local.html").write_text(f'{HEAD}<p>Local</p><img src="{address}tracker.png">')
        assert capture(tmp_path / "local.html", "-o", tmp_path / "local", "--offline").exit_code == 0
        assert asked == []
        (tmp_path / "list.tsv").write_text(f"page\n{address}\n{address}nothing\n")
        result = capture(tmp_path, "--pages", tmp_path / "list.tsv", "-o", tmp_path / "out", "--detail", "geometry")
        server.shutdown()
    assert "nothing failed: the server answered 404" in result.output
    assert [page.elements[0].text for page in read_designs(tmp_path / "out")] == ["Hello"]


def test_a_page_that_sends_the_browser_on_is_captured_where_it_ends(tmp_path):
    (tmp_path / "start.html").write_text("<p>Wait</p><script>setTimeout(() => (location = 'end.html'), 500)</script>")
    (tmp_path / "end.html").write_bytes("<h1>Caf\u00e9 du port</h1>".encode("cp1252"))
    capture(tmp_path / "start.html", "-o", tmp_path / "out", "--offline")
    assert [page.elements[0].text for page in read_designs(tmp_path / "out")] == ["Caf\u00e9 du port"]


@pytest.mark.parametrize("option", [["--viewport", "wide"], ["--split", "../up"], ["--min-elements", "501"]])
def test_bad_options_are_refused_before_anything_is_written(tmp_path, option):
    (tmp_path / "page.html").write_text(HEAD)
    assert isinstance(capture(tmp_path, "-o", tmp_path / "out", *option).exception, InvalidInput)
    assert not (tmp_path / "out").exists()
