"""`pagesight evaluate exports` and `pagesight evaluate render`: how close our output is to a browser's."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from rich.progress import track

from pagesight.cli.connection import UrlOption, connect
from pagesight.datasets import read_designs
from pagesight.design import open_design
from pagesight.errors import InvalidInput
from pagesight.evaluation.exports import WINDOWS_PX, inspect_export

Data = Annotated[Path, typer.Argument(exists=True, help="A data set of measured pages.")]
Split = Annotated[str, typer.Option(help="Which part of the data set to use.")]
CLOSE_PX = 2.0
AGREEING = 0.9


def exports(data: Data, split: Split = "val") -> None:
    """Open each page's HTML export in Chromium, and measure it at its own width and in narrower windows."""
    from playwright.sync_api import sync_playwright

    from pagesight.capture.tab import chromium_path

    pages = read_designs(data, split)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path()) as browser:
        tab = browser.new_page()
        found = [inspect_export(tab, page.design) for page in track(pages, "Measuring", transient=True)]
    errors = np.array([error for inspection in found for error in inspection.errors.values()])
    typer.echo(f"{np.mean(errors <= CLOSE_PX):.2%} of {len(errors)} elements on {len(pages)} pages are within 2 px.")
    for width in WINDOWS_PX:
        sideways = sum(bool(inspection.sideways[width]) for inspection in found)
        overlapping = sum(bool(inspection.overlaps[width]) for inspection in found)
        typer.echo(f"At {width} px, {sideways} pages reach past the window and {overlapping} have an overlap.")


def render(data: Data, split: Split = "val", url: UrlOption = None) -> None:
    """Correlate saliency on our picture of each captured page with saliency on the browser's screenshot."""
    files = [
        (data / "designs" / f"{page.name}.json", data / "screenshots" / f"{page.name}.webp")
        for page in read_designs(data, split)
    ]
    if not all(design.exists() and screenshot.exists() for design, screenshot in files):
        raise InvalidInput(f"{data} lacks designs/ or screenshots/.", fix="Make it with `pagesight capture`.")
    scores = []
    with connect(url) as client:
        for design, screenshot in track(files, "Predicting", transient=True):
            ours, browsers = client.saliency(open_design(design)), client.saliency(screenshot)
            scores.append(np.corrcoef(np.ravel(ours.map), np.ravel(browsers.map))[0, 1])
    typer.echo(
        f"Correlation over {len(scores)} screens: mean {np.mean(scores):.3f}, median {np.median(scores):.3f}, "
        f"lowest {min(scores):.3f}; {np.mean(np.array(scores) >= AGREEING):.0%} reach {AGREEING}."
    )
