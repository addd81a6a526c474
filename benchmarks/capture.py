"""Capturing a page, with the paper's one screenshot for each element beside our shared ones.

python benchmarks/capture.py
"""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from pagesight.api.exports import ExportRequest
from pagesight.capture import pictures
from pagesight.capture.dataset import DataSet
from pagesight.capture.plan import Detail, Plan, Viewport
from pagesight.capture.run import Outcome, capture_pages
from pagesight.capture.site import LocalSite
from pagesight.capture.sources import Source, find_sources
from pagesight.capture.tab import open_browser, open_tab
from pagesight.design import read_design
from pagesight.export import export

EXAMPLES = Path(__file__).parents[1] / "examples"
PAGES = ("landing", "pricing", "shop")
VIEWPORT = Viewport(1366, 768)


async def whole_page(sources: list[Source], detail: Detail, out: Path) -> float:
    plan = Plan(viewports=(VIEWPORT,), detail=detail, offline=True)
    outcomes: list[Outcome] = []
    await capture_pages(sources, plan, DataSet(out, plan), outcomes.append, again=True)
    return median(report.seconds for outcome in outcomes for report in outcome.reports)


async def steps(folder: Path, sources: list[Source]) -> dict[str, float]:
    times: dict[str, list[float]] = {}
    with LocalSite() as site:
        async with open_browser() as browser:
            for source in sources:
                async with open_tab(browser, VIEWPORT, site.proxy) as tab:
                    await tab.load(site.address(folder, source.page))
                    measured = await tab.measure(photographed=True)
                    layers = pictures.pack_layers(pictures.boxes_of(measured.design))
                    work = {
                        "Measure a screen in the browser": tab.measure(photographed=True),
                        "Element images, shared screenshots": tab.isolated(layers),
                        "Element images, one screenshot each (the paper)": tab.isolated(
                            [[name] for name in measured.stack]
                        ),
                    }
                    for name, step in work.items():
                        start = time.perf_counter()
                        await step
                        times.setdefault(name, []).append(time.perf_counter() - start)
    return {name: median(seconds) for name, seconds in times.items()}


async def main(folder: Path) -> None:
    for name in PAGES:
        request = ExportRequest(design=read_design((EXAMPLES / f"{name}.json").read_bytes()), format="html")
        (folder / f"{name}.html").write_bytes(export(request, {}))
    sources = find_sources(str(folder), "train")
    rows = await steps(folder, sources)
    for detail in Detail:
        rows[f"A whole page, `--detail {detail}`"] = await whole_page(sources, detail, folder / "out")
    print(f"| Median of {len(PAGES)} example pages at {VIEWPORT} | ms |\n|---|---:|")
    for name, seconds in rows.items():
        print(f"| {name} | {1000 * seconds:.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
