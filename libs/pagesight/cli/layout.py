"""`pagesight layout`."""

from pathlib import Path
from typing import Annotated

import typer

from pagesight.cli.connection import UrlOption, connect
from pagesight.cli.main import printable
from pagesight.design import open_design

Ids = list[str] | None


def layout(
    design: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A design as JSON.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", file_okay=False, help="A folder. By default, NAME-layouts, here.")
    ] = None,
    mode: Annotated[str, typer.Option(help="generate arranges afresh; tidy snaps a draft.")] = "generate",
    count: Annotated[int, typer.Option(help="How many suggestions at most.")] = 4,
    seed: int = 0,
    width: Annotated[float | None, typer.Option(help="Another canvas width; the page then grows to fit.")] = None,
    scope: Annotated[Ids, typer.Option(help="Rearrange only this element and its contents. Repeatable.")] = None,
    max_change: Annotated[float | None, typer.Option(help="How far edges may move, as a share of the width.")] = None,
    focus: Annotated[Ids, typer.Option(help="Steer attention to this element. Repeatable.")] = None,
    style: Annotated[str | None, typer.Option(help="The id of a stored style.")] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="A finished design to imitate. Repeatable.")
    ] = None,
    method: Annotated[str, typer.Option(help="default or paper.")] = "default",
    url: UrlOption = None,
) -> None:
    """Suggest layouts, and write each as a design with a preview."""
    request = open_design(design)
    canvas = request.canvas.model_dump() | ({} if width is None else {"width": width, "height": None})
    references = [open_design(path) for path in reference] if reference else None
    folder = out or Path(f"{design.stem}-layouts")
    with connect(url) as client:
        reply = client.layouts(
            design={"canvas": canvas, "elements": request.elements},
            mode=mode,
            count=count,
            seed=seed,
            scope=scope or None,
            max_change=max_change,
            style=style,
            references=references,
            method=method,
            **({"goals": {"focus": focus}} if focus else {}),
        )
        folder.mkdir(parents=True, exist_ok=True)
        for suggestion in reply.layouts:
            target = _unused(folder)
            preview = client.export(design=suggestion.design, format="png")
            target.write_text(suggestion.design.model_dump_json(indent=2, exclude_none=True) + "\n", encoding="utf-8")
            target.with_suffix(".png").write_bytes(preview)
            typer.echo(printable(f"Wrote {target} and {target.with_suffix('.png').name}"))


def _unused(folder: Path) -> Path:
    """The next free name. Earlier suggestions may have been edited since, so they are never replaced."""
    taken = {path.stem for path in folder.iterdir()}
    return folder / f"{next(name for n in range(1, len(taken) + 2) if (name := f'layout-{n}') not in taken)}.json"
