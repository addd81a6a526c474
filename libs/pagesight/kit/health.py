"""The probes and the metrics page. They run on the event loop, so busy workers never delay them."""

from functools import cache
from importlib.metadata import version

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from pagesight.api.operations import Health
from pagesight.errors import Unavailable
from pagesight.kit.service import ServiceDep

router = APIRouter(tags=["operations"])


@cache
def release() -> str:
    return version("pagesight")


@router.get("/healthz")
async def liveness(service: ServiceDep) -> Health:
    """Answers as long as the process does."""
    return Health(service=service.name, version=release(), models=service.models)


@router.get("/readyz")
async def readiness(service: ServiceDep) -> Health:
    """Answers 200 once the models are warm, and 503 from the moment the service is told to stop."""
    if service.draining:
        raise Unavailable(f"The {service.name} service is shutting down.", code="draining")
    return await liveness(service)


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
