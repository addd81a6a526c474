import base64
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

PICTURE = (Path(__file__).parents[3] / "examples/page.png").read_bytes()
HAND_OVER = """([type, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "Home.png"));
  const init = {bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer};
  document.body.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
}"""


@pytest.mark.parametrize(("gesture", "ratio"), [("drop", 1), ("paste", 2)])
def test_screenshot_gets_a_heatmap_and_areas_can_be_measured_on_it(studio, gesture, ratio):
    file = io.BytesIO()
    Image.open(io.BytesIO(PICTURE)).resize((1280 * ratio, 800 * ratio)).save(file, "PNG")
    studio.page.evaluate(HAND_OVER, [gesture, base64.b64encode(file.getvalue()).decode()])
    studio.expect(studio.element("screenshot")).to_be_visible()
    assert studio.boxes() == {"screenshot": [0, 0, 1280, 800]}
    studio.button("Add container").click()
    studio.expect(studio.page.locator(".figures tr[data-id=container-1]")).to_contain_text("%")
    studio.expect(studio.page.locator("#stage .cover")).to_be_visible()


def test_design_without_boxes_is_laid_out_on_import(studio):
    elements = [
        {"id": 1, "label": "TEXT", "text": "Hello there", "font_size": 40, "color": "teal", "style": None},
        {"id": 2, "label": "image", "aspect_ratio": 1.5},
    ]
    studio.open_file(
        "sketch.json", b"\xef\xbb\xbf" + json.dumps({"canvas": {"width": 900}, "elements": elements}).encode()
    )
    studio.expect(studio.element("1")).to_have_text("Hello there")
    _, _, width, height = studio.boxes()["2"]
    assert width / height == pytest.approx(1.5, rel=0.03)


def test_figma_file_offers_its_frames(studio):
    def frame(name, x):
        box = {"x": x + 40, "y": 60, "width": 300, "height": 40}
        text = {"id": f"{name}:2", "type": "TEXT", "characters": f"{name} title", "absoluteBoundingBox": box}
        text["fills"] = [{"type": "SOLID", "color": {"r": 0, "g": 0, "b": 0}}]
        whole = {"x": x, "y": 0, "width": 1200, "height": 700}
        return {"id": f"{name}:1", "name": name, "type": "FRAME", "absoluteBoundingBox": whole, "children": [text]}

    page = {"id": "0:1", "type": "CANVAS", "children": [frame("Home", 0), frame("About", 2000)]}
    studio.open_file("site.json", {"document": {"id": "0:0", "type": "DOCUMENT", "children": [page]}})
    studio.field("Frame").select_option(label="About")
    studio.button("Import").click()
    studio.expect(studio.element("About:2")).to_have_text("About title")
    assert studio.boxes()["About:2"][:2] == [40, 60]


def test_bad_file_says_what_to_do_and_loses_nothing(studio):
    before = studio.boxes()
    twice = [{"id": "a", "label": "text", "text": "a"}] * 2
    for name, data, advice in [
        ("notes.txt", b"plain words", "Use a PNG"),
        ("cut.json", b'{"canvas": ', "not valid JSON"),
        ("other.json", {"colour": "red"}, "neither a design nor a Figma file"),
        ("twice.json", {"canvas": {"width": 800}, "elements": twice}, "Make every id unique"),
    ]:
        studio.open_file(name, data)
        studio.expect(studio.page.locator(".toast.failed")).to_contain_text(advice)
    assert studio.boxes() == before
    studio.forgive("422")


def test_work_survives_a_reload_and_opening_an_example_can_be_undone(studio):
    studio.click("cta")
    studio.press("Shift+ArrowDown")
    edited = studio.boxes()
    studio.open_example("Pricing")
    studio.button("Fog").click()
    studio.settle()
    studio.page.reload()
    studio.expect(studio.element("team")).to_be_visible()
    studio.expect(studio.button("Fog")).to_have_attribute("aria-pressed", "true")
    studio.button("Undo").click()
    assert studio.boxes() == edited


def test_every_export_holds_the_edited_design(studio):
    studio.page.mouse.dblclick(*studio.point(*studio.middle("cta")))
    studio.page.keyboard.type("Book now")
    files = dict(studio.export(item) for item in ("HTML", "SVG", "PNG", "JSON", "Report"))
    assert Image.open(io.BytesIO(files.pop("landing-page.png"))).size == (1280, 800)
    assert list(files) == [f"landing-page{ending}" for ending in (".html", ".svg", ".json", "-report.html")]
    assert all(b"Book now" in data for data in files.values())

    boxes = studio.boxes()
    studio.pick("Open", "Blank page")
    studio.open_file("again.json", files["landing-page.json"])
    studio.expect(studio.element("cta")).to_have_text("Book now")
    assert studio.boxes() == boxes


def test_copied_curl_commands_run_and_their_text_is_not_expanded(studio, tmp_path):
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    wording = "It's $(echo half) `echo price`\nJSON\n€5 \\ off"
    studio.page.mouse.dblclick(*studio.point(*studio.middle("intro")))
    studio.field("Wording").fill(wording)
    studio.settle()
    studio.export("SVG")

    def run_copied():
        studio.expect(studio.page.get_by_role("status")).to_contain_text("Copied")
        (tmp_path / "call.sh").write_text(studio.page.evaluate("navigator.clipboard.readText()"))
        return subprocess.run(["sh", "call.sh"], cwd=tmp_path, capture_output=True, check=True).stdout

    studio.button("Copy as curl").click()
    assert run_copied().startswith(b"<svg")
    studio.field("Call").select_option("POST /v1/layouts (tidy)")
    assert wording in [element.get("text") for element in json.loads(run_copied())["layouts"][0]["elements"]]
    studio.field("Call").select_option("POST /v1/analyses?viewers=96")
    assert len(json.loads(run_copied())["elements"]) == 26
