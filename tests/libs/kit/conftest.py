"""A small service built with the kit, whose work waits until the test lets it go."""

import asyncio
import threading
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx
import pytest
from fastapi import APIRouter, Request
from pagesight.api.trees import TreeRequest
from pagesight.kit.app import build_app
from pagesight.kit.context import current
from pagesight.kit.service import ServiceDep, check_wanted
from pagesight.settings import Settings


@pytest.fixture
def toy():
    """`async with toy(**settings) as it:` gives `it.http`, `it.app`, `it.release`, and the lists of jobs."""

    @asynccontextmanager
    async def start(**settings):
        it = SimpleNamespace(release=threading.Event(), started=[], abandoned=[], until=_until)
        router = APIRouter()

        def work(name):
            it.started.append(name)
            try:
                while not it.release.wait(0.005):
                    check_wanted()
            except BaseException:
                it.abandoned.append(name)
                raise

        @router.post("/v1/work/{name}")
        async def wait(name: str, service: ServiceDep) -> None:
            await service.run("work", work, name)

        @router.post("/v1/echo")
        async def echo(request: TreeRequest, page: int = 0) -> TreeRequest:
            return request

        @router.post("/v1/size")
        async def size(request: Request) -> int:
            return len(await request.body())

        @router.get("/v1/onward")
        async def onward() -> dict[str, str]:
            return current.get().headers()

        @router.get("/v1/crash")
        async def crash() -> None:
            raise KeyError("a secret")

        it.app = build_app("gateway", "A toy.", Settings(**settings), [router], lambda service: object())
        async with httpx.AsyncClient(transport=httpx.ASGITransport(it.app), base_url="http://localhost") as it.http:
            try:
                yield it
            finally:
                it.release.set()

    return start


async def _until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)
