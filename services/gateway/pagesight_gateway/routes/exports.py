"""A finished design as a file."""

from fastapi import APIRouter, Response
from pagesight.api.exports import MEDIA_TYPES, ExportRequest
from pagesight.export import export

from pagesight_gateway.call import CallDep

router = APIRouter(tags=["exports"])

# A second line of defence, should a browser ever open the reply on the gateway's own origin.
INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
FILE = {"description": "The file.", "content": {media_type: {} for media_type in MEDIA_TYPES.values()}}


@router.post("/v1/exports", response_class=Response, responses={200: FILE})
async def exports(request: ExportRequest, call: CallDep) -> Response:
    """Export a design as responsive HTML, SVG or PNG. Images and fonts are embedded, so the file stands alone."""
    limits = call.settings.limits
    limits.check_design(request.design)
    data = await call.run("export", export, request, await call.assets(request.design), limits.image_pixels)
    headers = {"Content-Disposition": f'attachment; filename="page.{request.format}"', "Content-Security-Policy": INERT}
    return Response(data, media_type=MEDIA_TYPES[request.format], headers=headers)
