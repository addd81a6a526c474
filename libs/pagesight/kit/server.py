"""Runs one app under uvicorn: safe binding, a clear failure to start, and a shutdown that drains."""

import logging
import os
import signal
import socket
import time
from collections.abc import Callable
from types import FrameType

import uvicorn

from pagesight.errors import InvalidInput
from pagesight.kit.app import create_app
from pagesight.kit.keys import is_loopback
from pagesight.kit.logs import log_as_json
from pagesight.kit.service import Service
from pagesight.settings import Settings

# Longer than clients and load balancers keep an idle connection, so it is always they who close it.
KEEP_ALIVE_SECONDS = 75

log = logging.getLogger(__name__)


class DrainingServer(uvicorn.Server):
    """On SIGTERM it fails readiness, serves on while routing catches up, then finishes what it holds."""

    def __init__(self, config: uvicorn.Config, service: Service, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self.service = service
        self.ready = ready
        self.stop_at = float("inf")

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGTERM and not self.service.draining:
            self.service.draining = True
            self.stop_at = time.monotonic() + self.service.settings.drain_seconds
        else:
            super().handle_exit(sig, frame)

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or time.monotonic() >= self.stop_at


def serve(name: str, settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until told to stop. `announce` gets the URL once requests are taken."""
    _check_exposure(name, settings)
    log_as_json(settings.log_level)
    with _bind(settings) as listener:
        app = create_app(name, settings)
        service: Service = app.state.service
        service.start()  # Here, so that a failure is a plain error and not a traceback from the lifespan.
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="on",
            ws="none",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
        )
        DrainingServer(config, service, lambda: announce(url)).run([listener])
    log.info("stopped", extra={"fields": {"service": name}})


def _check_exposure(name: str, settings: Settings) -> None:
    setting = "api_keys" if name == "gateway" else "service_key"
    if not is_loopback(settings.host) and not getattr(settings, setting):
        raise InvalidInput(
            f"Listening on {settings.host} would let anyone on the network in.",
            code="key_required",
            fix=f"Set PAGESIGHT_{setting.upper()}; `openssl rand -hex 24` makes a key.",
        )


def _bind(settings: Settings) -> socket.socket:
    """Claim the port before the models load. Connections are refused until uvicorn listens on it."""
    listener = socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        raise InvalidInput(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}.",
            fix="Choose another with --port or --host.",
        ) from error
    return listener
