"""Captures many pages, a few at a time. One page's failure never stops the others."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from playwright.async_api import Browser, Error
from pydantic import ValidationError

from pagesight.capture.dataset import DataSet, Report
from pagesight.capture.plan import Plan, Viewport
from pagesight.capture.screens import capture_screens
from pagesight.capture.site import LocalSite
from pagesight.capture.sources import Source
from pagesight.capture.tab import open_browser, open_tab
from pagesight.errors import InvalidInput, Unavailable

# Past these a page is taken to hang. They leave room for a busy machine.
LOAD_SECONDS = 60
STOP_SECONDS = 30

_log = logging.getLogger(__name__)


@dataclass
class Outcome:
    source: Source
    reports: list[Report] = field(default_factory=list)
    resumed: bool = False
    """Whether an earlier run had done it all."""
    failure: str | None = None


async def capture_pages(
    sources: list[Source],
    plan: Plan,
    data_set: DataSet,
    done: Callable[[Outcome], None],
    *,
    jobs: int = 1,
    again: bool = False,
) -> None:
    """Calls `done` as each page ends. Pages that are already in the data set are skipped, unless `again`."""

    async def work(queue: Iterator[Source], browser: Browser, site: LocalSite) -> None:
        for source in queue:
            earlier = {size: None if again else data_set.report(source, size) for size in plan.viewports}
            wanted = [size for size, report in earlier.items() if report is None]
            outcome = Outcome(source, [report for report in earlier.values() if report], resumed=not wanted)
            try:
                if wanted:
                    await _capture_page(outcome, wanted, plan, data_set, browser, site)
            except (Error, InvalidInput, ValidationError, TimeoutError) as error:
                if not browser.is_connected():
                    raise Unavailable("Chromium stopped.", fix="Run the same command again to carry on.") from None
                outcome.failure = str(error).partition("\n")[0] or "it stopped responding"
            done(outcome)

    # Ctrl-C also stops Playwright's driver, which then fails calls that nobody is waiting for any more.
    asyncio.get_running_loop().set_exception_handler(lambda _, context: _log.debug("%s", context["message"]))
    with LocalSite() as site:
        async with open_browser() as browser:
            queue = iter(sources)
            await asyncio.gather(*(work(queue, browser, site) for _ in range(jobs)))


async def _capture_page(
    outcome: Outcome, viewports: list[Viewport], plan: Plan, data_set: DataSet, browser: Browser, site: LocalSite
) -> None:
    source, started = outcome.source, time.perf_counter()
    if source.root and not (source.root / source.page).is_file():
        raise InvalidInput("there is no such file")
    async with open_tab(browser, viewports[0], site.proxy if plan.offline else None) as tab:
        async with asyncio.timeout(LOAD_SECONDS):
            await tab.load(site.address(source.root, source.page) if source.root else source.page)
        for viewport in viewports:
            async with asyncio.timeout(STOP_SECONDS * plan.screens * plan.stops):
                screens = await capture_screens(tab, plan, viewport)
            seconds = round(time.perf_counter() - started, 3)
            report = await asyncio.to_thread(data_set.add, source, viewport, screens, seconds, tab.missing_styles)
            outcome.reports.append(report)
            started = time.perf_counter()
