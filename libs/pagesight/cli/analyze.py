"""`pagesight analyze`."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from pagesight.api.attention import Analysis, AnalysisOptions, PictureName, Region
from pagesight.attention.analysis.expectations import Expectation, Verdict
from pagesight.attention.analysis.targets import read_areas
from pagesight.attention.display.report import VIEWS, html_report
from pagesight.attention.display.table import elements_csv, pages_csv
from pagesight.cli.connection import UrlOption, connect
from pagesight.cli.main import BAD_INPUT, printable
from pagesight.cli.page_files import PageFiles, find_pages
from pagesight.client import Client, Page
from pagesight.client.exchange import checked
from pagesight.design import read_design
from pagesight.errors import InvalidInput, PageSightError, TooLarge

PICTURE_ENDINGS: dict[PictureName, str] = {"heatmap": ".heatmap.jpg", "fog": ".fog.jpg", "gaze": ".gaze.jpg"}
JSON_ENDING = ".analysis.json"
ENDINGS = (*PICTURE_ENDINGS.values(), JSON_ENDING)
REPORT, PAGES_TABLE, ELEMENTS_TABLE = "report.html", "report-pages.csv", "report-elements.csv"
MARKS = {"warning": "!", "good": "+", "note": "-"}
DEFAULTS = AnalysisOptions()


def analyze(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Screenshots, designs, or folders of them.")],
    out: Annotated[Path, typer.Option("--out", "-o", file_okay=False, help="The folder to write.")] = Path("attention"),
    design: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Where the elements of the screenshots are.")
    ] = None,
    areas: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A JSON list of {id, box} to measure as well.")
    ] = None,
    expect: Annotated[
        list[str] | None, typer.Option(help="A check such as 'cta.seen_3s>=0.5'. If one fails, the exit status is 1.")
    ] = None,
    pixel_ratio: Annotated[float | None, typer.Option(help="2 for a retina capture.")] = None,
    viewport_height: Annotated[float | None, typer.Option(help="The height of one screen, in CSS pixels.")] = None,
    viewers: Annotated[int, typer.Option(help="Simulated viewers of each screen.")] = DEFAULTS.viewers,
    seconds: Annotated[float, typer.Option(help="How long each of them looks.")] = DEFAULTS.seconds,
    seed: int = DEFAULTS.seed,
    url: UrlOption = None,
) -> None:
    """See where visitors will look: pictures and JSON for each page, an HTML report and CSV tables.

    A design with the same name as a screenshot, such as home.json beside home.png, says where its elements are.
    For a live page, run `pagesight capture URL` and give its folder here.
    """
    expectations = [Expectation.parse(text) for text in expect or ()]
    options = checked(
        AnalysisOptions,
        pixel_ratio=pixel_ratio,
        viewport_height=viewport_height,
        viewers=viewers,
        seconds=seconds,
        seed=seed,
        pictures=list(VIEWS),
    )
    regions = read_areas(areas.read_bytes()) if areas else []
    pages = find_pages(paths, design, ENDINGS)
    _protect([areas, *(file for page in pages for file in (page.image, page.design))], pages, out)
    with connect(url) as client:
        analyses = _analyse_all(client, pages, regions, dict(options), out)
    verdicts = [check.check(name, analysis) for name, analysis in analyses.items() for check in expectations]
    if analyses:
        (out / REPORT).write_bytes(html_report(analyses, verdicts))
        (out / PAGES_TABLE).write_bytes(pages_csv(analyses))
        (out / ELEMENTS_TABLE).write_bytes(elements_csv(analyses))
        _summarise(analyses, verdicts, out)
    if len(analyses) < len(pages):
        raise typer.Exit(BAD_INPUT)
    if not all(verdict.holds for verdict in verdicts):
        raise typer.Exit(1)


def _protect(inputs: Sequence[Path | None], pages: Sequence[PageFiles], out: Path) -> None:
    names = (REPORT, PAGES_TABLE, ELEMENTS_TABLE, *(page.name + ending for page in pages for ending in ENDINGS))
    read = {file.resolve() for file in inputs if file}
    for name in names:
        if (out / name).resolve() in read:
            raise InvalidInput(f"{out / name} is an input, and would be overwritten.", fix="Give --out another folder.")


def _analyse_all(
    client: Client, pages: Sequence[PageFiles], areas: list[Region], options: dict[str, Any], out: Path
) -> dict[str, Analysis]:
    """A bad file is reported, and the other pages go on."""
    analyses, console = {}, Console(stderr=True)
    for page in track(pages, "Analysing", console=console, transient=True, disable=not console.is_terminal):
        try:
            design = read_design(page.design.read_bytes()) if page.design else None
            analyses[page.name] = client.analysis(Page(page.image, design, areas), **options)
        except (InvalidInput, TooLarge) as error:
            console.out(printable(_complaint(page, error)), highlight=False)
        else:
            _write_page(out, page.name, analyses[page.name])
    return analyses


def _complaint(page: PageFiles, error: PageSightError) -> str:
    files = " with ".join(file.name for file in (page.image, page.design) if file)
    return f"Error in {files}: {error.detail}" + (f"\n{error.fix}" if error.fix else "")


def _write_page(out: Path, name: str, analysis: Analysis) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for picture, ending in PICTURE_ENDINGS.items():
        (out / (name + ending)).write_bytes(base64.b64decode(analysis.pictures[picture].partition(",")[2]))
    text = analysis.model_dump_json(exclude={"pictures"}, exclude_none=True)
    (out / (name + JSON_ENDING)).write_text(text, encoding="utf-8")


def _summarise(analyses: dict[str, Analysis], verdicts: Sequence[Verdict], out: Path) -> None:
    lines = []
    for name, analysis in analyses.items():
        focus, clutter = analysis.scores.focus.percentile, analysis.scores.clutter.percentile
        lines.append(f"{name}: focus percentile {focus}, clutter percentile {clutter}")
        shown = [finding for finding in analysis.findings if len(analyses) == 1 or finding.level == "warning"]
        lines += [f"  {MARKS[finding.level]} {finding.text}" for finding in shown]
    lines += [f"{'ok  ' if v.holds else 'FAIL'} {v.page}: {v.expectation} (found {v.found})" for v in verdicts]
    typer.echo(printable("\n".join([*lines, f"Wrote {out / REPORT}, with pictures, JSON and CSV beside it."])))
