"""What web builders and design tools bring pages in with: the browser module, and Figma import."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pagesight.api.figma import FigmaFile, FigmaImport, FigmaOptions
from pagesight.browser import module_source
from pagesight.importers.figma import import_figma

from pagesight_gateway.call import CallDep

router = APIRouter(tags=["imports"])

# The module is public code, so any page may load it. Calling the API still needs a listed origin.
MODULE_HEADERS = {"Access-Control-Allow-Origin": "*", "Cache-Control": "public, max-age=300"}


@router.get("/pagesight.js", include_in_schema=False)
async def browser_module() -> Response:
    return Response(module_source(), media_type="text/javascript", headers=MODULE_HEADERS)


@router.post("/v1/imports/figma", response_model_exclude_none=True)
async def figma(file: FigmaFile, options: Annotated[FigmaOptions, Query()], call: CallDep) -> FigmaImport:
    """Turn a frame of Figma's node JSON into a design."""
    return await call.run("figma", import_figma, file, options.frame, call.settings.limits)
