import io

import pytest
from pagesight.models import BUNDLED
from PIL import Image

KEYS = {"api_keys": "ann:" + "a" * 24 + ",bob:" + "b" * 24}
ANN, BOB = ({"authorization": "Bearer " + letter * 24} for letter in "ab")


def gallery(width=1366):
    elements = [
        {"id": f"secret{k}", "label": "image", "alt": "Confidential"}
        | {"box": {"x": 100 + 400 * (k % 3), "y": 60 + 340 * (k // 3), "width": 366, "height": 300}}
        for k in range(6)
    ]
    return {"canvas": {"width": width, "height": 768}, "elements": elements}


def search(client, design, headers=None, **options):
    reply = client.post("/v1/references/search", json={"design": design} | options, headers=headers)
    return reply.raise_for_status().json()["references"]


def test_a_library_page_finds_itself_first_even_when_shifted(gateway):
    for listed in gateway.get("/v1/references", params={"offset": 40, "count": 3}).json()["references"]:
        design = gateway.get(f"/v1/references/{listed['id']}").json()["design"]
        assert search(gateway, design)[0]["distance"] < 0.01
        for element in design["elements"]:
            element["box"]["y"] += 6
        assert listed["id"] in [match["id"] for match in search(gateway, design, count=3)]


def test_a_gallery_finds_pages_of_pictures_with_their_credit(gateway):
    matches = search(gateway, gallery(), count=3)
    assert [match["distance"] for match in matches] == sorted(match["distance"] for match in matches)
    for match in matches:
        assert match["credit"]["url"].startswith("https://github.com/")
        elements = gateway.get(f"/v1/references/{match['id']}").json()["design"]["elements"]
        assert sum(element["label"] == "image" for element in elements) >= 3


@pytest.mark.parametrize("kind", ["references", "style"])
def test_all_bundled_geometry_is_credited_to_a_permissive_licence(kind):
    rows = (BUNDLED / kind / "CARD.md").read_text().partition("|---|---|---|\n")[2].splitlines()
    assert {row.split(" | ")[1].split()[0] for row in rows} <= {"MIT", "Apache-2.0", "CC0/PD", "CC-BY-3.0"}
    assert len(rows) > 20


def test_a_phone_finds_phones(gateway):
    rows = [
        {"id": k, "label": "image", "box": {"x": 16, "y": 20 + 270 * k, "width": 358, "height": 240}} for k in range(3)
    ]
    nearest = search(gateway, {"canvas": {"width": 390, "height": 844}, "elements": rows})[0]
    assert gateway.get(f"/v1/references/{nearest['id']}").json()["design"]["canvas"]["width"] == 390


@pytest.mark.parametrize("height", [None, 768, 100])
def test_a_design_without_boxes_can_be_searched_for_even_if_it_overfills_its_page(gateway, height):
    elements = [{"id": k, "label": "image", "size": {"width": 300, "height": 200}, "lock": "size"} for k in range(6)]
    assert len(search(gateway, {"canvas": {"width": 1366, "height": height}, "elements": elements}, count=2)) == 2


def test_own_references_are_found_by_their_tenant_alone_and_keep_only_geometry(serve):
    client = serve(**KEYS)
    stored = client.post("/v1/references", json={"design": gallery(), "name": "Ours"}, headers=ANN)
    path = f"/v1/references/{stored.json()['id']}"
    assert stored.status_code == 201
    assert "secret" not in stored.text and "Confidential" not in stored.text
    nearest = search(client, gallery(), ANN)[0]
    assert (nearest["name"], nearest["source"], nearest["distance"]) == ("Ours", "own", 0)
    assert client.get("/v1/references?source=own", headers=ANN).json()["total"] == 1

    assert search(client, gallery(), BOB, source="own") == []
    assert [client.request(verb, path, headers=BOB).status_code for verb in ("GET", "DELETE")] == [404, 404]
    token = {"authorization": "Bearer " + client.post("/v1/tokens", headers=ANN).json()["token"]}
    assert {match["source"] for match in search(client, gallery(), token)} == {"library"}
    assert client.get("/v1/references?source=own", headers=token).status_code == 403

    assert client.delete(path, headers=ANN).status_code == 204
    assert search(client, gallery(), ANN, source="own") == []


def test_the_limit_on_stored_references_holds_but_a_repeat_is_free(serve):
    client = serve(limits={"stored_references": 1})
    statuses = [
        client.post("/v1/references", json={"design": gallery(width)}).status_code for width in (1366, 1366, 1400)
    ]
    assert statuses == [201, 201, 413]


def test_a_preview_shows_the_boxes_at_the_width_asked_for(serve):
    client = serve()
    path = client.post("/v1/references", json={"design": gallery()}).json()["preview"]
    picture = Image.open(io.BytesIO(client.get(path, params={"width": 683}).content))
    assert picture.size == (683, 384)
    assert picture.getpixel((20, 100)) == (255, 255, 255) != picture.getpixel((100, 100))


def test_a_text_in_an_absurdly_small_font_is_still_a_reference(serve):
    text = {"id": "a", "label": "text", "font_size": 1e-9, "box": {"x": 0, "y": 0, "width": 100, "height": 900}}
    stored = serve().post("/v1/references", json={"design": {"canvas": {"width": 400}, "elements": [text]}})
    assert stored.json()["design"]["elements"][0]["lines"] == 20_000


@pytest.mark.parametrize("name", ["library_0", "own_0", "library_%3Fx", "..%20"])
def test_an_unknown_reference_is_not_found(gateway, name):
    assert gateway.get(f"/v1/references/{name}").json()["code"] == "not_found"
