import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

EXAMPLES = Path(__file__).parents[3] / "examples"
PAGE, DESIGN = (EXAMPLES / "page.png").read_bytes(), (EXAMPLES / "landing.json").read_bytes()
AREAS = json.dumps([{"id": "left", "box": {"x": 0, "y": 0, "width": 640, "height": 800}}])


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def post(gateway, call, params=None, **files):
    return gateway.post(f"/v1/{call}", params=params, files=files)


def answer(gateway, call, params=None, **files):
    reply = post(gateway, call, params, **files)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_design_alone_is_seen_like_its_screenshot(gateway):
    shot, drawn = answer(gateway, "saliency", image=PAGE), answer(gateway, "saliency", design=DESIGN)
    assert (shot["width"], shot["height"], np.sum(shot["map"])) == pytest.approx((1280, 800, 1))
    assert np.corrcoef(np.ravel(shot["map"]), np.ravel(drawn["map"]))[0, 1] > 0.98
    assert list(shot["models"]) == ["saliency"]


def test_a_blank_image_gives_a_finite_map(gateway):
    assert np.sum(answer(gateway, "saliency", image=png(Image.new("LA", (300, 200))))["map"]) == pytest.approx(1)


def test_gaze_repeats_for_a_seed_and_stays_on_its_screen(gateway):
    phone, options = png(Image.open(io.BytesIO(PAGE)).resize((780, 3000))), {"pixel_ratio": 2, "viewers": 5}
    reply = answer(gateway, "gaze", options, image=phone)
    assert reply == answer(gateway, "gaze", options, image=phone)
    assert reply != answer(gateway, "gaze", options | {"seed": 1}, image=phone)
    assert [path["screen"] for path in reply["paths"]] == [0] * 5 + [1] * 5
    for path in reply["paths"]:
        screen = reply["screens"][path["screen"]]
        for fixation in path["fixations"]:
            assert 0 <= fixation["x"] < 390
            assert 0 <= fixation["y"] - screen["top"] < screen["height"]
            assert fixation["start_ms"] + fixation["duration_ms"] <= 5000.01


def test_an_analysis_agrees_with_the_single_calls(gateway):
    analysis = answer(gateway, "analyses", {"pictures": ["overlay", "gaze"]}, image=PAGE, design=DESIGN, areas=AREAS)
    assert analysis["map"] == answer(gateway, "saliency", image=PAGE)["map"]
    assert analysis["paths"] == answer(gateway, "gaze", image=PAGE)["paths"]
    assert [e["id"] for e in analysis["elements"]] == [e["id"] for e in json.loads(DESIGN)["elements"]] + ["left"]
    assert analysis["elements"][-1]["attention_share"] == pytest.approx(np.sum(analysis["map"], 0)[:57].sum(), abs=0.02)
    assert [uri[:14] for uri in analysis["pictures"].values()] == ["data:image/png", "data:image/jpe"]


def test_a_design_may_be_a_form_field_with_a_byte_order_mark(gateway):
    design = {"canvas": {"width": 800, "height": 600}, "elements": json.loads(AREAS)}
    design["elements"][0] |= {"id": 7, "label": "Image"}
    reply = gateway.post("/v1/analyses", files={"design": (None, "\ufeff" + json.dumps(design))})
    assert reply.json()["elements"][0]["id"] == "7"


@pytest.mark.parametrize(
    ("call", "name", "mode"),
    [
        ("saliency", "heatmap", "RGB"),
        ("saliency", "overlay", "RGBA"),
        ("saliency", "fog", "RGB"),
        ("gaze", "gaze", "RGB"),
        ("gaze", "heatmap", "RGB"),
    ],
)
def test_pictures_are_in_css_pixels_and_name_their_models(gateway, call, name, mode):
    reply = post(gateway, call, {"format": name, "pixel_ratio": 2}, image=PAGE)
    picture = Image.open(io.BytesIO(reply.content))
    assert (reply.headers["content-type"], picture.size, picture.mode) == ("image/png", (640, 400), mode)
    assert f"{call}=" in reply.headers["x-pagesight-models"]


