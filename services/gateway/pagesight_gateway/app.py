"""The gateway: the one service that callers reach, and the only one that knows tenants."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI
from pagesight.kit.app import build_app
from pagesight.kit.service import Service
from pagesight.settings import BACKENDS, Settings
from starlette.types import ASGIApp

from pagesight_gateway.backends import Backend
from pagesight_gateway.routes import ROUTERS
from pagesight_gateway.shedding import Shedding
from pagesight_gateway.tenants import TenantGuard

DESCRIPTION = "Layout trees, optimised layouts, saliency maps and gaze paths for web builders."


def load(service: Service) -> dict[str, Backend]:
    return {name: Backend(name, service.settings) for name in BACKENDS}


def guard(app: ASGIApp, service: Service) -> ASGIApp:
    return TenantGuard(Shedding(app), service)


@asynccontextmanager
async def closing_backends(app: FastAPI) -> AsyncIterator[None]:
    try:
        yield
    finally:
        for backend in app.state.service.engine.values():
            await backend.close()


def create_app(settings: Settings) -> FastAPI:
    routers = [*ROUTERS, APIRouter(lifespan=closing_backends)]
    return build_app("gateway", DESCRIPTION, settings, routers, load, guard)
