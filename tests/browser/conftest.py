"""Chromium, for the tests in this folder."""

import pytest


@pytest.fixture(scope="module")
def chromium():
    """A browser for one module. Playwright's event loop must not outlive it, or `asyncio.run` fails in later tests."""
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    from pagesight.capture.tab import chromium_path

    path = chromium_path() or pytest.skip("needs Chromium on PATH or in PAGESIGHT_CHROMIUM")
    with sync_api.sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


@pytest.fixture
def module_page(chromium):
    """`module_page(html)` gives an 800 by 600 page with no margin, and the browser module as `pagesight`."""
    from pagesight.browser import module_source

    page = chromium.new_page(viewport={"width": 800, "height": 600})

    def show(html):
        page.set_content(f"<!doctype html><style>body {{ margin: 0; font: 16px/1.5 sans-serif }}</style>{html}")
        address = "URL.createObjectURL(new Blob([code], {type: 'text/javascript'}))"
        page.evaluate(f"async code => {{ pagesight = await import({address}) }}", module_source())
        return page

    yield show
    page.close()
