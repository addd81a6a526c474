"""The gaze service: the paths that visitors' eyes take."""

from typing import Annotated

import numpy as np
import orjson
from fastapi import APIRouter, FastAPI, Query, Request, Response
from pagesight.api.attention import GazeReply, ViewingOptions
from pagesight.attention.gaze import THUMBNAIL, GazeModel
from pagesight.attention.page_gaze import simulate
from pagesight.attention.saliency import GRID
from pagesight.attention.survey import MEDIA_TYPE, Survey
from pagesight.kit.app import build_app
from pagesight.kit.service import Engine, Service, ServiceDep
from pagesight.settings import Settings
from PIL import Image

router = APIRouter(tags=["gaze"])
SURVEY_BODY = {"required": True, "content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


@router.post("/v1/gaze", response_model=GazeReply, openapi_extra={"requestBody": SURVEY_BODY})
async def gaze(
    request: Request,
    options: Annotated[ViewingOptions, Query()],
    service: ServiceDep,
    model: Annotated[GazeModel, Engine],
) -> Response:
    """Simulated viewers of each screen. The body is a reply of the saliency service's /v1/surveys."""
    options.check(service.settings.limits)

    def sample(data: bytes) -> bytes:
        return orjson.dumps(simulate(Survey.unpack(data), options, model))

    return Response(await service.run("gaze", sample, await request.body()), media_type="application/json")


def load(service: Service) -> GazeModel:
    model = GazeModel(service.model("gaze"), service.runtime)
    model.sample(np.full(GRID, 1 / np.prod(GRID)), Image.new("RGB", THUMBNAIL), 1, 1, np.random.default_rng(0))
    return model


def create_app(settings: Settings) -> FastAPI:
    return build_app("gaze", __doc__, settings, [router], load)
