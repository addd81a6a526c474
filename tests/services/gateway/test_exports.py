import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pagesight.cli.main import app
from pagesight.export.markup import safe_link
from PIL import Image
from typer.testing import CliRunner

EXAMPLE = Path(__file__).parents[3] / "examples/landing.json"
LANDING = json.loads(EXAMPLE.read_bytes())


def test_html_is_the_default_and_names_every_element(gateway):
    reply = gateway.post("/v1/exports", json={"design": LANDING, "language": "en"})
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert reply.headers["content-security-policy"].startswith("sandbox")
    assert '<html lang="en">' in reply.text
    assert all(f'data-id="{element["id"]}"' in reply.text for element in LANDING["elements"])


def test_svg_nests_groups_as_the_tree_does(gateway):
    svg = ElementTree.fromstring(gateway.post("/v1/exports", json={"design": LANDING, "format": "SVG"}).content)
    assert "Wildpath" in "".join(svg.find("*[@data-id='header']/*[@data-id='brand']").itertext())


def test_png_draws_a_stored_asset_at_the_scale_asked_for(gateway):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(file, "PNG")
    asset = gateway.post("/v1/assets", files={"file": file.getvalue()}).json()["id"]
    element = {"id": "a", "label": "image", "image": asset, "box": {"x": 0, "y": 0, "width": 50, "height": 40}}
    request = {"design": {"canvas": {"width": 100}, "elements": [element]}, "format": "png", "scale": 2}
    picture = Image.open(io.BytesIO(gateway.post("/v1/exports", json=request).content))
    assert (picture.size, picture.getpixel((99, 79))) == ((200, 80), (0, 128, 128))


@pytest.mark.parametrize("kind", ["html", "svg", "png"])
def test_unplaced_design_is_refused_and_an_empty_one_is_not(gateway, kind):
    design = {"canvas": {"width": 100}, "elements": [{"id": "t", "label": "text", "text": "Hello"}]}
    reply = gateway.post("/v1/exports", json={"design": design, "format": kind})
    assert (reply.status_code, reply.json()["field"]) == (422, "design.elements[0].box")
    assert gateway.post("/v1/exports", json={"design": design | {"elements": []}, "format": kind}).status_code == 200


def test_a_book_of_text_is_refused(gateway):
    elements = [{"id": n, "label": "text", "text": "word " * 4000} for n in range(11)]
    reply = gateway.post("/v1/exports", json={"design": {"canvas": {"width": 100}, "elements": elements}})
    assert reply.json()["code"] == "limit_exceeded"


@pytest.mark.parametrize("href", ["javascript:x", "\x01 java\nscript:x", "data:text/html,x", "java\ufffescript:x"])
def test_links_that_could_run_code_are_dropped(href):
    assert safe_link(href) is None


@pytest.mark.parametrize("href", ["https://example.com/a?b=1", "/a:b", "#top", "MAILTO:a@example.com", "next.html"])
def test_ordinary_links_are_kept(href):
    assert safe_link(href) == href


def test_command_writes_the_file_and_replaces_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("page.json").write_bytes(b"\xef\xbb\xbf" + EXAMPLE.read_bytes())
    Path("page.html").write_text("mine")

    def run(*arguments):
        return CliRunner().invoke(app, ["export", "page.json", *arguments])

    assert "already exists" in str(run().exception)
    assert "the design itself" in str(run("--out", "page.json", "--format", "svg").exception)
    assert Path("page.html").read_text() == "mine"
    assert run("--out", "new/page.png", "--scale", "0.5").exit_code == 0
    assert Image.open("new/page.png").size == (640, 400)