def test_the_report_holds_its_own_pictures(gateway):
    reply = post(gateway, "analyses", {"format": "html"}, design=("landing.json", DESIGN))
    assert reply.text.count('src="data:image/jpeg') == reply.text.count("src=") == 7
    assert "<h1>landing</h1>" in reply.text
    assert "default-src 'none'" in reply.headers["content-security-policy"]


def test_a_comparison_finds_a_button_that_grew_and_nothing_in_a_copy(gateway):
    larger = json.loads(DESIGN)
    next(e for e in larger["elements"] if e["id"] == "cta")["box"] |= {"y": 180, "width": 700, "height": 340}
    files = [("design", ("d", data)) for data in (DESIGN, DESIGN, json.dumps(larger))]
    reply = gateway.post("/v1/comparisons", files=files, data={"name": ["now", "copy", "larger"]}).json()
    copy, grown = ({e["id"]: e["measures"] for e in each["elements"]} for each in reply["differences"])
    assert [variant["name"] for variant in reply["variants"]] == ["now", "copy", "larger"]
    assert {measure["difference"] for measures in copy.values() for measure in measures.values()} == {0}
    assert grown["cta"]["seen_5s"]["interval"][0] > 0


UNPLACED = json.dumps({"canvas": {"width": 800}, "elements": [{"id": "a", "label": "text", "text": "Hi"}]})
ENDLESS = json.dumps({"canvas": {"width": 800, "height": 900_000}, "elements": []})


@pytest.mark.parametrize(
    ("call", "params", "files", "code", "field"),
    [
        ("saliency", {}, [], "missing_page", "image"),
        ("saliency", {}, [("image", b"%PDF-1.7")], "unreadable_image", "image"),
        ("saliency", {}, [("image", PAGE), ("image", PAGE)], "repeated_field", "image"),
        ("saliency", {"pixelratio": 2}, [("image", PAGE)], "unknown_field", "pixelratio"),
        ("saliency", {"pixel_ratio": "nan"}, [("image", PAGE)], "invalid_input", "pixel_ratio"),
        ("saliency", {}, [("design", ENDLESS)], "limit_exceeded", "viewport_height"),
        ("saliency", {}, [("design", "{oops")], "invalid_input", "design"),
        ("saliency", {}, [("design", ENDLESS.replace("height", "heigth"))], "unknown_field", "design.canvas.heigth"),
        ("gaze", {"viewers": 257}, [("image", PAGE)], "limit_exceeded", "viewers"),
        ("gaze", {"seconds": 11}, [("image", PAGE)], "limit_exceeded", "seconds"),
        ("analyses", {}, [("image", PAGE), ("desing", DESIGN)], "unknown_field", "desing"),
        ("analyses", {}, [("image", PAGE), ("design", UNPLACED)], "missing_box", "design.elements[0].box"),
        ("analyses", {"pixel_ratio": 2}, [("image", PAGE), ("design", DESIGN)], "size_mismatch", "pixel_ratio"),
        ("comparisons", {}, [("image", PAGE)], "variant_count", "image"),
        ("comparisons", {}, [("image", PAGE)] * 3 + [("design", DESIGN)] * 2, "invalid_input", "design"),
        ("comparisons", {}, [("image", PAGE), ("image", b"no")], "unreadable_image", "image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(gateway, call, params, files, code, field):
    reply = gateway.post(f"/v1/{call}", params=params, files=files)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (422, code, field)


def test_the_pixel_limit_is_a_setting(serve):
    reply = post(serve(limits={"image_pixels": 1_000_000}), "saliency", image=PAGE)
    assert (reply.status_code, reply.json()["code"]) == (413, "image_too_large")


def test_saliency_and_gaze_each_run_alone(gateway, serve):
    survey, gaze = serve("saliency").post("/v1/surveys", files={"image": PAGE}).content, serve("gaze")
    assert gaze.post("/v1/gaze", content=survey).json() == answer(gateway, "gaze", image=PAGE)
    assert gaze.post("/v1/gaze", content=PAGE).json()["code"] == "unreadable_survey"
