"""`pagesight figma`: a Figma frame as a design."""

from pathlib import Path
from typing import Annotated

import typer

from pagesight.cli.main import printable
from pagesight.errors import InvalidInput


def figma(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="JSON from Figma's REST API.")],
    frame: Annotated[str | None, typer.Option(help="The frame's id or name. By default the first.")] = None,
    images: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of pictures, named by imageRef.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Where to write it. By default it is printed.")
    ] = None,
) -> None:
    """Turn a frame of a Figma file into a design."""
    from pagesight.imaging.intake import probe_image
    from pagesight.importers.figma import import_figma, read_figma
    from pagesight.render.assets import to_data_uri
    from pagesight.settings import read_settings

    if out and out.exists() and out.samefile(file):
        raise InvalidInput(f"{out} is the Figma file itself.", fix="Choose another --out.")
    imported = import_figma(read_figma(file.read_bytes()), frame, read_settings().limits)
    files = {path.stem: path for path in images.iterdir()} if images else {}
    found = {name: files[ref].read_bytes() for name, ref in imported.images.items() if ref in files}
    uris = {name: to_data_uri(data, probe_image(data).media_type) for name, data in found.items()}
    elements = [element.model_copy(update={"image": uris.get(element.id)}) for element in imported.design.elements]
    text = imported.design.model_copy(update={"elements": elements}).model_dump_json(exclude_none=True, indent=2)
    for note in imported.notes:
        typer.echo(printable(note), err=True)
    if missing := sorted(set(imported.images.values()) - set(files)):
        typer.echo(printable(f"No file in --images for these pictures: {', '.join(missing)}."), err=True)
    if out:
        out.write_text(text + "\n", "utf-8")
    else:
        typer.echo(text)
