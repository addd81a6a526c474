"""`pagesight train layout` and `pagesight evaluate sheet`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from pagesight.cli.connection import UrlOption, connect
from pagesight.cli.styles import Data, Out, Seed


def train(
    data: Data,
    out: Out,
    epochs: Annotated[int, typer.Option(min=1)] = 14,
    batch: Annotated[int, typer.Option(min=1, help="Pages a step.")] = 32,
    width: Annotated[int, typer.Option(min=24, help="Of the network; rounded down to a multiple of 24.")] = 144,
    layers: Annotated[int, typer.Option(min=1)] = 5,
    seed: Seed = 0,
) -> None:
    """Train the prior of the default layout method. Run it again to resume."""
    from pagesight.datasets import read_designs
    from pagesight.training.layout import train as trainer

    designs = [page.design for folder in data for page in read_designs(folder, "train")]
    recipe = trainer.Recipe(epochs, seed, batch, width - width % 24, layers)
    model = trainer.train(designs, out, recipe)
    typer.echo(f"Wrote {model.version} to {out}")


def sheet(
    data: Annotated[Path, typer.Option(exists=True, help="A layout data set, whose `val` split is used, or one file.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The PNG to write.")] = Path("contact-sheet.png"),
    pages: Annotated[int, typer.Option(min=1, max=200, help="How many pages, picked by the seed.")] = 24,
    task: Annotated[
        Literal["arrange", "scratch"], typer.Option(help="Send sizes and the tree, or ratios.")
    ] = "arrange",
    seed: Seed = 0,
    url: UrlOption = None,
) -> None:
    """Draw real pages, each beside the first layout suggested for its elements."""
    from pagesight.datasets import read_designs
    from pagesight.evaluation.layouts.questions import sample
    from pagesight.evaluation.layouts.sheet import before_and_after

    with connect(url) as client:
        picture = before_and_after(client, sample(read_designs(data, "val"), pages, seed), task)
    picture.save(out, format="PNG")
    typer.echo(f"Wrote {out}")
