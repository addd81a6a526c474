import pytest

KEYS = {"api_keys": "ann:" + "a" * 24 + ",bob:" + "b" * 24}
ANN, BOB = ({"authorization": "Bearer " + letter * 24} for letter in "ab")
CANVAS = {"width": 1200, "height": 700}


def column(left_of):
    rows = [("text", 520, 50), ("text", 380, 24), ("image", 440, 240), ("button", 140, 44)]
    elements = [
        {"id": k, "label": label, "box": {"x": left_of(width), "y": y, "width": width, "height": height}}
        for k, (y, (label, width, height)) in enumerate(zip((80, 160, 220, 500), rows, strict=True))
    ]
    return {"canvas": CANVAS, "elements": elements}


LEFT, CENTRED = column(lambda width: 40), column(lambda width: 600 - width / 2)
CONTENT = {
    "canvas": CANVAS,
    "elements": [
        {"id": one["id"], "label": one["label"], "parent": "root", "order": one["id"]}
        | {"size": {key: one["box"][key] for key in ("width", "height")}}
        for one in LEFT["elements"]
    ],
}


def test_a_style_is_stored_listed_used_and_deleted_by_its_tenant_alone(serve):
    client = serve(**KEYS)
    created = client.post("/v1/styles", json={"references": [LEFT], "name": "Flush left"}, headers=ANN)
    style, name = created.json(), created.json()["id"]
    assert (created.status_code, style["format"], len(style["weights"])) == (201, 1, 44)
    assert client.get(f"/v1/styles/{name}", headers=ANN).json() == style
    listed = client.get("/v1/styles", headers=ANN).json()["styles"]
    assert listed == [{"id": name, "name": "Flush left", "created": style["created"]}]

    def lay_out(headers, **options):
        return client.post("/v1/layouts", json={"design": CONTENT} | options, headers=headers).json()

    assert lay_out(ANN, style=name)["layouts"] == lay_out(ANN, references=[LEFT])["layouts"]
    assert client.get("/v1/styles", headers=BOB).json() == {"styles": []}
    assert client.get(f"/v1/styles/{name}", headers=BOB).status_code == 404
    assert lay_out(BOB, style=name)["code"] == "unknown_style"
    assert client.delete(f"/v1/styles/{name}", headers=ANN).status_code == 204
    assert lay_out(ANN, style=name)["code"] == "unknown_style"


def test_references_visibly_change_the_default_method(gateway):
    def edges(reference):
        reply = gateway.post("/v1/layouts", json={"design": CONTENT, "references": [reference]}).raise_for_status()
        boxes = [one["box"] for one in reply.json()["layouts"][0]["elements"]]
        return [box["x"] for box in boxes], [box["x"] + box["width"] for box in boxes]

    lefts, rights = edges(CENTRED)
    assert lefts[0] + rights[0] == pytest.approx(lefts[1] + rights[1], abs=2)  # the texts share a centre line
    assert min(lefts) == pytest.approx(CANVAS["width"] - max(rights), abs=2)
    lefts, _ = edges(LEFT)
    assert lefts[:2] == pytest.approx([40, 40], abs=4)  # the reference's margin


def test_a_style_learns_from_the_library(serve):
    client = serve()
    name = client.get("/v1/references").json()["references"][0]["id"]
    style = client.post("/v1/styles", json={"references": [name]}).json()
    assert style["references"] == [client.get(f"/v1/references/{name}").json()["design"]]


@pytest.mark.parametrize(
    ("reference", "code", "field"),
    [
        ("library_0", "unknown_reference", "references[1]"),
        (CONTENT, "unfinished_reference", "references[1].elements"),
        ({"canvas": CANVAS, "elements": []}, "unfinished_reference", "references[1].elements"),
        (LEFT | {"canvas": {"widht": 100}}, "unknown_field", "references[1].canvas.widht"),
        (LEFT | {"elements": LEFT["elements"] * 2}, "repeated_id", "references[1].elements[4].id"),
        (None, "invalid_input", "references[1]"),
    ],
)
def test_a_bad_reference_is_named(gateway, reference, code, field):
    problem = gateway.post("/v1/styles", json={"references": [LEFT, reference]}).json()
    assert (problem["status"], problem["code"], problem["field"]) == (422, code, field)


def test_a_style_and_references_together_are_refused(gateway):
    problem = gateway.post("/v1/layouts", json={"design": CONTENT, "style": "s", "references": [LEFT]}).json()
    assert problem["code"] == "conflicting_style"


def test_the_papers_method_refuses_a_large_page(gateway):
    elements = [{"id": k, "label": "image", "aspect_ratio": 1} for k in range(101)]
    problem = gateway.post("/v1/layouts", json={"design": {"canvas": CANVAS, "elements": elements}, "method": "paper"})
    assert problem.json()["code"] == "limit_exceeded"
