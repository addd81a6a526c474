"""Who may call: reading a credential, and the check that keeps all but the gateway out of the other services."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from pagesight.api.problems import Forbidden, Unauthorized
from pagesight.kit.service import Service, is_api


def bearer(headers: Headers) -> str:
    """The credential in `Authorization: Bearer`, or an empty string."""
    scheme, _, credential = headers.get("authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""


def same(secret: str, offered: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(secret.encode(), offered.encode())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def check_local(headers: Headers, origins: list[str]) -> None:
    """Keep other web sites out of a server that has no keys, though the user's browser can reach it.

    A foreign `Host` means DNS rebinding; a foreign `Origin` means a form or script on another site.
    """
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local:
        raise Forbidden(
            "A server without keys answers only to localhost.", fix="Call it as localhost, or set PAGESIGHT_API_KEYS."
        )
    if origin is not None and origin.partition("://")[2] != host and not {origin, "*"} & set(origins):
        raise Forbidden("This origin may not call the server.", fix="List it in PAGESIGHT_ORIGINS.")


class ServiceKeyGuard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.key = service.settings.service_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_api(scope):
            headers = Headers(scope=scope)
            if self.key is None:
                check_local(headers, origins=[])
            elif not same(self.key.get_secret_value(), bearer(headers)):
                raise Unauthorized("This service answers only the gateway.", fix="Send PAGESIGHT_SERVICE_KEY.")
        await self.app(scope, receive, send)
