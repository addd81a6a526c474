"""Whatever the input: a valid layout whose locks hold, or a 422 that names elements."""

import random
from itertools import combinations

import pytest

WORDS = ["a", "to", "the", "menu", "garden", "delivery", "extraordinary", "価格", "مرحبا"]
SLACK = 1e-6


def random_design(rng):
    width = rng.choice([320, 390, 768, 1024.5, 1366, 1920])
    canvas = {"width": width} | ({"height": rng.choice([300, 768, 2000])} if rng.random() < 0.5 else {})
    elements, with_tree, with_boxes = [], rng.random() < 0.7, rng.random() < 0.4
    for index in range(rng.randint(1, 14)):
        label = rng.choice(["text", "text", "text", "button", "input", "graphic", "image", "container"])
        element = {"id": f"e{index}", "label": label}
        size = {"width": round(rng.uniform(8, 500), rng.choice([0, 0, 2])), "height": rng.randint(8, 160)}
        if label in ("text", "button") and rng.random() < 0.8:
            element |= {
                "text": " ".join(rng.choices(WORDS, k=rng.choice([1, 2, 5, 30]))),
                "font_size": rng.choice([10, 16, 40]),
            }
        form = rng.random()
        if with_boxes or form < 0.15:
            element["box"] = {"x": rng.uniform(-30, width - 100), "y": rng.randint(-30, 700), **size}
            if rng.random() < 0.15:
                element |= rng.choice([{"lock": "position"}, {"lock": "size"}, {"lock": "both"}, {"group": "g"}])
        elif form < 0.45:
            element["size"] = size
        elif form < 0.7 or "text" not in element:
            element["aspect_ratio"] = rng.choice([0.4, 1, 1.6, 6])
        if with_tree:
            holders = [e["id"] for e in elements if e["label"] in ("container", "image")]
            element["parent"] = rng.choice(["root", *holders[-2:]])
        elements.append(element)
    return {"canvas": canvas, "elements": elements}


def edges(box):
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


def held_together(first, second, sent):
    """Whether the caller's locks or groups fix these two against each other."""
    pinned_groups = {e["group"] for e in sent.values() if "group" in e and e.get("lock") in ("position", "both")}
    pinned = [
        e is None or e.get("lock") in ("position", "both") or e.get("group") in pinned_groups for e in (first, second)
    ]
    return all(pinned) or bool(first and second and "group" in first and first["group"] == second.get("group"))


def check(layout, design, reach=None):
    sent, got = ({e["id"]: e for e in page["elements"]} for page in (design, layout))
    assert got.keys() == sent.keys()
    assert layout["canvas"] == {"height": layout["canvas"]["height"]} | design["canvas"]
    for name, element in got.items():
        box, given, parent = element["box"], sent[name], element["parent"]
        assert parent == given.get("parent", parent)
        frame = edges({"x": 0, "y": 0} | layout["canvas"] if parent == "root" else got[parent]["box"])
        inside = all(
            a >= b - SLACK for a, b in zip((*edges(box)[:2], *frame[2:]), (*frame[:2], *edges(box)[2:]), strict=True)
        )
        assert inside or held_together(given, sent.get(parent), sent), name
        kept = {"position": "xy", "size": ("width", "height"), "both": box}.get(given.get("lock"), ())
        assert [box[key] for key in kept] == [given["box"][key] for key in kept]
        if "font_size" in given:
            assert element["font_size"] >= min(12, given["font_size"])
        if "aspect_ratio" in given:
            assert box["width"] == pytest.approx(
                box["height"] * given["aspect_ratio"], abs=1 + given["aspect_ratio"]
            ), name
        if reach is not None and "box" in given:
            assert edges(box) == pytest.approx(edges(given["box"]), abs=reach + SLACK)
    for first, second in combinations(got.values(), 2):
        a, b, pair = edges(first["box"]), edges(second["box"]), (sent[first["id"]], sent[second["id"]])
        if first["parent"] == second["parent"] and not held_together(*pair, sent):
            assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) <= SLACK
        if "group" in pair[0] and "group" in pair[1]:
            assert a[0] - b[0] == pytest.approx(pair[0]["box"]["x"] - pair[1]["box"]["x"])
            assert a[1] - b[1] == pytest.approx(pair[0]["box"]["y"] - pair[1]["box"]["y"])


@pytest.mark.parametrize("seed", range(80))
def test_any_design_gets_valid_layouts_or_a_refusal_that_names_elements(gateway, seed):
    rng = random.Random(seed)
    design = random_design(rng)
    options = {"max_change": rng.choice([0.05, 0.3])} if rng.random() < 0.15 else {}
    reply = gateway.post("/v1/layouts", json={"design": design, "count": 2, "seed": seed, **options})
    if reply.status_code == 422:
        assert reply.json()["code"] == "cannot_fit"
        assert set(reply.json()["elements"]) & {e["id"] for e in design["elements"]}
        constrained = any(e.keys() & {"lock", "group"} for e in design["elements"])
        shaped = {e["id"] for e in design["elements"] if "aspect_ratio" in e} & {
            e.get("parent") for e in design["elements"]
        }
        assert constrained or options or shaped or "height" in design["canvas"], "a page that can grow always fits"
        return
    assert reply.status_code == 200, reply.text
    for layout in reply.json()["layouts"]:
        check(layout, design, options["max_change"] * design["canvas"]["width"] if options else None)


@pytest.mark.parametrize("seed", range(20))
def test_any_scope_of_a_finished_page_gives_a_valid_page(gateway, example, seed):
    rng = random.Random(seed)
    design = example(rng.choice(["landing", "pricing", "shop"]))
    scope = [element["id"] for element in rng.sample(design["elements"], rng.randint(1, 4))]
    reply = gateway.post("/v1/layouts", json={"design": design, "count": 2, "scope": scope})
    assert reply.status_code == 200, reply.text
    for layout in reply.json()["layouts"]:
        check(layout, design | {"canvas": layout["canvas"]})


def test_content_that_cannot_fit_is_named(gateway):
    poster = {"id": "poster", "label": "image", "size": {"width": 900, "height": 900}, "lock": "size"}
    reply = gateway.post(
        "/v1/layouts", json={"design": {"canvas": {"width": 400, "height": 400}, "elements": [poster]}}
    )
    assert (reply.status_code, reply.json()["code"], reply.json()["elements"]) == (422, "cannot_fit", ["poster"])


def test_layout_is_a_design_that_the_call_accepts_again(gateway, example):
    design = example("elements")
    design["elements"][1]["meta"] = {"node": [1, None, {"a": None}]}
    first = gateway.post("/v1/layouts", json={"design": design, "count": 1}).json()["layouts"][0]
    again = {"canvas": first["canvas"], "elements": first["elements"]}
    tidied = gateway.post("/v1/layouts", json={"design": again, "mode": "tidy", "count": 1}).json()["layouts"][0]
    assert first["elements"][1]["meta"] == {"node": [1, None, {"a": None}]}
    assert [e["box"] for e in tidied["elements"]] == [e["box"] for e in first["elements"]]


def test_empty_design_gets_an_empty_layout(gateway):
    reply = gateway.post("/v1/layouts", json={"design": {"canvas": {"width": 400, "height": 300}, "elements": []}})
    assert [layout["elements"] for layout in reply.json()["layouts"]] == [[]]


def test_unknown_id_in_the_scope_is_refused(gateway, example):
    reply = gateway.post("/v1/layouts", json={"design": example("shop"), "scope": ["nowhere"]})
    assert (reply.status_code, reply.json()["field"], reply.json()["elements"]) == (422, "scope", ["nowhere"])
