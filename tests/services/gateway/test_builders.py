from pathlib import Path

FIGMA = (Path(__file__).parents[3] / "examples" / "figma.json").read_bytes()
JSON = {"content-type": "application/json"}


def test_any_page_may_load_the_browser_module_without_a_key(serve):
    reply = serve(api_keys="shop:0123456789abcdef").get("/pagesight.js", headers={"origin": "https://shop.example"})
    assert reply.headers["content-type"].startswith("text/javascript")
    assert reply.headers["access-control-allow-origin"] == "*"
    assert "\nimport " not in reply.text


def test_an_imported_figma_frame_is_a_design_that_other_calls_accept(gateway):
    imported = gateway.post("/v1/imports/figma", content=FIGMA, headers=JSON, params={"frame": "Home"}).json()
    assert imported["frames"] == [{"id": "1:1", "name": "Home"}]
    assert "Send the dates" in gateway.post("/v1/exports", json={"design": imported["design"], "format": "html"}).text


def test_an_unknown_frame_is_refused_with_the_frames_that_exist(gateway):
    reply = gateway.post("/v1/imports/figma", content=FIGMA, headers=JSON, params={"frame": "Blog"})
    assert (reply.status_code, reply.json()["fix"]) == (422, "The frames are: 'Home'.")
