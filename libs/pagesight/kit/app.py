"""Builds a service's FastAPI app, and finds the five services' builders."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import entry_points
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi_offline import FastAPIOffline
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from pagesight.kit import health
from pagesight.kit.admission import Admission
from pagesight.kit.context import REQUEST_ID
from pagesight.kit.keys import ServiceKeyGuard
from pagesight.kit.observer import Observer
from pagesight.kit.openapi import ERRORS, complete_document, operation_id
from pagesight.kit.problems import answer_with_problems
from pagesight.kit.service import Service
from pagesight.settings import Settings

# Uploads are bounded and already in memory. Never spooling them keeps them off the disk.
MultiPartParser.spool_max_size = 0


def build_app(
    name: str,
    description: str,
    settings: Settings,
    routers: Sequence[APIRouter],
    load: Callable[[Service], Any],
    guard: Callable[..., ASGIApp] = ServiceKeyGuard,
) -> FastAPI:
    """`load` runs once, before the service is ready. `guard` decides who may call, before any body is read."""
    service = Service(name, settings, load)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await asyncio.to_thread(service.start)
        try:
            yield
        finally:
            service.stop()

    outermost_first: list[Callable[..., ASGIApp]] = [Observer, guard, Admission]
    layers = [Middleware(layer, service=service) for layer in outermost_first]
    if settings.origins and name == "gateway":
        layers.insert(0, _cross_origin(settings.origins))
    app: FastAPI = FastAPIOffline(
        title=f"PageSight {name}",
        description=description,
        version=health.release(),
        lifespan=lifespan,
        middleware=layers,
        responses=ERRORS,
        generate_unique_id_function=operation_id,
        form_limits={"max_part_size": settings.limits.body_bytes},
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.service = service
    answer_with_problems(app)
    complete_document(app)
    for router in (*routers, health.router):
        app.include_router(router)
    return app


def _cross_origin(origins: Sequence[str]) -> Middleware:
    return Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
        expose_headers=[REQUEST_ID, "retry-after", "content-disposition", "x-pagesight-models"],
    )


def create_app(name: str, settings: Settings) -> FastAPI:
    """The named service's app. Services register under an entry point, so this library never imports one."""
    app: FastAPI = entry_points(group="pagesight.services")[name].load()(settings)
    return app
