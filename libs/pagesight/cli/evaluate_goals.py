"""`pagesight evaluate goals`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from pagesight import datasets
from pagesight.api.attention import Analysis
from pagesight.cli.connection import UrlOption, connect
from pagesight.client import Client, Page
from pagesight.design import Design, ElementStyle, read_design
from pagesight.errors import InvalidInput
from pagesight.evaluation.goals import Judge, Task, Trial, pick, run_trial, summarise
from pagesight.render.sheet import contact_sheet

PAIRS_PER_ROW = 2
MARK = {"border_width": 3, "border_color": "#ff00c8"}


def goals(
    data: Annotated[Path, typer.Argument(exists=True, help="A data set of measured pages.")],
    task: Annotated[Task, typer.Option(help="A focus in either mode, or a sequence in or out of order.")] = "generate",
    pages: Annotated[int, typer.Option(min=1, help="How many `val` pages, picked by the seed.")] = 40,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    judge: Annotated[
        Path | None, typer.Option(exists=True, help="A second saliency model, to judge Chromium's screenshots with.")
    ] = None,
    sheet: Annotated[Path | None, typer.Option(dir_okay=False, help="A PNG to draw each before and after in.")] = None,
    url: UrlOption = None,
) -> None:
    """Measure what attention goals gain, and what they cost in time and craft. Prints one JSON object."""
    chosen = pick(datasets.read_designs(data, "val"), pages, seed)
    if not chosen:
        raise InvalidInput(f"{data} has no val page with a button and two texts.", fix="Name another data set.")
    with connect(url) as client, _in_browser(judge) if judge else nullcontext() as second_opinion:
        progress = track(chosen, "Steering", console=Console(stderr=True), transient=True)
        trials = [run_trial(client, _with_images(page, data), task, second_opinion) for page in progress]
    if sheet:
        contact_sheet([_marked(trial) for trial in trials], PAIRS_PER_ROW).save(sheet, format="PNG")
    typer.echo(json.dumps(summarise([trial.scores for trial in trials])))


def _with_images(page: datasets.Page, data: Path) -> datasets.Page:
    """`pagesight capture` keeps each page's pictures in a file of its own."""
    file = data / "designs" / f"{page.name}.json"
    return page.model_copy(update=dict(read_design(file.read_bytes()))) if file.exists() else page


@contextmanager
def _in_browser(model: Path) -> Iterator[Judge]:
    """Analyses of Chromium's picture of a design's HTML export, by a gateway that serves `model`."""
    from playwright.sync_api import sync_playwright

    from pagesight.capture.tab import chromium_path
    from pagesight.kit.inprocess import running
    from pagesight.settings import read_settings

    settings = read_settings(preload=False, api_keys=[], backends={}, models={"saliency": str(model)})
    with (
        running("gateway", settings) as http,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium_path()) as browser,
    ):
        client, tab = Client(http=http), browser.new_page()

        def judge(design: Design) -> Analysis:
            tab.set_viewport_size({"width": round(design.canvas.width), "height": round(design.canvas.height or 768)})
            tab.set_content(client.export(design=design, format="html").decode())
            tab.evaluate("document.fonts.ready")
            return client.analysis(Page(tab.screenshot(), design), viewers=1)

        yield judge


def _marked(trial: Trial) -> list[Design]:
    """Before and after, with the goals' elements outlined."""
    return [
        Design(
            canvas=design.canvas,
            elements=[
                e.model_copy(update={"style": (e.style or ElementStyle()).model_copy(update=MARK)})
                if e.id in trial.goals.targets
                else e
                for e in design.elements
            ],
        )
        for design in (trial.before, trial.after)
    ]
