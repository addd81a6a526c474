"""The studio in Chromium, against a real server. Every test also fails on a console error or a policy violation."""

import json
from contextlib import ExitStack
from pathlib import Path

import pytest

PATIENCE_MS = 60_000  # a busy machine is slow, not wrong


class Studio:
    """What a user can do and see. Places are the design's pixels."""

    def __init__(self, page, url):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE_MS)
        page.set_default_timeout(PATIENCE_MS)
        self.page, self.url, self.expect, self.errors = page, url, expect, []
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(url)
        expect(self.element("cta")).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.locator(f"label:has(> span:text-is({json.dumps(name)})) > :last-child")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel", name=name)

    def pick(self, menu, item):
        self.button(menu).click()
        self.page.locator(".menu:popover-open button", has_text=item).first.click()

    def element(self, name):
        return self.page.locator(f"#stage .element[data-id={json.dumps(name)}]")

    def row(self, name):
        return self.page.locator(f".row[data-key={json.dumps(name)}]")

    def boxes(self, within="#stage"):
        read = "n => [n.dataset.id, ['left', 'top', 'width', 'height'].map(side => parseFloat(n.style[side]))]"
        return dict(self.page.eval_on_selector_all(f"{within} .element", f"all => all.map({read})"))

    def selection(self):
        return self.page.eval_on_selector_all(".row[aria-selected=true]", "all => all.map(n => n.dataset.key)")

    def parents(self):
        """As the layers panel shows them, in its order."""
        trail, found = {}, {}
        for name, level in self.page.eval_on_selector_all(".row", "all => all.map(n => [n.dataset.key, +n.ariaLevel])"):
            trail[level], found[name] = name, trail.get(level - 1)
        return found

    def point(self, x, y):
        page = self.page.locator("#stage .page")
        shown = page.bounding_box()
        scale = shown["width"] / page.evaluate("node => node.offsetWidth")
        return shown["x"] + x * scale, shown["y"] + y * scale

    def middle(self, name):
        x, y, width, height = self.boxes()[name]
        return x + width / 2, y + height / 2

    def click(self, name):
        self.page.mouse.click(*self.point(*self.middle(name)))

    def drag(self, start, dx, dy, release=True):
        """From an element's middle, or from a place."""
        x, y = self.middle(start) if isinstance(start, str) else start
        self.page.mouse.move(*self.point(x, y))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(x + dx, y + dy), steps=3)
        if release:
            self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def settle(self):
        self.expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def open_example(self, name):
        self.pick("Open", name)
        self.expect(self.page.get_by_label("Name of the design")).to_have_value(name)

    def open_file(self, name, data):
        with self.page.expect_file_chooser() as chooser:
            self.pick("Open", "File")
        content = data if isinstance(data, bytes) else json.dumps(data).encode()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def export(self, item):
        with self.page.expect_download() as download:
            self.pick("Export", item)
        return download.value.suggested_filename, Path(download.value.path()).read_bytes()

    def design(self):
        return json.loads(self.export("JSON")[1])

    def forgive(self, text):
        """Chromium logs each refused request itself, so a test that causes one says so."""
        self.errors = [error for error in self.errors if text not in error]

    def serious_findings(self):
        axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe-playwright-python")
        violations = axe.Axe().run(self.page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        return [(found["id"], [node["html"][:160] for node in found["nodes"][:4]]) for found in serious]


@pytest.fixture
def visit(chromium):
    """`visit(url, width)` opens the studio in a fresh browser profile."""
    opened = []
    with ExitStack() as stack:

        def start(url, width=1440, height=900):
            permissions = ["clipboard-read", "clipboard-write"]
            context = chromium.new_context(viewport={"width": width, "height": height}, permissions=permissions)
            opened.append(Studio(stack.enter_context(context).new_page(), url))
            return opened[-1]

        yield start
    assert [error for studio in opened for error in studio.errors] == []


@pytest.fixture
def studio(visit, live_url):
    """The studio on its first example, the landing page."""
    return visit(live_url)
