"""Who is calling: API keys, the browser tokens signed with them, and each tenant's rate limit."""

import hmac
import re
import time
from dataclasses import dataclass, field

from pagesight.api.problems import Forbidden, RateLimited, Unauthorized
from pagesight.errors import NotFound
from pagesight.kit.keys import bearer, check_local, same
from pagesight.kit.service import Service, is_api
from pagesight.settings import DEFAULT_TENANT
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

BURST_SECONDS = 2  # An idle tenant may spend this many seconds of its rate at once.
_TOKEN = re.compile(r"pst1\.([0-9]{1,12})\.[0-9a-f]{64}")


@dataclass(frozen=True)
class Caller:
    tenant: str
    key: str | None = field(default=None, repr=False)
    """The key that was shown; None for a token, and on a server without keys."""
    has_token: bool = False

    def require_key(self) -> None:
        """Tokens go to a tenant's own users, who must not delete or browse each other's things."""
        if self.has_token:
            raise Forbidden("A browser token cannot make this call.", fix="Make it from your server, with an API key.")


def sign(key: str, expires: int) -> str:
    """A token that works until `expires` (Unix time), on any replica, for as long as `key` is listed."""
    claim = f"pst1.{expires}"
    return f"{claim}.{hmac.digest(key.encode(), claim.encode(), 'sha256').hex()}"


def identify(credential: str, keys: list[tuple[str, str]]) -> Caller:
    token = _TOKEN.fullmatch(credential)
    for tenant, key in keys:
        if same(key, credential):
            return Caller(tenant, key)
        if token and same(sign(key, int(token[1])), credential):
            if int(token[1]) <= time.time():
                raise Unauthorized("The token has expired.", code="token_expired", fix="Get a new one at /v1/tokens.")
            return Caller(tenant, has_token=True)
    raise Unauthorized(
        "The API key or token is not valid." if credential else "This server needs an API key.",
        fix="Send `Authorization: Bearer KEY`, with a key or a token from /v1/tokens.",
    )


class RateLimit:
    """A token bucket for each tenant, in this process's memory."""

    def __init__(self, per_second: float) -> None:
        self.per_second = per_second
        self.burst = max(1.0, per_second * BURST_SECONDS)
        self.buckets: dict[str, tuple[float, float]] = {}

    def spend(self, tenant: str, now: float) -> None:
        if not self.per_second:
            return
        level, then = self.buckets.get(tenant, (self.burst, now))
        level = min(self.burst, level + (now - then) * self.per_second)
        if level < 1:
            raise RateLimited(
                f"You are past the limit of {self.per_second:g} requests a second.",
                fix="Try again after Retry-After seconds.",
            )
        self.buckets[tenant] = (level - 1, now)


class TenantGuard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.origins = list(service.settings.origins)
        self.keys = [(tenant, key.get_secret_value()) for tenant, key in service.settings.api_keys]
        self.rate = RateLimit(service.settings.rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_api(scope):
            caller = scope["caller"] = self._admit(Headers(scope=scope))
            scope["tenant"] = caller.tenant
            if scope["method"] == "DELETE":
                caller.require_key()
        elif scope.get("path") == "/metrics" and {"x-forwarded-for", "forwarded"} & set(Headers(scope=scope)):
            raise NotFound("Metrics are not served through a proxy.", fix="Scrape each replica directly.")
        await self.app(scope, receive, send)

    def _admit(self, headers: Headers) -> Caller:
        if not self.keys:
            check_local(headers, self.origins)
            return Caller(DEFAULT_TENANT)
        caller = identify(bearer(headers), self.keys)
        self.rate.spend(caller.tenant, time.monotonic())
        return caller
