import io
import os
import time
from importlib.resources import files

import pytest
from PIL import Image

FONT = (files("pagesight.text") / "fonts" / "Cousine-Regular.ttf").read_bytes()


def png(colour):
    buffer = io.BytesIO()
    Image.new("RGB", (20, 20), colour).save(buffer, "PNG")
    return buffer.getvalue()


def upload(http, data):
    return http.post("/v1/assets", files={"file": ("page.html", data, "text/html")})


def draw(http, image):
    element = {"id": "a", "label": "image", "image": image, "box": {"x": 0, "y": 0, "width": 20, "height": 20}}
    design = {"canvas": {"width": 200, "height": 200}, "elements": [element]}
    return http.post("/v1/exports", json={"design": design, "format": "png"})


@pytest.mark.parametrize(
    ("data", "kind", "media_type"), [(png("red"), "image", "image/png"), (FONT, "font", "font/ttf")], ids=["png", "ttf"]
)
def test_an_asset_is_known_by_its_content_and_stored_once(serve, data, kind, media_type):
    http = serve()
    asset = upload(http, data).json()
    assert (asset["kind"], upload(http, data).json()["id"]) == (kind, asset["id"])
    assert [listed["id"] for listed in http.get("/v1/assets").json()["assets"]] == [asset["id"]]
    reply = http.get(f"/v1/assets/{asset['id']}")
    assert (reply.content, reply.headers["content-type"]) == (data, media_type)
    assert [http.delete(f"/v1/assets/{asset['id']}").status_code for _ in range(2)] == [204, 404]


@pytest.mark.parametrize("data", [b"", b"<svg onload='x()'/>", png("red")[:50], b"wOF2 not a font"], ids=len)
def test_what_is_neither_image_nor_font_is_refused(serve, data):
    http = serve()
    assert upload(http, data).status_code == 422
    assert http.get("/v1/assets").json()["used_bytes"] == 0


def test_a_design_is_drawn_with_its_assets(serve):
    http = serve()
    picture = Image.open(io.BytesIO(draw(http, upload(http, png("lime")).json()["id"]).content))
    assert picture.convert("RGB").getpixel((10, 10)) == (0, 255, 0)


@pytest.mark.parametrize("name", ["image_" + "0" * 32, "https://site.example/a.png", "../../other/assets/x"])
def test_an_unknown_asset_names_its_element(serve, name):
    problem = draw(serve(), name).json()
    assert (problem["code"], problem["field"]) == ("unknown_asset", "design.elements[0].image")


@pytest.mark.parametrize(
    ("quota", "status"), [({"asset_quota_bytes": len(png("red")) + 50}, 413), ({"limits": {"stored_assets": 1}}, 422)]
)
def test_the_quota_refuses_new_assets_but_not_one_that_is_there(serve, quota, status):
    http = serve(**quota)
    assert [upload(http, png(colour)).status_code for colour in ("red", "blue", "red")] == [201, status, 201]


def test_an_asset_expires_unless_it_is_uploaded_again(serve, tmp_path):
    http = serve(asset_days=2)
    kept, _, asked = (upload(http, png(colour)).json()["id"] for colour in ("red", "blue", "lime"))
    folder = tmp_path / "store/tenants/default/assets"

    def age(days):
        for path in folder.iterdir():
            os.utime(path, (time.time(), path.stat().st_mtime - days * 86_400))

    age(1.5)
    upload(http, png("red"))
    age(1)
    assert http.get(f"/v1/assets/{asked}").status_code == 404
    assert [asset["id"] for asset in http.get("/v1/assets").json()["assets"]] == [kept]
    assert [path.name for path in folder.iterdir()] == [kept]
