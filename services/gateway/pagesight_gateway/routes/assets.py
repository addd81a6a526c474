"""/v1/assets."""

from typing import Annotated

from fastapi import APIRouter, File, Response, UploadFile
from pagesight.api.assets import Asset, AssetKind, AssetList
from pagesight.imaging.intake import read_image
from pagesight.text import read_font

from pagesight_gateway.call import CallDep

# A font is told by its first four bytes.
FONT_TYPES = {
    b"\0\1\0\0": "font/ttf",
    b"true": "font/ttf",
    b"OTTO": "font/otf",
    b"ttcf": "font/collection",
    b"wOFF": "font/woff",
    b"wOF2": "font/woff2",
}
CHECK_WIDTH_PX = 256  # An image is decoded only to prove that it can be, so a small copy will do.

router = APIRouter(tags=["assets"])


@router.post("/v1/assets", status_code=201)
async def upload_asset(call: CallDep, file: Annotated[UploadFile, File(description="An image or a font.")]) -> Asset:
    """Store an image (PNG, JPEG, WebP, GIF, AVIF) or a font (TTF, OTF, WOFF, WOFF2) for designs to name by id."""
    data = await file.read()
    kind, media_type = await call.run("asset", _recognise, data, call.settings.limits.image_pixels)
    return await call.stored_assets.add(data, kind, media_type)


def _recognise(data: bytes, most_pixels: int) -> tuple[AssetKind, str]:
    if media_type := FONT_TYPES.get(data[:4]):
        read_font(data)
        return "font", media_type
    return "image", read_image(data, max_pixels=most_pixels, max_width=CHECK_WIDTH_PX, field="file").media_type


@router.get("/v1/assets")
async def list_assets(call: CallDep) -> AssetList:
    """Your assets, newest first, and how much of the quota they take."""
    call.caller.require_key()
    return await call.stored_assets.list()


@router.get("/v1/assets/{id}", response_class=Response, responses={200: {"content": {"image/*": {}, "font/*": {}}}})
async def download_asset(call: CallDep, id: str) -> Response:
    """The file as it was uploaded."""
    data, media_type = await call.stored_assets.read(id)
    return Response(data, media_type=media_type, headers={"cache-control": "private, max-age=3600"})


@router.delete("/v1/assets/{id}", status_code=204)
async def delete_asset(call: CallDep, id: str) -> None:
    """Delete an asset. Designs that still name it get a 422."""
    await call.stored_assets.delete(id)
