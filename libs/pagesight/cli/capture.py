"""`pagesight capture`: real pages into designs and data sets."""

import asyncio
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagesight.capture.plan import Detail, Plan, Viewport
from pagesight.cli.main import printable
from pagesight.errors import InvalidInput

if TYPE_CHECKING:
    from pagesight.capture.run import Outcome

MOST_NOTES = 12  # the rest are in the reports


def capture(
    target: Annotated[str, typer.Argument(help="An http(s) address, an HTML file, or a folder of them.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The data set's folder.")] = Path("captures"),
    viewport: Annotated[list[str] | None, typer.Option(help="WIDTHxHEIGHT; repeat for several. [1366x768]")] = None,
    screens: Annotated[int, typer.Option(min=1, max=100, help="How many screens to go down each page.")] = 1,
    stops: Annotated[int, typer.Option(min=1, max=8, help="Scroll positions in each screen.")] = 1,
    detail: Annotated[Detail, typer.Option(help="Which pictures to take; fewer is faster.")] = Detail.ELEMENTS,
    min_elements: Annotated[int, typer.Option(min=1, help="Reject screens with fewer. The paper uses 5.")] = 1,
    max_elements: Annotated[int, typer.Option(min=1, help="Reject screens with more. The paper uses 50.")] = 500,
    split: Annotated[str, typer.Option(help="The split to write, and to pick from --pages.")] = "train",
    pages: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A table (TSV or CSV) of the pages to take.")
    ] = None,
    offline: Annotated[bool, typer.Option(help="Refuse every request but those for local files.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=32, help="Pages open at once.")] = 2,
    again: Annotated[bool, typer.Option(help="Capture pages again that the folder already has.")] = False,
    push: Annotated[str | None, typer.Option(help="Also publish the folder to the store under this name.")] = None,
) -> None:
    """Measure pages in Chromium into designs, with a picture of each element. A run that was broken off resumes."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from pagesight.capture.dataset import DataSet
    from pagesight.capture.run import capture_pages
    from pagesight.capture.sources import credit_listing, find_sources
    from pagesight.datasets.pages import SOURCES
    from pagesight.store.folder import FolderStore

    plan = Plan(
        viewports=tuple(dict.fromkeys(map(Viewport.parse, viewport or ["1366x768"]))),
        screens=screens,
        stops=stops,
        detail=detail,
        min_elements=min_elements,
        max_elements=max_elements,
        offline=offline,
    )
    sources = find_sources(target, split, pages)
    plan.check(sources)
    if pages and not (out / SOURCES).exists():  # trainers credit each page from it
        FolderStore(out).put(SOURCES, credit_listing(pages))
    outcomes: list[Outcome] = []
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Capturing", total=len(sources))

        def done(outcome: "Outcome") -> None:
            outcomes.append(outcome)
            progress.advance(task)

        asyncio.run(capture_pages(sources, plan, DataSet(out, plan), done, jobs=jobs, again=again))
    _summarise(outcomes, out, detail)
    if push:
        from pagesight.cli.datasets import push as push_folder

        push_folder(push, out)


def _summarise(outcomes: "list[Outcome]", out: Path, detail: Detail) -> None:
    verdicts = [screen for outcome in outcomes for report in outcome.reports for screen in report.screens]
    kept = [screen.name for screen in verdicts if not screen.rejected]
    notes = [f"{o.source.page} failed: {o.failure}" for o in outcomes if o.failure]
    for outcome in outcomes:
        if missing := sorted({name for report in outcome.reports for name in report.missing_styles}):
            notes.append(f"{outcome.source.page} was drawn without {', '.join(missing)}, which did not load.")
    for note in notes[:MOST_NOTES] + [f"... and {len(notes) - MOST_NOTES} more."] * (len(notes) > MOST_NOTES):
        typer.echo(printable(note), err=True)
    typer.echo(printable(f"Pages: {len(outcomes)}. Screens kept: {len(kept)} of {len(verdicts)}, in {out}."))
    for reason, count in Counter(screen.rejected for screen in verdicts if screen.rejected).most_common():
        typer.echo(f"Rejected, {reason}: {count}.")
    if resumed := sum(outcome.resumed for outcome in outcomes):
        typer.echo(f"Pages captured earlier: {resumed}. Use --again to redo them.")
    if not kept:
        raise InvalidInput("No screen was kept.", fix="The lines above say why.")
    if detail == Detail.ELEMENTS and len(outcomes) == 1:
        typer.echo(printable("\n".join(str(out / "designs" / f"{name}.json") for name in kept)))
