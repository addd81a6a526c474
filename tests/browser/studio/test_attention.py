import io
import json
import re

import numpy as np
import pytest
from PIL import Image

COVER = """canvas => {
  const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return [canvas.width, canvas.height, [...data]];
}"""


def cover(studio):
    studio.settle()
    width, height, data = studio.page.locator("#stage .cover").evaluate(COVER)
    return np.reshape(data, (height, width, 4))


def share(studio, name):
    studio.settle()
    return float(studio.page.locator(f".figures tr[data-id={name}] td").first.inner_text().rstrip("%"))


def test_heatmap_has_the_apis_colours_and_fog_clears_where_it_is_hot(studio):
    heat = cover(studio)
    design = {"name": "design.json", "mimeType": "application/json", "buffer": json.dumps(studio.design()).encode()}
    served = studio.page.request.post(f"{studio.url}/v1/saliency?format=overlay", multipart={"design": design})
    overlay = np.asarray(Image.open(io.BytesIO(served.body())).resize(heat.shape[1::-1], Image.Resampling.BOX))
    shown = heat[..., 3] > 60
    assert shown.mean() > 0.05
    assert np.abs(overlay - heat)[shown].mean() < 6
    studio.button("Fog").click()
    fog = cover(studio)[..., 3]
    assert fog[heat[..., 3] > 150].max() == 0 and fog[heat[..., 3] == 0].min() > 200
    studio.button("Design").click()
    studio.expect(studio.page.locator("#stage .cover")).to_be_hidden()


def test_heatmap_and_table_follow_an_edit(studio):
    def heat_on_headline():
        heat = cover(studio)[..., 3]
        rows, columns = heat.shape
        return heat[rows * 202 // 800 : rows * 326 // 800, columns * 80 // 1280 : columns * 600 // 1280].mean()

    before, hero_before = heat_on_headline(), share(studio, "hero")
    assert studio.page.locator(".findings li").count() > 0
    studio.page.locator(".figures tr[data-id=headline] button").click()
    assert studio.selection() == ["headline"]
    studio.button("Delete").click()
    assert heat_on_headline() < 0.7 * before
    assert share(studio, "hero") > hero_before


def test_gaze_paths_play_unless_motion_is_unwelcome(studio):
    def frame():
        return studio.page.locator("#stage .cover").evaluate("canvas => canvas.toDataURL()")

    studio.settle()
    studio.button("Gaze").click()
    first = frame()
    studio.page.wait_for_timeout(600)
    assert frame() != first
    studio.page.emulate_media(reduced_motion="reduce")
    studio.button("Design").click()
    studio.button("Gaze").click()
    still = frame()
    studio.page.wait_for_timeout(300)
    assert frame() == still != first


def test_comparison_shows_what_a_larger_button_gains(studio):
    studio.button("Compare").click()
    studio.button("Keep the current design as a variant").click()
    studio.press("Escape")
    studio.click("cta")
    studio.tab("Edit")
    for name, value in (("X", "700"), ("Y", "260"), ("Width", "440"), ("Height", "140"), ("Font size", "48")):
        studio.field(name).fill(value)
        studio.press("Enter")
    studio.button("Compare").click()
    dialog = studio.page.get_by_role("dialog")
    studio.expect(dialog.locator(".cover")).to_have_count(2)
    studio.expect(studio.field("Variant A").locator("option:checked")).to_have_text("Variant 1")
    figures = dialog.locator("tr", has_text="Find your route").locator("td").first.inner_text()
    before, after = map(float, re.findall(r"[\d.]+", figures))
    assert after > 1.5 * before
    studio.button("Use A").click()
    assert studio.boxes()["cta"] == pytest.approx([80, 464, 188, 54])


def test_focus_gets_layouts_whose_promise_the_live_analysis_keeps(studio):
    before = share(studio, "how")
    studio.click("how")
    panel = studio.tab("Goals")
    assert studio.button("Find layouts").is_disabled()
    studio.button("Mark as focus").click()
    studio.button("Find layouts").click()
    studio.expect(studio.button("Apply result 1")).to_be_visible()
    studio.settle()
    promised = [float(value) for value in re.findall(r"[\d.]+", panel.locator("dd").first.inner_text())]
    studio.button("Apply result 1").click()
    studio.tab("Attention")
    after = share(studio, "how")
    assert after > before
    assert promised == pytest.approx([before, after], rel=0.2)


def test_sequence_and_palette_reach_the_api_in_order(studio):
    studio.tab("Goals")
    for name in ("hero", "headline", "how", "cta"):
        studio.click(name)
        studio.button("Add to the order").click()
    studio.button("Remove How it works").click()
    studio.button("Allow a colour").click()
    with studio.page.expect_request(lambda request: request.headers.get("accept") == "text/event-stream") as sent:
        studio.button("Find layouts").click()
    assert sent.value.post_data_json["goals"] == {
        "focus": [],
        "sequence": ["hero", "headline", "cta"],
        "palette": ["#e11d48"],
    }
    studio.settle()
    studio.expect(studio.page.locator(".outcomes").get_by_role("status")).not_to_contain_text("…")
