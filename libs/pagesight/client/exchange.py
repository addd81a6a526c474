"""One API call as data, with no I/O, so that the blocking and the async client share its definition."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import httpx
from pydantic import BaseModel

from pagesight.api.problems import MEDIA_TYPE, ProblemDocument
from pagesight.errors import PageSightError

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


def as_json(body: BaseModel) -> dict[str, Any]:
    return {"content": body.model_dump_json(exclude_none=True), "headers": {"content-type": "application/json"}}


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
