"""Bounds on API requests: how many are held, how large they are, and how long they live."""

import asyncio
import itertools
import re

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pagesight.api.problems import DeadlineExceeded, UploadStalled
from pagesight.errors import TooLarge, Unavailable
from pagesight.kit import metrics
from pagesight.kit.context import current
from pagesight.kit.service import Service, is_api

FULL_BODIES_HELD = 4  # Bodies wait in memory, so their total is bounded too, at this many of the largest.
# The gateway passes on a caller's body with its assets, styles and trees written in.
BACKEND_BODY_FACTOR = 2
STALL_SECONDS = 20  # An upload that sends nothing for this long gives up its place.
# Everything up to and including the next comma that is not inside a string.
_TO_NEXT_VALUE = re.compile(rb'(?:[^",]++|"(?:[^"\\]++|\\.)*+"?)*+(?:,|\Z)', re.DOTALL)


def more_values_than(body: bytes, most: int) -> bool:
    """Counts a JSON text's values by their commas, without building them, and stops at `most`."""
    return body.count(b",") > most and any(itertools.islice(_TO_NEXT_VALUE.finditer(body), most + 1, None))


class Admission:
    """Refuses before reading when full, and cancels the handler when its deadline passes or its caller leaves."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.service = service
        self.factor = 1 if service.name == "gateway" else BACKEND_BODY_FACTOR
        self.body_limit = service.settings.limits.body_bytes * self.factor
        self.requests = 0
        self.bytes = 0
        self.gauge = metrics.IN_FLIGHT.labels(service.name)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_api(scope):
            return await self.app(scope, receive, send)
        self._check_size(int(Headers(scope=scope).get("content-length", 0)))
        if self.requests >= self.service.settings.max_requests:
            raise self._overloaded()
        self.requests += 1
        self.gauge.inc()
        size = 0
        try:
            async with asyncio.timeout(current.get().seconds_left) as deadline:
                chunks = []
                async with asyncio.timeout(STALL_SECONDS) as stall:
                    async for chunk in Request(scope, receive).stream():
                        stall.reschedule(asyncio.get_running_loop().time() + STALL_SECONDS)
                        chunks.append(chunk)
                        size += len(chunk)
                        self.bytes += len(chunk)
                        self._check_size(size)
                        if self.bytes > FULL_BODIES_HELD * self.body_limit:
                            raise self._overloaded()
                chunks = [b"".join(chunks)]
                self._check_values(scope, chunks[0])
                await self._handle(scope, chunks[0], receive, send, deadline)
        except TimeoutError:
            if stall.expired():
                raise UploadStalled("The request's body stopped arriving.", fix="Send it again.") from None
            if not deadline.expired():
                raise
            raise DeadlineExceeded(
                f"The {self.service.name} service ran out of time for this request.",
                fix="Ask for less, or allow more time in X-Timeout-Ms and the `deadline_seconds` setting.",
            ) from None
        finally:
            self.requests -= 1
            self.bytes -= size
            self.gauge.dec()

    async def _handle(self, scope: Scope, body: bytes, receive: Receive, send: Send, deadline: asyncio.Timeout) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]
        answered = False

        async def watch() -> Message:
            message = await receive()  # After the body, the only message left is the disconnect.
            if not answered and not deadline.expired():
                deadline.reschedule(0)
            return message

        async def replay() -> Message:
            return unread.pop() if unread else await asyncio.shield(watcher)

        async def noting(message: Message) -> None:
            nonlocal answered
            answered = message["type"] == "http.response.body" and not message.get("more_body")
            await send(message)

        watcher = asyncio.create_task(watch())
        try:
            await self.app(scope, replay, noting)
        except asyncio.CancelledError:
            if watcher.done() and deadline.expired():
                raise ClientDisconnect from None
            raise
        finally:
            watcher.cancel()

    def _check_size(self, size: int) -> None:
        if size > self.body_limit:
            raise TooLarge(
                f"The request body is larger than the limit of {self.body_limit:,} bytes.",
                fix="Send a smaller file, or store images once at /v1/assets and name them by id.",
            )

    def _check_values(self, scope: Scope, body: bytes) -> None:
        most = self.service.settings.limits.json_values * self.factor
        if "json" in Headers(scope=scope).get("content-type", "").lower() and more_values_than(body, most):
            raise TooLarge(
                f"The request holds more than {most:,} JSON values.", fix="Send only the part that you need."
            )

    def _overloaded(self) -> Unavailable:
        return Unavailable(
            f"The {self.service.name} service is full.", code="overloaded", fix="Try again after Retry-After seconds."
        )
