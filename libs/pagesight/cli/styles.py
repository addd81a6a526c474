"""`pagesight train style` and `pagesight train references`."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[list[Path], typer.Option(exists=True, help="A layout data set. Repeat it to use several.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="The model folder to write.")]
Seed = Annotated[int, typer.Option(min=0)]
Own = Annotated[bool, typer.Option("--own", help="The pages are yours: keep them whether `permissive` or not.")]


def train_style(
    data: Data,
    out: Out,
    pages: Annotated[int, typer.Option(min=1, help="How many pages to learn from.")] = 64,
    seed: Seed = 0,
    own: Own = False,
) -> None:
    """Learn the default style's energy weights by inverse optimisation."""
    from pagesight.training import style

    typer.echo(f"Wrote {style.train_style(data, out, pages, seed, own).version} to {out}")


def train_references(
    data: Data, out: Out, epochs: Annotated[int, typer.Option(min=1)] = 30, seed: Seed = 0, own: Own = False
) -> None:
    """Train the autoencoder of the reference search, and build its library. Run it again to resume."""
    from pagesight.training.references import train

    typer.echo(f"Wrote {train.train_references(data, out, epochs, seed, own).version} to {out}")
