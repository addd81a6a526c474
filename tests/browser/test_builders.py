"""The browser module as a builder embeds it: from another origin, against a real gateway."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from pagesight_gateway.tenants import sign
from PIL import Image

KEY = "a-key-for-the-browser-tests"
EXAMPLE = Path(__file__).parents[2] / "examples" / "grapesjs"
PATIENCE_MS = 90_000
# GrapesJS makes up an id for whatever it has once styled, and keeps it after an undo.
EDITOR_STATE = r"""[editor.getHtml().replace(/ id="i\w+"/g, ""), editor.getCss()]"""


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def page(chromium):
    with chromium.new_page(viewport={"width": 1400, "height": 900}) as page:
        page.set_default_timeout(PATIENCE_MS)
        yield page


def test_a_builder_with_tokens_uploads_each_picture_once_and_hears_of_the_unreadable(page, spawn, tmp_path):
    Image.new("RGB", (300, 200), "teal").save(tmp_path / "photo.png")
    with (
        served(tmp_path) as site,
        served(tmp_path) as other_site,
        spawn(api_keys=KEY, origins=site, preload=False, store=tmp_path / "store") as gateway,
    ):
        (tmp_path / "index.html").write_text('<iframe src="canvas.html" width="900" height="700"></iframe>')
        (
            tmp_path / "canvas.html"
        ).write_text(f"""<img id="large" src="photo.png"> <img id="far" src="{other_site}/photo.png">
            <div id="small" style="width: 90px; height: 90px; background: url(photo.png) center / cover"></div>""")
        fresh = httpx.post(f"{gateway.url}/v1/tokens", headers={"authorization": f"Bearer {KEY}"}, trust_env=False)
        uploads = []
        page.on("response", lambda reply: reply.request.method == "POST" and uploads.append(reply.status))
        page.goto(site)
        design, unreadable = page.evaluate(
            """async ([url, tokens]) => {
              const { PageSight } = await import(`${url}/pagesight.js`);
              client = new PageSight({ token: async () => tokens.shift() });
              await client.measure(document.querySelector("iframe"));
              const { design, unreadable } = await client.measure(document.querySelector("iframe"));
              return [design, unreadable];
            }""",
            [gateway.url, [sign(KEY, expires=1), fresh.json()["token"]]],
        )
        assert uploads == [401, 201]
        images = {element["id"]: element.get("image") for element in design["elements"]}
        assert images["large"] == images["small"]
        assert images["large"].startswith("image_")
        assert [(item["id"], item["url"]) for item in unreadable] == [("far", f"{other_site}/photo.png")]

        refusal = "design => client.layouts(design, {cuont: 1}).catch(e => [e.name, e.status, e.code])"
        assert page.evaluate(refusal, design) == ["PageSightError", 422, "unknown_field"]
        page.goto(other_site)
        call = "async url => new (await import(url)).PageSight().layouts({}).catch(error => error.message)"
        assert f"PAGESIGHT_ORIGINS lists {other_site}" in page.evaluate(call, f"{gateway.url}/pagesight.js")


def test_the_grapesjs_example_rearranges_its_model_and_undoes_it(page, spawn, tmp_path):
    dist = os.environ.get("GRAPESJS_DIST") or pytest.skip("needs GrapesJS's dist folder in GRAPESJS_DIST")
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "node_modules" / "grapesjs").mkdir(parents=True)
    (tmp_path / "node_modules" / "grapesjs" / "dist").symlink_to(Path(dist).resolve())
    with served(tmp_path) as site, spawn(origins=site, preload=False, store=tmp_path / "store") as gateway:
        index = tmp_path / "index.html"
        index.write_text(index.read_text().replace("http://127.0.0.1:8000", gateway.url))
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(site)
        canvas = page.frame_locator(".gjs-frame")
        words = sorted(canvas.locator("#hero").inner_text().split())
        before = page.evaluate(EDITOR_STATE)
        page.evaluate("() => void editor.select(editor.getWrapper().find('#hero')[0])")
        with page.expect_response(lambda reply: "layouts" in reply.url and reply.request.method == "POST") as reply:
            page.get_by_title("Suggest a layout").click()
        page.wait_for_function("!/Working|Select/.test(document.getElementById('status').textContent)")
        assert (page.inner_text("#status"), errors) == ("Done", [])
        assert sorted(canvas.locator("#hero").inner_text().split()) == words
        wanted = next(e["box"] for e in reply.value.json()["layouts"][0]["elements"] if e["id"] == "cta")
        placed = canvas.locator("#cta").evaluate("node => node.getBoundingClientRect().toJSON()")
        assert {side: placed[side] for side in wanted} == pytest.approx(wanted, abs=2)
        assert "display:flex" in page.evaluate("editor.getCss()")
        assert "position:absolute" not in page.evaluate("editor.getCss()")
        assert canvas.locator("#cta").evaluate("node => getComputedStyle(node).fontWeight") == "700"

        # What the editor would publish fits a phone.
        published = page.context.browser.new_page(viewport={"width": 390, "height": 800})
        published.set_content(page.evaluate("`<style>${editor.getCss()}</style>${editor.getHtml()}`"))
        edges = published.locator(".card, h1, p, #cta").evaluate_all(
            "all => all.map(n => n.getBoundingClientRect().right)"
        )
        published.close()
        assert len(edges) == 9
        assert 0 < min(edges) <= max(edges) <= 390

        page.evaluate("() => void editor.UndoManager.undo()")
        assert page.evaluate(EDITOR_STATE) == before
