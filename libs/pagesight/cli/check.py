"""`pagesight check`: one real call to each part of a deployment. `helm test` runs it."""

import os
import time
from collections.abc import Callable

import typer

from pagesight.api.example import PAGE
from pagesight.cli.connection import UrlOption, connect
from pagesight.cli.main import printable
from pagesight.errors import PageSightError


def check(url: UrlOption = None) -> None:
    """Call every service and the store once, and say which of them work."""
    from pagesight.design import Design
    from pagesight.settings import read_settings

    design = Design.model_validate(PAGE)
    # Beside a gateway's own settings, its first key will do.
    first = next((key.get_secret_value() for _, key in read_settings().api_keys), None)
    with connect(url, os.environ.get("PAGESIGHT_API_KEY") or first) as client:
        parts: dict[str, Callable[[], object]] = {
            "gateway": lambda: client.export(design=design, format="png"),
            "tree": lambda: client.tree(design=design),
            "layout": lambda: client.layouts(design=design, count=1),
            "saliency": lambda: client.saliency(design),
            "gaze": lambda: client.gaze(design, viewers=2),
            "store": lambda: client.delete_asset(client.upload_asset(client.export(design=design, format="png")).id),
        }
        working = [_report(name, call) for name, call in parts.items()]
    raise typer.Exit(0 if all(working) else 1)


def _report(name: str, call: Callable[[], object]) -> bool:
    began = time.perf_counter()
    try:
        call()
    except PageSightError as error:
        typer.echo(printable(f"{name:<10} FAILED  {error.detail}"))
        return False
    typer.echo(f"{name:<10} ok      {(time.perf_counter() - began) * 1000:.0f} ms")
    return True
