"""The OpenAPI documents in proto/: `python -m pagesight.kit.proto write`, or `compatible OLD NEW`."""

import json
from pathlib import Path

import typer

from pagesight.kit.app import create_app
from pagesight.kit.compatibility import breaking_changes
from pagesight.settings import SERVICES, Settings

FOLDER = Path("proto")

cli = typer.Typer()


def document(name: str) -> str:
    """A service's contract, as its routes and models define it now."""
    return json.dumps(create_app(name, Settings()).openapi(), indent=1, ensure_ascii=False) + "\n"


@cli.command()
def write() -> None:
    """Write all five documents."""
    FOLDER.mkdir(exist_ok=True)
    for name in SERVICES:
        (FOLDER / f"{name}.json").write_text(document(name), encoding="utf-8")


@cli.command()
def compatible(old: Path, new: Path) -> None:
    """Fail if the OpenAPI document NEW breaks a caller written against OLD."""
    found = breaking_changes(json.loads(old.read_bytes()), json.loads(new.read_bytes()))
    typer.echo("\n".join(found) or "No breaking change.")
    raise typer.Exit(bool(found))


if __name__ == "__main__":
    cli()
