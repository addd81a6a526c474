"""httpx transports that call an app inside this process, so one code path serves with and without a network."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal
from fastapi import FastAPI

from pagesight.kit.app import create_app
from pagesight.settings import Settings

LOCAL_URL = "http://localhost"


class InProcess(httpx.AsyncBaseTransport):
    """Imports and starts its service on first use, and stops it when closed. Replies are buffered."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._settings = settings
        self._app: FastAPI | None = None
        self._entered: asyncio.Task[httpx.ASGITransport] | None = None
        self._lifespan = AsyncExitStack()

    def load(self) -> FastAPI:
        """Import the service and load its models now. This blocks."""
        self._app = self._app or create_app(self.name, self._settings)
        self._app.state.service.start()
        return self._app

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        self._entered = self._entered or asyncio.create_task(self._enter())
        transport = await asyncio.shield(self._entered)
        return await transport.handle_async_request(request)

    async def aclose(self) -> None:
        await self._lifespan.aclose()

    async def _enter(self) -> httpx.ASGITransport:
        app = await asyncio.to_thread(self.load)
        await self._lifespan.enter_async_context(app.router.lifespan_context(app))
        return httpx.ASGITransport(app)


class _Blocking(httpx.BaseTransport):
    def __init__(self, transport: InProcess, portal: BlockingPortal) -> None:
        self._transport = transport
        self._portal = portal

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        request.read()
        return self._portal.call(self._send, request)

    async def _send(self, request: httpx.Request) -> httpx.Response:
        response = await self._transport.handle_async_request(request)
        body = httpx.ByteStream(await response.aread())
        return httpx.Response(response.status_code, headers=response.headers, stream=body)


@contextmanager
def running(name: str, settings: Settings) -> Iterator[httpx.Client]:
    """A blocking HTTP client on the named service, which runs on a thread of this process meanwhile."""
    transport = InProcess(name, settings)
    with start_blocking_portal() as portal:
        try:
            with httpx.Client(transport=_Blocking(transport, portal), base_url=LOCAL_URL, trust_env=False) as client:
                yield client
        finally:
            portal.call(transport.aclose)
