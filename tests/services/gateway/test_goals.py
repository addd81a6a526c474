import json
import re
import time
from pathlib import Path

import httpx
import pytest

LANDING = json.loads((Path(__file__).parents[3] / "examples" / "landing.json").read_text())
STREAM = {"accept": "text/event-stream"}
SMALL = {
    "canvas": {"width": 1280, "height": 720},
    "elements": [
        {"id": "title", "label": "text", "text": "Walk with us", "font_size": 44, "order": 0},
        {"id": "lead", "label": "text", "text": "Six days on foot in the hills", "font_size": 18, "order": 1},
        {"id": "cta", "label": "button", "text": "Book", "font_size": 16, "order": 2, "meta": {"node": [1, None]}},
    ],
}


def focus_on_cta(**options):
    return {"design": LANDING, "mode": "tidy", "count": 2, "goals": {"focus": ["cta"]}} | options


def by_id(holder):
    return {element["id"]: element for element in holder["elements"]}


def events(text):
    return [(name, json.loads(data)) for name, data in re.findall(r"event: (\w+)\ndata: (.*)\n\n", text)]


@pytest.fixture(scope="module")
def focused(gateway):
    return gateway.post("/v1/layouts", json=focus_on_cta()).json()


def test_before_and_after_are_what_an_analysis_finds(gateway, focused):
    best = focused["layouts"][0]
    for side, design in (("before", LANDING), ("after", {"canvas": best["canvas"], "elements": best["elements"]})):
        found = by_id(gateway.post("/v1/analyses", files={"design": json.dumps(design)}).json())["cta"]
        told = best["attention"][side]["elements"][0]
        assert told == {name: found[name] for name in told}
    assert best["attention"]["after"]["focus_share"] > 1.3 * best["attention"]["before"]["focus_share"]
    assert (focused["goals"]["improved"], focused["goals"]["baseline"]) == (True, "given")
    assert {"saliency", "gaze"} <= set(focused["models"])


def test_content_and_colours_come_back_untouched(focused):
    for layout in focused["layouts"]:
        assert layout["attention"]["changes"]
        for name, element in by_id(layout).items():
            assert all(element.get(key) == by_id(LANDING)[name].get(key) for key in ("image", "text", "color"))


def test_a_stream_gives_the_best_so_far_and_then_the_same_result(gateway, focused):
    reply = gateway.post("/v1/layouts", json=focus_on_cta(), headers=STREAM)
    *progress, last = events(reply.text)
    assert reply.headers["content-type"].startswith("text/event-stream")
    assert {(name, data["goals"]["done"]) for name, data in progress} == {("progress", False)}
    assert last == ("result", focused)


def test_without_goals_a_stream_is_one_result(gateway):
    request = {"design": SMALL, "goals": {}}
    plain = gateway.post("/v1/layouts", json={"design": SMALL}).json()
    assert events(gateway.post("/v1/layouts", json=request, headers=STREAM).text) == [("result", plain)]


def test_it_says_so_when_nothing_is_better(gateway):
    reply = gateway.post("/v1/layouts", json=focus_on_cta(max_change=0)).json()
    outcome = reply["layouts"][0]["attention"]
    assert (reply["goals"]["improved"], outcome["improved"], outcome["changes"]) == (False, False, [])
    assert outcome["after"] == outcome["before"]
    assert reply["goals"]["message"].startswith("No layout was found")


def test_a_palette_rescues_a_button_that_blends_in(gateway):
    pale = by_id(LANDING)["cta"] | {"color": "#f4f4f0", "style": {"ink": "#e8e8e4"}}
    design = LANDING | {"elements": [pale if e["id"] == "cta" else e for e in LANDING["elements"]]}
    goals = {"focus": ["cta"], "palette": ["crimson", "white"]}
    reply = gateway.post("/v1/layouts", json=focus_on_cta(design=design, goals=goals, max_change=0)).json()
    cta = by_id(reply["layouts"][0])["cta"]
    assert (cta["color"], cta["style"]["ink"], cta["box"]) == ("#dc143c", "#ffffff", pale["box"])


def test_a_page_moved_to_a_phone_is_not_measured_against_its_desktop_boxes(gateway):
    boxes = ({"x": 500, "y": 200 + 80 * row, "width": 300, "height": 50} for row in range(3))
    elements = [element | {"box": box} for element, box in zip(SMALL["elements"], boxes, strict=True)]
    request = {"design": {"canvas": {"width": 390}, "elements": elements}, "count": 1, "goals": {"focus": ["cta"]}}
    reply = gateway.post("/v1/layouts", json=request).json()
    assert reply["goals"]["baseline"] == "suggestion"
    assert reply["layouts"][0]["attention"]["before"]["focus_share"] > 0


def test_more_viewers_follow_a_sequence_in_a_fresh_layout(serve):
    request = {"design": SMALL, "count": 1, "goals": {"sequence": ["cta", "title"]}}
    reply = serve(limits={"viewers": 32, "suggestions": 1}).post("/v1/layouts", json=request).json()
    (layout,) = reply["layouts"]
    assert layout["attention"]["after"]["sequence_followed"] > layout["attention"]["before"]["sequence_followed"]
    assert (reply["goals"]["baseline"], by_id(layout)["cta"]["meta"]) == ("suggestion", {"node": [1, None]})


@pytest.mark.parametrize(
    ("goals", "field"),
    [
        ({"focus": ["nobody"]}, "goals.focus"),
        ({"sequence": ["cta", "nobody"]}, "goals.sequence"),
        ({"sequence": ["cta", "cta"]}, "goals"),
        ({"focus": ["cta"], "palette": ["blurple"]}, "goals.palette[0]"),
    ],
)
def test_bad_goals_are_an_ordinary_error_even_in_a_stream(gateway, goals, field):
    reply = gateway.post("/v1/layouts", json={"design": SMALL, "goals": goals}, headers=STREAM)
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_the_work_stops_when_the_caller_leaves(spawn, tmp_path):
    def metric(pattern):
        return sum(map(float, re.findall(rf"^pagesight_{pattern}.* (\S+)$", http.get("/metrics").text, re.MULTILINE)))

    request = focus_on_cta(goals={"focus": ["cta"], "sequence": [e["id"] for e in LANDING["elements"][-3:]]})
    with spawn(store=tmp_path) as server, httpx.Client(base_url=server.url, timeout=120, trust_env=False) as http:
        with http.stream("POST", "/v1/layouts", json=request, headers=STREAM) as reply:
            assert next(reply.iter_lines()) == "event: progress"
        while metric("requests_in_flight"):
            time.sleep(0.05)
        assert 0 < metric('stage_seconds_count.*stage="saliency"') < 10  # a whole search takes about 25
