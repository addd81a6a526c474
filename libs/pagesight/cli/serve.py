"""`pagesight serve`."""

import logging
import os
import sys
from enum import StrEnum
from typing import Annotated

import typer


class ServiceName(StrEnum):
    gateway = "gateway"
    tree = "tree"
    layout = "layout"
    saliency = "saliency"
    gaze = "gaze"


def serve(
    service: Annotated[
        ServiceName, typer.Argument(envvar="PAGESIGHT_SERVICE", help="The service to run.")
    ] = ServiceName.gateway,
    port: Annotated[int | None, typer.Option(help="8000 by default; 0 picks a free one.")] = None,
    host: Annotated[str | None, typer.Option(help="127.0.0.1 by default. Any other needs a key.")] = None,
) -> None:
    """Serve the API and the studio.

    The gateway runs the other four services in its own process, unless PAGESIGHT_BACKENDS says where they are.
    """
    # NumPy's BLAS would start a thread for each core of the host. Requests run side by side already.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from pagesight.kit import server
    from pagesight.settings import read_settings

    def announce(url: str) -> None:
        if sys.stderr.isatty():
            typer.echo(f"PageSight is ready at {url} (API docs: {url}/docs). Press Ctrl+C to stop.", err=True)
        else:
            logging.getLogger(__name__).info("ready", extra={"fields": {"service": service.value, "url": url}})

    server.serve(service.value, read_settings(host=host, port=port), announce)
