"""One page, open and held still in Chromium."""

import asyncio
import base64
import io
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from urllib.parse import unquote, urlsplit

from PIL import Image
from playwright.async_api import Browser, CDPSession, Error, JSHandle, Page, Request, async_playwright
from playwright.async_api import TimeoutError as LoadTimeout
from pydantic import BaseModel

from pagesight.browser import module_expression
from pagesight.capture.plan import Viewport
from pagesight.design import Design
from pagesight.errors import InvalidInput, Unavailable

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
LOAD_TIMEOUT_MS = 30_000
STRAGGLER_SECONDS = 5  # after this, a page is measured without what it is still waiting for
REQUEST_POLL_SECONDS = 0.02
ENTRANCE_MS = 3000  # loading screens and entrances are over by then
SETTLING_ROUNDS = 4  # of a script that fetches, draws, and fetches again
MOST_REDIRECTS = 3
AWAITED_TYPES = ("stylesheet", "script", "image", "font", "fetch", "xhr")


def _script(name: str) -> str:
    return files("pagesight.capture").joinpath("js", name).read_text("utf-8")


def chromium_path() -> str | None:
    """PAGESIGHT_CHROMIUM, or a Chromium on the PATH. None leaves the choice to Playwright."""
    return os.environ.get("PAGESIGHT_CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


@asynccontextmanager
async def open_browser() -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-gpu"])
        except Error as error:
            raise Unavailable(
                f"Chromium did not start: {error.message.splitlines()[0]}",
                fix="Install Chromium, name it in PAGESIGHT_CHROMIUM, or run `playwright install chromium`.",
            ) from None
        try:
            yield browser
        finally:
            await browser.close()


class Measured(BaseModel):
    design: Design
    stack: list[str]
    """The ids from the bottom of the stack up."""
    backgrounds: set[str]
    """The elements whose picture is a CSS background, which may be a photograph, a texture or an ornament."""


class Tab:
    _stage: JSHandle

    def __init__(self, page: Page, session: CDPSession) -> None:
        self._page = page
        self._session = session
        self._pending: set[Request] = set()
        self.missing_styles: list[str] = []
        """The file names of style sheets that did not load."""
        page.on("request", self._started)
        page.on("requestfinished", lambda request: self._pending.discard(request))
        page.on("requestfailed", self._failed)

    def _started(self, request: Request) -> None:
        if request.resource_type in AWAITED_TYPES:
            self._pending.add(request)
        elif request.is_navigation_request() and request.frame == self._page.main_frame:
            self._pending = {request}

    def _failed(self, request: Request) -> None:
        self._pending.discard(request)
        if request.resource_type == "stylesheet":
            address = urlsplit(request.url)
            name = unquote(address.path.rpartition("/")[2])
            own = address.netloc == urlsplit(self._page.url).netloc
            self.missing_styles.append(name if own else f"{name} from {address.hostname}")

    async def load(self, address: str) -> None:
        response = await self._page.goto(address, wait_until="domcontentloaded", timeout=LOAD_TIMEOUT_MS)
        if response is not None and not response.ok:
            raise InvalidInput(f"the server answered {response.status}")
        for redirects_left in reversed(range(MOST_REDIRECTS + 1)):
            try:
                return await self._settle()
            except Error as error:  # a script or a <meta> tag has sent the browser on
                if "context was destroyed" not in error.message or not redirects_left:
                    raise
                self._pending.clear()
        return None

    async def _settle(self) -> None:
        with suppress(LoadTimeout):
            await self._page.wait_for_load_state("load", timeout=STRAGGLER_SECONDS * 1000)
        self._stage = await self._page.evaluate_handle(f"({_script('stage.js')})({module_expression()})")
        await self._stage.evaluate("stage => stage.loadLazyImages()")
        for _ in range(SETTLING_ROUNDS):
            await self._stage.evaluate("(stage, time) => stage.settle(time, true)", ENTRANCE_MS)
            if not await self._await_requests():
                break

    async def _await_requests(self) -> bool:
        """Wait for what the page has asked for. Returns whether something new arrived."""
        waited = bool(self._pending)
        try:
            async with asyncio.timeout(STRAGGLER_SECONDS):
                while self._pending:
                    await asyncio.sleep(REQUEST_POLL_SECONDS)
        except TimeoutError:
            self._pending.clear()
            return False
        return waited

    async def resize(self, viewport: Viewport) -> None:
        await self._page.set_viewport_size({"width": viewport.width, "height": viewport.height})

    async def scroll_to(self, top: int, *, draw: bool) -> int:
        """Scroll, let the page react, and return how far it went. Only with `draw` do its observers notice."""
        reached = await self._stage.evaluate("(stage, [top, draw]) => stage.scrollTo(top, draw)", [top, draw])
        await self._await_requests()
        return round(float(reached))

    async def measure(self, *, photographed: bool) -> Measured:
        """If each element will be `photographed`, the page's backdrop is one of them, and no picture is read here."""
        found = await self._stage.evaluate("(stage, flag) => stage.measure(flag)", photographed)
        return Measured.model_validate_json(found)

    async def screenshot(self) -> Image.Image:
        return (await self._photograph()).convert("RGB")

    async def isolated(self, layers: list[list[str]]) -> list[Image.Image]:
        """For each list of ids, an RGBA screenshot of those elements alone."""
        clear = {"color": {"r": 0, "g": 0, "b": 0, "a": 0}}
        await self._session.send("Emulation.setDefaultBackgroundColorOverride", clear)
        shots = []
        for ids in layers:
            await self._stage.evaluate("(stage, ids) => stage.isolate(ids)", ids)
            shots.append((await self._photograph()).convert("RGBA"))
        await self._stage.evaluate("stage => stage.restore()")
        await self._session.send("Emulation.setDefaultBackgroundColorOverride")
        return shots

    async def _photograph(self) -> Image.Image:
        shot = await self._session.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
        return Image.open(io.BytesIO(base64.b64decode(shot["data"])))


@asynccontextmanager
async def open_tab(browser: Browser, viewport: Viewport, proxy: str | None) -> AsyncIterator[Tab]:
    """A tab that shares no cookies or storage with any other."""
    context = await browser.new_context(
        viewport={"width": viewport.width, "height": viewport.height},
        proxy={"server": proxy} if proxy else None,
        service_workers="block",
        accept_downloads=False,
    )
    try:
        await context.add_init_script(_script("clock.js"))
        page = await context.new_page()
        yield Tab(page, await context.new_cdp_session(page))
    finally:
        await context.close()
