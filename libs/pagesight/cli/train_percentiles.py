"""`pagesight train percentiles`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import track

from pagesight.api.attention import SurveyOptions
from pagesight.attention.analysis.scores import PERCENTILES_FILE, Percentiles
from pagesight.attention.page_saliency import survey_page
from pagesight.attention.saliency import SaliencyModel
from pagesight.cli.main import printable
from pagesight.models import Model
from pagesight.training.eyetracking.reader import read_recordings


def percentiles(
    data: Annotated[list[Path], typer.Argument(exists=True, file_okay=False, help="Eye-tracking folders of pages.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The file to write.")] = Path(PERCENTILES_FILE),
    model: Annotated[Path | None, typer.Option(help="A saliency model's folder. By default, the bundled one.")] = None,
) -> None:
    """Score the focus and clutter of real training pages, which analyses rank a page among."""
    predictor = SaliencyModel(Model.open(model, "saliency") if model else Model.bundled("saliency"))
    pages = [page for folder in data for page in read_recordings(folder).require("train")]
    options = SurveyOptions(blend=False)
    surveys = [survey_page(page.file.read_bytes(), options, predictor) for page in track(pages, "Scoring")]
    out.write_text(Percentiles.of(surveys).model_dump_json() + "\n", encoding="utf-8")
    typer.echo(printable(f"Wrote {out} from {len(pages)} pages."))
