"""How a command reaches the API: inside its own process, or at `--url`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pagesight.client import Client

UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url",
        envvar="PAGESIGHT_URL",
        help="A running gateway, called with the key in PAGESIGHT_API_KEY. By default the work is done here.",
    ),
]


@contextmanager
def connect(url: str | None, key: str | None = None) -> Iterator["Client"]:
    """A client. Without a URL, only the services that it calls are loaded."""
    from pagesight.client import Client

    if url:
        with Client(url, key) as client:
            yield client
        return
    from pagesight.kit.inprocess import running
    from pagesight.settings import read_settings

    with running("gateway", read_settings(preload=False, api_keys=[])) as http:
        yield Client(http=http)
