import pytest

KEY = "a-key-for-the-studio-tests-0123456789"


def test_key_is_asked_for_traded_for_a_token_and_not_kept(visit, spawn, tmp_path):
    with spawn(api_keys=f"acme:{KEY}", store=tmp_path, preload=False) as server:
        studio = visit(server.url)
        studio.field("API key").fill("not-the-key")
        studio.press("Enter")
        studio.expect(studio.page.get_by_role("dialog")).to_contain_text("ask whoever runs this server")
        assert studio.serious_findings() == []
        studio.field("API key").fill(KEY)
        studio.press("Enter")
        studio.expect(studio.button("Apply Fresh 1")).to_be_visible()
        assert KEY not in studio.page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")

        studio.page.reload()
        studio.expect(studio.page.locator(".findings")).to_be_visible()
        studio.button("Copy as curl").click()
        command = studio.page.locator("pre").inner_text()
        assert "$PAGESIGHT_API_KEY" in command and "pst1." not in command
        studio.page.close()
    studio.forgive("401")


def test_lost_server_is_explained_and_the_studio_recovers(studio):
    studio.settle()
    studio.page.context.set_offline(True)
    studio.click("cta")
    studio.press("ArrowDown")
    panel = studio.page.get_by_role("tabpanel")
    studio.expect(panel).to_contain_text("Check that PageSight is still running")
    studio.settle()
    studio.page.context.set_offline(False)
    panel.get_by_role("button", name="Try again").click()
    studio.expect(panel.locator(".findings")).to_be_visible()
    studio.expect(studio.button("Apply Fresh 1")).to_be_visible()
    studio.forgive("ERR_INTERNET_DISCONNECTED")


def test_policy_is_strict_and_nothing_comes_from_elsewhere(studio):
    policy = studio.page.request.get(studio.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "*" not in policy
    studio.settle()
    loaded = studio.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(url.startswith(studio.url) for url in loaded)


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1024, 768)])
def test_no_serious_axe_finding_and_nothing_scrolls_sideways(visit, live_url, width, height):
    studio = visit(live_url, width, height)
    studio.click("cta")
    for tab in ("Attention", "Goals", "Style", "Edit") if width == 1440 else ("Attention",):
        studio.tab(tab)
        studio.settle()
        assert studio.serious_findings() == [], tab
    overflowing = "all => all.filter(node => node.scrollWidth > node.clientWidth).map(node => node.id)"
    assert studio.page.eval_on_selector_all("html, #bar, #tools, #stage, .panel", overflowing) == []


def test_dialogs_and_menus_have_no_serious_axe_finding(studio):
    for opener, content in (("Compare", "dialog table"), ("Copy as curl", "pre"), ("Help", "dl"), ("Export", ".menu")):
        studio.button(opener).click()
        studio.expect(studio.page.locator(f"{content}:visible")).to_be_visible()
        studio.settle()
        assert studio.serious_findings() == [], opener
        studio.press("Escape")
