"""The gateway's clients of the other four services, over the network or inside its own process."""

from typing import Any, TypeVar

import httpx
from fastapi import Response
from pagesight.api.problems import MEDIA_TYPE, ProblemDocument
from pagesight.errors import PageSightError, Unavailable
from pagesight.kit.context import current
from pagesight.kit.inprocess import LOCAL_URL, InProcess
from pagesight.settings import BackendName, Settings
from pydantic import BaseModel

from pagesight_gateway.replicas import Spreading

ReplyT = TypeVar("ReplyT", bound=BaseModel)

CONNECT_SECONDS = 1.0  # A pod that is gone may not even refuse.
POOL = httpx.Limits(max_connections=None, max_keepalive_connections=None)  # Admission bounds them already.
RELAYED_HEADERS = ("content-type", "content-disposition", "content-security-policy")


class Backend:
    """One service. Its problem documents are raised again here, and its absence as `Unavailable`."""

    def __init__(self, name: BackendName, settings: Settings) -> None:
        self.name = name
        url = settings.backends.get(name)
        transport: httpx.AsyncBaseTransport
        if url:
            network = httpx.AsyncHTTPTransport(limits=POOL)
            transport = Spreading(name, httpx.URL(url), settings.fallback_hosts.get(name), network)
        else:
            transport = local = InProcess(name, settings)
            if settings.preload:
                local.load()
        key = settings.service_key
        self._client = httpx.AsyncClient(
            transport=transport,
            base_url=url or LOCAL_URL,
            headers={"authorization": f"Bearer {key.get_secret_value()}"} if key else None,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # The request's deadline bounds the rest.
            trust_env=False,
        )

    async def ask(self, path: str, body: BaseModel, reply: type[ReplyT]) -> ReplyT:
        """Post one model as JSON and read another, less any fields that a newer replica adds during an upgrade."""
        return reply.model_validate_json((await self.post(path, body=body)).content, extra="ignore")

    async def post(self, path: str, *, body: BaseModel | None = None, **options: Any) -> httpx.Response:
        """`body` goes as JSON; `options` are httpx's `content`, `files`, `data`, `params` and `headers`."""
        if body is not None:
            options |= {"content": body.model_dump_json(), "headers": {"content-type": "application/json"}}
        return await self.request("POST", path, **options)

    async def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = current.get().headers() | options.pop("headers", {})
        try:
            response = await self._client.request(method, path, headers=headers, **options)
        except httpx.TransportError as error:
            raise self._missing("is not answering") from error
        if response.is_success:
            return response
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise self._missing("does not accept the gateway's service key")
        if response.headers.get("content-type") != MEDIA_TYPE:
            raise self._missing(f"answered with status {response.status_code}")
        raise ProblemDocument(**response.json()).error()

    async def close(self) -> None:
        await self._client.aclose()

    def _missing(self, how: str) -> PageSightError:
        return Unavailable(
            f"The {self.name} service {how}.",
            code="service_unavailable",
            fix="Try again. Calls that don't need this service still work, and GET /v1/models shows each one's state.",
        )


def relay(response: httpx.Response) -> Response:
    """A service's reply as the gateway's own, without parsing it."""
    headers = {name: response.headers[name] for name in RELAYED_HEADERS if name in response.headers}
    return Response(response.content, response.status_code, headers)
