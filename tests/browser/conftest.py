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
