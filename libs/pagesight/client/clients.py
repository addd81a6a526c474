"""The two clients. They differ only in how they wait; `Calls` gives both their methods."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing
from typing import Any, Self

import httpx

from pagesight.client.calls import Calls
from pagesight.client.exchange import Attempts, Events, Exchange, T, unreachable
from pagesight.errors import InvalidInput

LOCAL_URL = "http://127.0.0.1:8000"
TIMEOUT = httpx.Timeout(310, connect=5)  # Just past the server's default deadline, so that its error arrives.
RETRIES = 2


def _options(url: str | None, key: str | None, timeout: httpx.Timeout | float) -> dict[str, Any]:
    url = url or os.environ.get("PAGESIGHT_URL") or LOCAL_URL
    if not url.startswith(("http://", "https://")):
        raise InvalidInput(f"{url!r} is not a URL.", field="url", fix="Start it with http:// or https://.")
    url = url.rstrip("/").removesuffix("/v1")
    key = (key or os.environ.get("PAGESIGHT_API_KEY", "")).strip()
    return {"base_url": url, "headers": {"authorization": f"Bearer {key}"} if key else None, "timeout": timeout}


class Client(Calls):
    """`url` and `key` default to PAGESIGHT_URL and PAGESIGHT_API_KEY. Failures raise a `PageSightError`.

    A busy or unreachable server is tried `retries` more times. `http` replaces the httpx client.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: httpx.Timeout | float = TIMEOUT,
        retries: int = RETRIES,
        http: httpx.Client | None = None,
    ) -> None:
        self.http = http or httpx.Client(**_options(url, key, timeout))
        self.retries = retries

    def send(self, exchange: Exchange[T]) -> T:
        return exchange.read(self._open(exchange, stream=False).content)

    def stream(self, exchange: Exchange[T]) -> Iterator[T]:
        events = Events()
        with closing(self._open(exchange, stream=True)) as response:
            try:
                for chunk in response.iter_bytes():
                    yield from map(exchange.read, events.feed(chunk))
            except httpx.TransportError as error:
                raise unreachable(self.http.base_url, error) from error

    def _open(self, exchange: Exchange[T], *, stream: bool) -> httpx.Response:
        attempts = Attempts(self.http, exchange, self.retries)
        while True:
            try:
                response = self.http.send(attempts.request, stream=stream)
                if response.is_success:
                    return response
                response.read()
                time.sleep(attempts.pause(response))
            except httpx.TransportError as error:
                time.sleep(attempts.pause(error))

    def close(self) -> None:
        self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(Calls):
    """`Client` for asyncio, with the same arguments and methods."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: httpx.Timeout | float = TIMEOUT,
        retries: int = RETRIES,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self.http = http or httpx.AsyncClient(**_options(url, key, timeout))
        self.retries = retries

    async def send(self, exchange: Exchange[T]) -> T:
        return exchange.read((await self._open(exchange, stream=False)).content)

    async def stream(self, exchange: Exchange[T]) -> AsyncIterator[T]:
        events = Events()
        async with aclosing(await self._open(exchange, stream=True)) as response:
            try:
                async for chunk in response.aiter_bytes():
                    for data in events.feed(chunk):
                        yield exchange.read(data)
            except httpx.TransportError as error:
                raise unreachable(self.http.base_url, error) from error

    async def _open(self, exchange: Exchange[T], *, stream: bool) -> httpx.Response:
        attempts = Attempts(self.http, exchange, self.retries)
        while True:
            try:
                response = await self.http.send(attempts.request, stream=stream)
                if response.is_success:
                    return response
                await response.aread()
                await asyncio.sleep(attempts.pause(response))
            except httpx.TransportError as error:
                await asyncio.sleep(attempts.pause(error))

    async def aclose(self) -> None:
        await self.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
