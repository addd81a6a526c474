"""A page on its way through the saliency and gaze services: a screenshot, a design, or both."""

import math
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

import httpx
from fastapi import Response
from pagesight.api.attention import GazeReply, PageOptions, SurveyOptions, ViewingOptions
from pagesight.attention.display.pictures import to_png
from pagesight.attention.screens import Scroll
from pagesight.attention.survey import MEDIA_TYPE, Survey
from pagesight.design import ROOT, Design
from pagesight.errors import InvalidInput
from pagesight.layout.placed import Placed
from pagesight.render import Renderer

from pagesight_gateway.call import Call

DRAWN_WIDTH_PX = 1920  # wider canvases are drawn smaller: the model sees a third of this
DRAWN_PIXELS = 20_000_000  # so that even a page of noise fits in a request to the saliency service


@dataclass(frozen=True)
class Page:
    call: Call
    image: bytes
    """The caller's file, which the gateway never decodes for JSON replies, or a drawing of the design."""
    options: SurveyOptions

    @classmethod
    async def open(cls, call: Call, image: bytes | None, design: Design | None, options: PageOptions) -> Self:
        viewport_height = options.viewport_height or (design.canvas.viewport_height if design else None)
        if image is not None:
            size = design.canvas.model_dump(include={"width", "height"}) if design else {}
            return cls(
                call, image, SurveyOptions(pixel_ratio=options.pixel_ratio, viewport_height=viewport_height, **size)
            )
        if design is None:
            fix = "Send a multipart file named `image`, one named `design`, or both."
            raise InvalidInput("There is no page to look at.", code="missing_page", field="image", fix=fix)
        renderer = Renderer(await call.assets(design), call.settings.limits.image_pixels)
        return await cls.drawn(call, renderer, design, viewport_height)

    @classmethod
    async def drawn(cls, call: Call, renderer: Renderer, design: Design, viewport_height: float | None) -> Self:
        def draw() -> tuple[bytes, SurveyOptions]:
            page = Placed.build(design).boxes[ROOT]
            Scroll.of(page.width, page.height, viewport_height)  # refuses too long a page before it is drawn
            scale = min(1, DRAWN_WIDTH_PX / page.width, math.sqrt(DRAWN_PIXELS / page.width / page.height))
            options = SurveyOptions(viewport_height=viewport_height, width=page.width, height=page.height)
            return to_png(renderer.render(design, scale)), options

        return cls(call, *await call.run("render", draw))

    async def ask_saliency(self, path: str, *, blend: bool = True) -> httpx.Response:
        params = self.options.model_dump(exclude_none=True) | {"blend": blend}
        return await self.call.saliency.post(path, params=params, files={"image": ("image", self.image)})

    async def survey(self, *, blend: bool = True) -> bytes:
        """Packed; only a map of the whole page needs to `blend`."""
        return (await self.ask_saliency("/v1/surveys", blend=blend)).content

    async def ask_gaze(self, survey: bytes, options: ViewingOptions) -> httpx.Response:
        params = options.model_dump(include=set(ViewingOptions.model_fields))
        return await self.call.gaze.post(
            "/v1/gaze", params=params, content=survey, headers={"content-type": MEDIA_TYPE}
        )

    async def watch(self, options: ViewingOptions, *, blend: bool = True) -> tuple[Survey, GazeReply]:
        """The page's maps and its viewers, for one pass of the saliency model."""
        packed = await self.survey(blend=blend)
        paths = (await self.ask_gaze(packed, options)).content
        return await self.call.run("read_gaze", lambda: (Survey.unpack(packed), GazeReply.model_validate_json(paths)))


def file_reply(content: bytes, media_type: str, models: dict[str, str]) -> Response:
    """A reply that is not JSON names its models in a header."""
    versions = ", ".join(f"{kind}={quote(version)}" for kind, version in models.items())
    return Response(content, headers={"x-pagesight-models": versions}, media_type=media_type)
