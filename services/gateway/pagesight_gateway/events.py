"""Replies as server-sent events. The work runs inside the stream, so it stops when the caller leaves."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from fastapi.responses import StreamingResponse
from pagesight.api.layouts import LayoutReply
from pagesight.errors import PageSightError
from pagesight.kit.problems import problem_response

MEDIA_TYPE = "text/event-stream"
HEADERS = {"cache-control": "no-store", "x-accel-buffering": "no"}  # the second keeps nginx from holding events back


async def stream(replies: AsyncGenerator[LayoutReply, None]) -> StreamingResponse:
    """The first reply is awaited here, so that a bad request still gets an ordinary error with its status."""
    return StreamingResponse(_events(await anext(replies), replies), headers=HEADERS, media_type=MEDIA_TYPE)


async def _events(first: LayoutReply, rest: AsyncGenerator[LayoutReply, None]) -> AsyncIterator[bytes]:
    async with aclosing(rest):
        yield _reply_event(first)
        try:
            async for reply in rest:
                yield _reply_event(reply)
        except PageSightError as error:
            yield _event("error", bytes(problem_response(error).body))


def _reply_event(reply: LayoutReply) -> bytes:
    name = "progress" if reply.goals and not reply.goals.done else "result"
    return _event(name, reply.model_dump_json(exclude_none=True).encode())


def _event(name: str, data: bytes) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), data)
