"""`pagesight train tree`, `train tree-paper` and `train tidy`."""

from pathlib import Path
from typing import Annotated

import typer

from pagesight.cli.styles import Data, Out, Seed

Count = Annotated[int, typer.Option(min=1)]
Credit = Annotated[str, typer.Option(help="Whose pages these are and under what terms, for the model card.")]
NO_CREDIT = "not stated."


def tree(
    data: Data,
    out: Out,
    val: Annotated[
        Path | None, typer.Option(exists=True, help="A data set whose `val` split is scored for the card.")
    ] = None,
    epochs: Count = 24,
    steps: Annotated[int, typer.Option(min=1, help="In each epoch.")] = 1024,
    batch: Annotated[int, typer.Option(min=1, help="Pages in each step.")] = 32,
    members: Annotated[int, typer.Option(min=1, help="Networks in the ensemble.")] = 1,
    width: Annotated[int, typer.Option(min=4, help="Channels of each network; a multiple of 4.")] = 96,
    layers: Count = 6,
    seed: Seed = 0,
    credit: Credit = NO_CREDIT,
) -> None:
    """Train the default tree estimator. Run it again to resume. The defaults take an hour on one core."""
    from pagesight.training.tree import fit, network, pages, train

    if width % network.HEADS:
        raise typer.BadParameter(f"It must be a multiple of {network.HEADS}.", param_hint="--width")
    held_out = pages.read_tables([val], "val") if val else []
    recipe = fit.Recipe(members, width, layers, epochs, steps, batch, seed)
    typer.echo(f"Wrote {train.train_network(data, out, recipe, credit, held_out).version} to {out}")


def tree_paper(data: Data, out: Out, seed: Seed = 0, credit: Credit = NO_CREDIT) -> None:
    """Train the paper's three forests and tune the weights of its tree energy."""
    from pagesight.training.tree.forests import train_forests

    typer.echo(f"Wrote {train_forests(data, out, seed, credit).version} to {out}")


def tidy(data: Data, out: Out, epochs: Count = 6, seed: Seed = 0, credit: Credit = NO_CREDIT) -> None:
    """Train the prior that tells `tidy` which near-alignments are meant. Run it again to resume."""
    from pagesight.training.tidy.train import train_prior

    typer.echo(f"Wrote {train_prior(data, out, epochs, seed, credit).version} to {out}")
