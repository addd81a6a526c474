import pytest


def test_tidy_lines_up_the_rough_draft(studio):
    studio.open_example("Rough draft")
    fields = ("name", "email", "team")
    spread = lambda: max(lefts := [studio.boxes()[name][0] for name in fields]) - min(lefts)  # noqa: E731
    assert spread() > 8
    studio.settle()
    studio.button("Apply Tidy 1").click()
    assert spread() == 0


@pytest.mark.parametrize("kind", ["Nearby", "Fresh"])
def test_suggestion_enlarges_on_hover_applies_on_click_and_keeps_locks(studio, kind):
    studio.click("sign-in")
    studio.press("l")
    before = studio.boxes()
    studio.settle()
    card = studio.button(f"Apply {kind} 1")
    card.hover()
    assert studio.page.locator(".preview").bounding_box()["width"] > 3 * card.bounding_box()["width"]
    previewed = studio.boxes(".preview")
    card.click()
    assert studio.boxes() == previewed != before
    assert previewed["sign-in"] == before["sign-in"]
    assert studio.element("hero").locator("img").is_visible()


def test_an_edit_cancels_stale_requests_and_brings_new_suggestions(studio):
    studio.settle()
    held = []
    studio.page.route("**/v1/layouts", lambda route: held.append(route), times=1)
    studio.click("how")
    with studio.page.expect_request("**/v1/layouts"):
        studio.press("ArrowDown")
    with studio.page.expect_event("requestfailed", lambda request: bool(held) and request == held[0].request) as failed:
        studio.press("Delete")
    assert "ABORTED" in failed.value.failure
    studio.settle()
    suggested = studio.boxes("#suggestions")
    assert "cta" in suggested and "how" not in suggested


def test_each_device_keeps_its_own_arrangement_of_the_same_content(studio):
    desktop = studio.boxes()
    for device, width in (("Tablet", 768), ("Phone", 390)):
        studio.button(device).click()
        studio.expect(studio.button(device)).to_have_attribute("aria-pressed", "true")
        boxes = studio.boxes()
        assert boxes.keys() == desktop.keys()
        assert all(x >= 0 and x + wide <= width for x, _, wide, _ in boxes.values())
    studio.row("cta").click()
    studio.tab("Edit")
    studio.field("Wording").fill("Go")
    studio.button("Desktop").click()
    studio.expect(studio.button("Desktop")).to_have_attribute("aria-pressed", "true")
    assert studio.boxes() == desktop
    studio.expect(studio.element("cta")).to_have_text("Go")


def test_style_learned_from_references_is_used_for_suggestions(studio):
    panel = studio.tab("Style")
    references = panel.locator(".reference")
    references.nth(0).click()
    references.nth(1).click()
    studio.field("Name").fill("Airy")
    with studio.page.expect_response(
        lambda r: r.url.endswith("/layouts") and "style" in r.request.post_data_json
    ) as used:
        studio.button("Learn a style from 2").click()
    assert used.value.ok
    assert used.value.request.post_data_json["style"] == studio.field("Style for suggestions").input_value()
    studio.expect(studio.field("Style for suggestions").locator("option:checked")).to_have_text("Airy")
    with studio.page.expect_response("**/v1/references?*"):
        studio.button("Browse").click()
    studio.settle()
    assert references.count() == 12
