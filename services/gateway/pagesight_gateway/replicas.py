"""Spreads calls over a service's replicas, one request at a time.

A Kubernetes Service balances connections, so kept-alive ones would stay with the first pods for ever. The gateway
is given a headless Service's name instead, looks up every pod behind it, and picks the least busy.
"""

import asyncio
import random
import socket
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import httpx
from pagesight.kit import metrics

LOOKUP_SECONDS = 1.0  # With the cluster's DNS cache, well inside the time that a stopping pod serves on.
PENALTY_SECONDS = 2.0  # How long a replica that failed is chosen last.
ATTEMPTS = 4
# A request that was lost in mid-flight may be what killed the replica, so it gets only one more.
MOST_LOST = 2
BACKOFF_SECONDS = 0.1  # Times the attempt's number, and only when no other replica is left to try.


class Replicas:
    def __init__(self, url: httpx.URL, fallback: str | None) -> None:
        self._url = url
        self._fallback = [fallback] if fallback else []
        self._addresses: list[str] = []
        self._looked_up = -LOOKUP_SECONDS
        self._lookup: asyncio.Task[None] | None = None
        self._failed: dict[str, float] = {}
        self._busy: Counter[str] = Counter()

    async def choose(self, tried: Collection[str]) -> str | None:
        """The best address, or None if the name has none. Only a caller with nothing left to try waits for DNS."""
        exhausted = all(address in tried for address in self._addresses)
        if exhausted or time.monotonic() - self._looked_up > LOOKUP_SECONDS:
            if self._lookup is None or self._lookup.done():
                self._lookup = asyncio.create_task(self._refresh())
            if exhausted:
                await asyncio.shield(self._lookup)
        now = time.monotonic()
        # Two dead addresses suggest that the whole list is out of date, so the fallback goes first.
        stale = sum(self._failed.get(address, 0) > now for address in tried) >= 2

        def rank(address: str) -> tuple[bool, bool, bool, int, float]:
            failing = self._failed.get(address, 0) > now
            return address in tried, failing, (address in self._fallback) != stale, self._busy[address], random.random()

        return min(self._addresses + self._fallback, key=rank, default=None)

    def untried(self, tried: Collection[str]) -> bool:
        return any(address not in tried for address in self._addresses)

    @contextmanager
    def using(self, address: str) -> Iterator[None]:
        self._busy[address] += 1
        try:
            yield
        except httpx.TransportError:
            self._failed[address] = time.monotonic() + PENALTY_SECONDS
            raise
        finally:
            self._busy[address] -= 1

    async def _refresh(self) -> None:
        try:
            self._addresses = await self.resolve()
        except socket.gaierror as error:
            if error.errno != socket.EAI_AGAIN:  # When it is DNS that is down, the last known replicas may still be up.
                self._addresses = []
        self._looked_up = time.monotonic()
        self._busy = +self._busy  # Drops the zeros.
        self._failed = {address: until for address, until in self._failed.items() if until > self._looked_up}

    async def resolve(self) -> list[str]:
        if self._url.scheme == "https":  # A certificate names the host, not its addresses.
            return [self._url.host]
        found = await asyncio.get_running_loop().getaddrinfo(self._url.host, None, type=socket.SOCK_STREAM)
        return sorted({str(address[0]) for *_, address in found})


class Spreading(httpx.AsyncBaseTransport):
    """Sends each request to the best replica, and to another if that one is gone or full.

    Retrying is safe because the services keep no state: every call to them is a pure function.
    """

    def __init__(self, name: str, url: httpx.URL, fallback: str | None, network: httpx.AsyncBaseTransport) -> None:
        self._name = name
        self.replicas = Replicas(url, fallback)
        self._network = network

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await request.aread()  # So that it can be sent twice.
        tried: list[str] = []
        lost = 0
        for attempt in range(1, ATTEMPTS + 1):
            try:
                response = await self._attempt(request, tried)
            except httpx.TransportError as error:
                metrics.BACKEND_CALLS.labels(self._name, "failed").inc()
                lost += not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                if attempt == ATTEMPTS or lost == MOST_LOST:
                    raise
                if not self.replicas.untried(tried):
                    await asyncio.sleep(BACKOFF_SECONDS * attempt)
            else:
                full = response.status_code == httpx.codes.SERVICE_UNAVAILABLE
                metrics.BACKEND_CALLS.labels(self._name, "full" if full else "answered").inc()
                if not full or not self.replicas.untried(tried):
                    break
        return response

    async def aclose(self) -> None:
        await self._network.aclose()

    async def _attempt(self, request: httpx.Request, tried: list[str]) -> httpx.Response:
        address = await self.replicas.choose(tried)
        if address is None:
            raise httpx.ConnectError("The name has no address.")
        tried.append(address)
        request.url = request.url.copy_with(host=address)
        with self.replicas.using(address):
            response = await self._network.handle_async_request(request)
            try:
                await response.aread()  # Here, so that a reply that breaks off is retried too.
            finally:
                await response.aclose()
        return response
