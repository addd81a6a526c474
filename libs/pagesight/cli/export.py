"""`pagesight export`."""

from pathlib import Path
from typing import Annotated

import typer

from pagesight.api.exports import MEDIA_TYPES
from pagesight.cli.connection import UrlOption, connect
from pagesight.cli.main import printable
from pagesight.design import open_design
from pagesight.errors import InvalidInput


def export(
    design: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A design in which all have boxes.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The file to write. By default, the design's name, here.")
    ] = None,
    format: Annotated[str | None, typer.Option(help="html, svg or png. By default, as --out ends, or html.")] = None,
    title: Annotated[str | None, typer.Option(help="The document's title.")] = None,
    language: Annotated[str | None, typer.Option(help="The language of the text, such as en.")] = None,
    scale: Annotated[float, typer.Option(help="Pixels of a PNG to one CSS pixel.")] = 1,
    url: UrlOption = None,
) -> None:
    """Write a design as responsive HTML, SVG or PNG."""
    kind = (format or (out.suffix[1:] if out else "html")).lower()
    if kind not in MEDIA_TYPES:
        raise InvalidInput(
            f"{kind!r} is not an export format.", fix="End --out in .html, .svg or .png, or give --format."
        )
    target = out or Path(f"{design.stem}.{kind}")
    if target.exists() and target.samefile(design):
        raise InvalidInput(f"{target} is the design itself.", fix="Give --out another name.")
    if target.exists() and out is None:  # page.html may well be the page that page.json was measured from
        raise InvalidInput(f"{target} already exists.", fix=f"Give --out {target} to replace it, or another name.")
    request = open_design(design)
    with connect(url) as client:
        data = client.export(design=request, format=kind, title=title, language=language, scale=scale)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(data)
    typer.echo(printable(f"Wrote {target}"))
