"""Refuses at the door the calls that a full service would refuse anyway.

Reading an upload and passing it on only to hear "full" costs the gateway most of what a real call does, so in a
flood the refusals themselves would queue. When a call is refused, the gateway notes how many of its kind were under
way, and holds that kind to that number. The ceiling then rises until it is met again.
"""

import time
from collections import Counter

from pagesight.errors import Unavailable
from pagesight.kit.service import is_api
from starlette.types import ASGIApp, Receive, Scope, Send

RISE_PER_SECOND = 20  # Fills a new replica within a second, at the price of about this many wasted calls a second.


class Shedding:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.under_way: Counter[str] = Counter()
        self.ceilings: dict[str, tuple[int, float, str]] = {}
        """By kind of call: how many were under way at the last refusal, when that was, and what it said."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_api(scope) or scope["method"] != "POST":
            return await self.app(scope, receive, send)
        kind = scope["path"]
        if kind in self.ceilings:
            ceiling, since, detail = self.ceilings[kind]
            if self.under_way[kind] >= ceiling + int(RISE_PER_SECOND * (time.monotonic() - since)):
                raise Unavailable(detail, code="overloaded", fix="Try again after Retry-After seconds.")
        self.under_way[kind] += 1
        try:
            await self.app(scope, receive, send)
        except Unavailable as error:
            if error.code == "overloaded" and "route" in scope:  # It reached a route, so a service refused it.
                self.ceilings[kind] = (max(1, self.under_way[kind] - 1), time.monotonic(), error.detail)
            raise
        finally:
            self.under_way -= Counter([kind])  # This drops zeros, so made-up paths leave nothing behind.
