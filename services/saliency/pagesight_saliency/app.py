"""The saliency service: where visitors look on a page."""

from typing import Annotated

import orjson
from fastapi import APIRouter, FastAPI, Query, Response, UploadFile
from pagesight.api.attention import SaliencyReply, SurveyOptions
from pagesight.attention.page_saliency import survey_page
from pagesight.attention.saliency import SaliencyModel
from pagesight.attention.survey import MEDIA_TYPE
from pagesight.kit.app import build_app
from pagesight.kit.service import Engine, Service, ServiceDep
from pagesight.settings import Settings
from PIL import Image

router = APIRouter(tags=["saliency"])
Options = Annotated[SurveyOptions, Query()]
Model = Annotated[SaliencyModel, Engine]


@router.post("/v1/saliency", response_model=SaliencyReply)
async def saliency(image: UploadFile, options: Options, service: ServiceDep, model: Model) -> Response:
    """The map of a whole page."""

    def predict(data: bytes) -> bytes:
        survey = survey_page(data, options, model, service.settings.limits.image_pixels, for_gaze=False)
        return orjson.dumps(survey.page_fields | {"map": survey.reply_map}, option=orjson.OPT_SERIALIZE_NUMPY)

    return Response(await service.run("saliency", predict, await image.read()), media_type="application/json")


@router.post("/v1/surveys", response_class=Response, responses={200: {"content": {MEDIA_TYPE: {}}}})
async def surveys(image: UploadFile, options: Options, service: ServiceDep, model: Model) -> Response:
    """The page's map, and each screen's fixed-grid map and thumbnail, as the safetensors file that gaze takes."""

    def predict(data: bytes) -> bytes:
        return survey_page(data, options, model, service.settings.limits.image_pixels).pack()

    return Response(await service.run("saliency", predict, await image.read()), media_type=MEDIA_TYPE)


def load(service: Service) -> SaliencyModel:
    model = SaliencyModel(service.model("saliency"), service.runtime)
    model.predict(Image.new("RGB", model.input_size))
    Image.init()
    return model


def create_app(settings: Settings) -> FastAPI:
    return build_app("saliency", __doc__, settings, [router], load)
