"""Where visitors look: the map and the paths."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pagesight.api.attention import GazeOptions, GazeReply, SaliencyOptions, SaliencyReply
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.display.pictures import Pictures
from pagesight.attention.survey import Survey

from pagesight_gateway.backends import relay
from pagesight_gateway.call import CallDep
from pagesight_gateway.pages import Page, file_reply
from pagesight_gateway.uploads import DesignFile, ImageFile, design_of, image_of, only_parts

PNG = "image/png"
OR_A_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {PNG: {}}}}

router = APIRouter(tags=["attention"], dependencies=[only_parts("image", "design")])


@router.post("/v1/saliency", response_model=SaliencyReply, responses=OR_A_PICTURE)
async def saliency(
    call: CallDep, options: Annotated[SaliencyOptions, Query()], image: ImageFile = None, design: DesignFile = None
) -> Response:
    """How likely each place on a screenshot or a design is to be looked at."""
    page = await Page.open(call, await image_of(image), await design_of(call, design), options)
    if options.format == "json":
        return relay(await page.ask_saliency("/v1/saliency"))
    survey = Survey.unpack(await page.survey())
    pictures = Pictures(page.image, call.settings.limits.image_pixels, survey)
    return file_reply(await call.run("pictures", pictures.png, options.format), PNG, survey.models)


@router.post("/v1/gaze", response_model=GazeReply, responses=OR_A_PICTURE)
async def gaze(
    call: CallDep, options: Annotated[GazeOptions, Query()], image: ImageFile = None, design: DesignFile = None
) -> Response:
    """The fixations of simulated viewers, for each screen of a screenshot or a design."""
    options.check(call.settings.limits)
    page = await Page.open(call, await image_of(image), await design_of(call, design), options)
    if options.format == "json":
        return relay(await page.ask_gaze(await page.survey(blend=False), options))
    survey, paths = await page.watch(options, blend=False)
    name = options.format

    def draw() -> bytes:
        pictures = Pictures(page.image, call.settings.limits.image_pixels, survey, Viewing.of(paths))
        return pictures.png(name, options.seconds)

    return file_reply(await call.run("pictures", draw), PNG, paths.models)
