"""`pagesight datasets`: training data in the store that PAGESIGHT_STORE names."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from pagesight.cli.models import configured_store

app = typer.Typer(help="Push, pull and list the data sets in the store.", no_args_is_help=True)


def _progress(files: Sequence[Any]) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(files, "Copying", console=console, transient=True, disable=not console.is_terminal)


@app.command()
def push(
    name: str,
    folder: Path,
    replace: Annotated[bool, typer.Option(help="Replace a different data set of this name.")] = False,
) -> None:
    """Publish a folder as a data set. A push that was broken off resumes."""
    from pagesight.store import datasets

    index = datasets.push(configured_store(), name, folder, replace=replace, progress=_progress)
    typer.echo(f"Pushed {len(index.files)} files as {name}")


@app.command()
def pull(name: str, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy a data set out of the store, and check it."""
    from pagesight.store import datasets

    index = datasets.pull(configured_store(), name, folder, progress=_progress)
    typer.echo(f"Wrote {len(index.files)} files to {folder}")


@app.command("list")
def list_datasets() -> None:
    """List the data sets in the store."""
    from pagesight.store import datasets

    store = configured_store()
    for name in datasets.names(store):
        index = datasets.read_index(store, name)
        typer.echo(f"{name:<32} {len(index.files):>7} files {index.bytes / 1e6:>10.1f} MB")
