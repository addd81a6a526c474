"""`pagesight models`: models in the store that PAGESIGHT_STORE names."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pagesight.store import Store

app = typer.Typer(help="Push, pull and list the models in the store.", no_args_is_help=True)


def configured_store() -> "Store":
    from pagesight.settings import read_settings
    from pagesight.store import open_store

    return open_store(read_settings())


@app.command()
def push(folder: Annotated[Path, typer.Argument(help="A folder written by `pagesight train`.")]) -> None:
    """Check a model and publish it. Prints the version to put in the settings."""
    from pagesight.models import Model, registry

    model = Model.open(folder)
    registry.push(configured_store(), model)
    variable = model.manifest.kind.upper().replace("-", "_")
    typer.echo(f"Published. Serve it with PAGESIGHT_MODELS__{variable} set to:", err=True)
    typer.echo(model.version)


@app.command()
def pull(kind: str, version: str, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy a model out of the store, and check it."""
    from pagesight.models import registry

    registry.pull(configured_store(), kind, version, folder)
    typer.echo(f"Wrote {folder}")


@app.command("list")
def list_models() -> None:
    """List the bundled models and those in the store."""
    from pagesight.models import BUNDLED, Model, registry
    from pagesight.models.folder import MANIFEST

    bundled = [Model.open(path.parent) for path in sorted(BUNDLED.glob(f"*/{MANIFEST}"))]
    rows = [(model.manifest.kind, model.version, "bundled") for model in bundled]
    for kind, version, entry in registry.stored(configured_store()):
        rows.append((kind, version, f"pushed {entry.written:%Y-%m-%d %H:%M} UTC"))
    for kind, version, source in sorted(rows):
        typer.echo(f"{kind:<12} {version:<44} {source}")
