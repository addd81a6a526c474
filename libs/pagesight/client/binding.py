"""Turns a function that describes a call into a typed method of both clients."""

import functools
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from typing import TYPE_CHECKING, Any, Generic, overload

from pagesight.client.exchange import Exchange, P, T

if TYPE_CHECKING:
    from pagesight.client.clients import AsyncClient, Client


def _bind(describe: Callable[..., Exchange[Any]], client: Any, method: str) -> Callable[..., Any]:
    @functools.wraps(describe)
    def bound(*args: Any, **kwargs: Any) -> Any:
        return getattr(client, method)(describe(*args, **kwargs))

    return bound


class Once(Generic[P, T]):
    """A call with one reply: `T` from `Client`, and an awaitable `T` from `AsyncClient`."""

    def __init__(self, describe: Callable[P, Exchange[T]]) -> None:
        self.describe = describe

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: "AsyncClient", owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return _bind(self.describe, client, "send")


class Streamed(Generic[P, T]):
    """A call with a stream of replies: an iterator from `Client`, and an async one from `AsyncClient`."""

    def __init__(self, describe: Callable[P, Exchange[T]]) -> None:
        self.describe = describe

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: "AsyncClient", owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return _bind(self.describe, client, "stream")
