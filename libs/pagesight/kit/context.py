"""What a request carries from service to service: its id, its trace and its deadline."""

import re
import secrets
import time
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

REQUEST_ID = "x-request-id"
TIMEOUT = "x-timeout-ms"

# Only values of these shapes reach logs and reply headers; anything else is replaced.
_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_TRACEPARENT = re.compile(r"00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}")
_TRACESTATE = re.compile(r"[ -~]{1,512}")
_MILLISECONDS = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class RequestContext:
    id: str
    traceparent: str
    """W3C Trace Context. A service that records no spans passes it on as it came."""
    tracestate: str | None
    deadline: float
    """On the `time.monotonic` clock."""

    @classmethod
    def read(cls, headers: Mapping[str, str], most_seconds: float) -> Self:
        def shaped(name: str, shape: re.Pattern[str]) -> str | None:
            return headers[name] if shape.fullmatch(headers.get(name, "")) else None

        asked, trace = shaped(TIMEOUT, _MILLISECONDS), shaped("traceparent", _TRACEPARENT)
        return cls(
            id=shaped(REQUEST_ID, _ID) or secrets.token_hex(8),
            traceparent=trace or f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-00",
            tracestate=trace and shaped("tracestate", _TRACESTATE),
            deadline=time.monotonic() + (min(int(asked) / 1000, most_seconds) if asked else most_seconds),
        )

    @property
    def trace_id(self) -> str:
        return self.traceparent.split("-")[1]

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def headers(self) -> dict[str, str]:
        """The headers that hand this context to another service."""
        headers = {REQUEST_ID: self.id, "traceparent": self.traceparent, TIMEOUT: str(int(self.seconds_left * 1000))}
        return headers | ({"tracestate": self.tracestate} if self.tracestate else {})


current: ContextVar[RequestContext] = ContextVar("request")
