"""One API call as data, with no I/O, so that the blocking and the async client share its definition."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, ParamSpec, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from pagesight.api.problems import MEDIA_TYPE, ProblemDocument
from pagesight.errors import PageSightError, Unavailable, from_validation

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 30

P = ParamSpec("P")
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Exchange(Generic[T]):
    method: str
    path: str
    read: Callable[[bytes], T]
    """Turns the reply's body, or one event's data, into the result."""
    options: dict[str, Any] = field(default_factory=dict)
    """httpx's `content`, `files`, `data`, `params` and `headers`."""


def parsed(model: type[M]) -> Callable[[bytes], M]:
    """Fields that a newer server adds are ignored."""
    return lambda body: model.model_validate_json(body, extra="ignore")


def error_of(response: httpx.Response) -> PageSightError:
    """The error that the server raised, or a plain one if something else answered."""
    if response.headers.get("content-type") == MEDIA_TYPE:
        return ProblemDocument(**response.json()).error()
    return ProblemDocument(
        title=response.reason_phrase,
        status=response.status_code,
        code="unexpected_reply",
        detail=f"The server answered {response.status_code} {response.reason_phrase}, and not as PageSight does.",
        fix="Check the URL, and any proxy in between.",
    ).error()


def checked(model: Callable[P, M], *args: P.args, **kwargs: P.kwargs) -> M:
    """Build a request model. A mistake raises here what the server would have answered."""
    try:
        return model(*args, **kwargs)
    except ValidationError as error:
        raise from_validation(error.errors()) from None


def _pause(outcome: httpx.Response | httpx.TransportError, attempt: int) -> float | None:
    """Seconds to wait, or None if trying again cannot help. Every call is safe to repeat."""
    if isinstance(outcome, httpx.Response):
        if outcome.status_code not in (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE):
            return None
        asked = outcome.headers.get("retry-after", "")
        # With jitter, so that callers who were refused together don't return together.
        return min(int(asked) if asked.isdecimal() else 1, LONGEST_PAUSE_SECONDS) * random.uniform(1, 1.5)
    broken = httpx.NetworkError | httpx.RemoteProtocolError | httpx.ConnectTimeout
    return FIRST_PAUSE_SECONDS * 2**attempt if isinstance(outcome, broken) else None


def unreachable(url: httpx.URL, error: httpx.TransportError) -> Unavailable:
    return Unavailable(
        f"PageSight at {url.scheme}://{url.netloc.decode()} did not answer: {str(error) or type(error).__name__}",
        code="unreachable",
        fix="Check the URL, and that the server is running.",
    )


class Attempts:
    """One request, and when to send it again."""

    def __init__(self, http: httpx.Client | httpx.AsyncClient, exchange: Exchange[T], retries: int) -> None:
        self.request = http.build_request(exchange.method, exchange.path, **exchange.options)
        self._retries = retries
        self._failures = 0

    def pause(self, outcome: httpx.Response | httpx.TransportError) -> float:
        """Seconds to wait after this failure. Raises it instead if there is to be no further attempt."""
        seconds = _pause(outcome, self._failures)
        self._failures += 1
        if seconds is not None and self._failures <= self._retries:
            return seconds
        raise error_of(outcome) if isinstance(outcome, httpx.Response) else unreachable(self.request.url, outcome)


class Events:
    """Reads server-sent events, a chunk of bytes at a time."""

    def __init__(self) -> None:
        self._pending = b""

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The data of each event that `chunk` completes. An `error` event holds a problem, which is raised."""
        *blocks, self._pending = (self._pending + chunk).replace(b"\r\n", b"\n").split(b"\n\n")
        for block in blocks:
            fields = [line.partition(b":") for line in block.split(b"\n")]
            data = b"\n".join(value.removeprefix(b" ") for name, _, value in fields if name == b"data")
            if any(name == b"event" and value.strip() == b"error" for name, _, value in fields):
                raise ProblemDocument(**json.loads(data)).error()
            if data:
                yield data
