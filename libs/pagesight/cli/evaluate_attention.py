"""`pagesight evaluate saliency` and `pagesight evaluate gaze`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import Progress
from typer import Argument, Option

from pagesight import limits
from pagesight.cli.attention_options import BUNDLED, open_model
from pagesight.cli.main import printable
from pagesight.errors import InvalidInput

if TYPE_CHECKING:
    from pagesight.evaluation.attention.table import Method
    from pagesight.training.eyetracking import Page

Data = Annotated[Path, Argument(exists=True, file_okay=False, help="A folder of eye tracking.")]
Models = Annotated[list[str] | None, Option(help="A model's folder. Repeat to compare.", show_default=BUNDLED)]
Split = Annotated[str, Option(help="Which pages to score.")]
ByClass = Annotated[bool, Option("--by-class", help="Add rows for each value of the `class` column of pages.csv.")]
Baselines = Annotated[bool, Option(help="Add the page-blind and one-human rows.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, not a Markdown table.")]
BLIND, HUMAN = "page-blind", "one human"


def saliency(
    data: Data,
    model: Models = None,
    split: Split = "val",
    by_class: ByClass = False,
    baselines: Baselines = True,
    as_json: AsJson = False,
) -> None:
    """Score saliency models by NSS, AUC-Judd, AUC-Borji, CC, KL and SIM."""
    from pagesight.attention.saliency import SaliencyModel
    from pagesight.evaluation.attention import maps
    from pagesight.training.eyetracking import read_recordings

    recordings = read_recordings(data)
    pages = recordings.require(split)
    methods = {name: maps.by_model(SaliencyModel(open_model(name, "saliency"))) for name in model or [BUNDLED]}
    if baselines:
        methods |= {BLIND: maps.page_blind(recordings.split("train") or pages), HUMAN: maps.one_human}
    _print(methods, pages, by_class, as_json)


def gaze(
    data: Data,
    model: Models = None,
    saliency: Annotated[str, Option(help="The saliency model whose maps they read.")] = BUNDLED,
    split: Split = "val",
    viewers: Annotated[int, Option(min=2, max=limits.Limits().viewers, help="Paths drawn for each page.")] = 48,
    seconds: Annotated[float, Option(min=1, max=limits.Limits().seconds, help="As long as the recordings.")] = 5,
    seed: Annotated[int, Option(min=0)] = 0,
    by_class: ByClass = False,
    baselines: Baselines = True,
    as_json: AsJson = False,
) -> None:
    """Score gaze models by MultiMatch's five dimensions, and by how their viewers differ from real ones as a group."""
    from pagesight.attention.gaze import GazeModel
    from pagesight.attention.saliency import SaliencyModel
    from pagesight.evaluation.attention import paths
    from pagesight.training.eyetracking import read_recordings

    recordings = read_recordings(data)
    pages = recordings.require(split, paths=True)
    maps = SaliencyModel(open_model(saliency, "saliency"))
    drawn = {
        name: paths.by_model(GazeModel(open_model(name, "gaze")), maps, viewers, seconds, seed)
        for name in model or [BUNDLED]
    }
    drawn |= {BLIND: paths.page_blind(recordings.split("train") or pages, viewers, seed)} if baselines else {}
    methods = {name: paths.against_recorded(method) for name, method in drawn.items()}
    _print(methods | ({HUMAN: paths.one_human} if baselines else {}), pages, by_class, as_json)


def _print(methods: Mapping[str, "Method"], pages: Sequence["Page"], by_class: bool, as_json: bool) -> None:
    from pagesight.evaluation.attention.table import measure

    if by_class and not any(page.page_class for page in pages):
        raise InvalidInput("These pages have no class.", fix="Add a `class` column to pages.csv.")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Scoring", total=len(methods) * len(pages))
        rows = measure(methods, pages, by_class, lambda: progress.advance(task))
    if as_json:
        typer.echo(json.dumps([row._asdict() for row in rows], indent=2))
        return
    columns = list(dict.fromkeys(name for row in rows for name in row.scores))
    lines = [["Method", "Class", "Pages", *columns], ["---"] * (len(columns) + 3)]
    for row in rows:
        scores = [f"{row.scores[name]:.3f}" if name in row.scores else "" for name in columns]
        lines.append([row.method, row.page_class, str(row.pages), *scores])
    for line in lines:
        cells = [" ".join(cell.replace("|", r"\|").split()) for cell in line]
        typer.echo(printable(f"| {' | '.join(cells)} |"))
