"""The outer layer of every service: request ids, error replies, metrics and the access log."""

import itertools
import logging
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pagesight.errors import PageSightError
from pagesight.kit import metrics
from pagesight.kit.context import REQUEST_ID, RequestContext, current
from pagesight.kit.problems import problem_response
from pagesight.kit.service import Service, is_api

CALLER_LEFT = 499  # nginx's status for it, which dashboards know.
# Kubernetes balances connections, not requests. Closing one now and then lets new replicas take their share.
REPLIES_PER_RECONNECT = 200

log = logging.getLogger(__name__)


class Observer:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.service = service
        self.replies = itertools.count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        context = RequestContext.read(Headers(scope=scope), self.service.settings.deadline_seconds)
        token = current.set(context)
        began = time.perf_counter()
        status = 0

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers[REQUEST_ID] = context.id
                headers["x-content-type-options"] = "nosniff"
                if self._should_close(scope, status):
                    headers["connection"] = "close"
            await send(message)

        try:
            await self.app(scope, receive, stamped)
        except ClientDisconnect:
            status = status or CALLER_LEFT
        except Exception as error:
            if status:  # The reply has begun, so all that is left is to break it off.
                raise
            await problem_response(_for_caller(error))(scope, receive, stamped)
        finally:
            self._record(scope, status or CALLER_LEFT, time.perf_counter() - began)
            current.reset(token)

    def _should_close(self, scope: Scope, status: int) -> bool:
        # A refusal may precede the end of the upload, and closing then would reset it away unread.
        if status >= 400:
            return False
        return self.service.draining or (is_api(scope) and next(self.replies) % REPLIES_PER_RECONNECT == 0)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        name = self.service.name
        route = getattr(scope.get("route"), "path", None) or ("/v1/*" if is_api(scope) else "other")
        metrics.REQUESTS.labels(name, route, status).inc()
        metrics.LATENCY.labels(name, route).observe(seconds)
        fields = {"service": name, "method": scope["method"], "route": route, "status": status}
        fields |= {"ms": round(seconds * 1000, 1)} | ({"tenant": scope["tenant"]} if "tenant" in scope else {})
        log.log(logging.INFO if is_api(scope) else logging.DEBUG, "request", extra={"fields": fields})


def _for_caller(error: Exception) -> PageSightError:
    if isinstance(error, PageSightError):
        return error
    log.error("unexpected error", exc_info=error)
    return PageSightError("The server failed.", fix="Report this with the request id, which is in the server's log.")
