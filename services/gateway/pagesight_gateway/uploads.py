"""The multipart files of the attention calls."""

from typing import Annotated

from fastapi import File, Request, UploadFile, params
from pagesight.api.attention import Region
from pagesight.attention.analysis.targets import read_areas
from pagesight.design import Design, read_design
from pagesight.errors import InvalidInput

from pagesight_gateway.call import Call

ImageFile = Annotated[UploadFile | None, File(description="A PNG, JPEG, WebP, GIF or AVIF screenshot.")]
DesignFile = Annotated[UploadFile | str | None, File(description="A design as JSON, with a box for each element.")]
AreasFile = Annotated[UploadFile | str | None, File(description="A JSON list of `{id, box}` to measure as well.")]


def only_parts(*names: str, repeated: tuple[str, ...] = ()) -> params.Depends:
    """A route dependency. FastAPI would drop a misspelt or doubled part in silence, and answer for the rest."""

    async def check(request: Request) -> None:
        form = await request.form()
        for name in form:
            if name not in (*names, *repeated):
                fix = f"This call takes the parts {', '.join((*repeated, *names))}. Options go in the query string."
                raise InvalidInput(f"{name!r} is not a known part.", code="unknown_field", field=name, fix=fix)
            if name not in repeated and len(form.getlist(name)) > 1:
                fix = "Send it once. /v1/comparisons takes several pages."
                raise InvalidInput(f"There is more than one {name}.", code="repeated_field", field=name, fix=fix)

    return params.Depends(check)


async def image_of(part: UploadFile | None) -> bytes | None:
    return await part.read() if part is not None else None


async def design_of(call: Call, part: UploadFile | str | None) -> Design | None:
    if part is None:
        return None
    try:
        design = await call.run("read_design", read_design, await _content(part))
    except InvalidInput as error:  # Say which of the files is meant, as a JSON body's errors do.
        error.detail = f"design.{error.detail}" if error.field else f"design: {error.detail}"
        error.field = f"design.{error.field}" if error.field else "design"
        raise
    call.settings.limits.check_design(design)
    return design


async def areas_of(call: Call, part: UploadFile | str | None) -> list[Region]:
    areas = await call.run("read_design", read_areas, await _content(part)) if part is not None else []
    call.settings.limits.check("elements", len(areas), "areas")
    return areas


async def _content(part: UploadFile | str) -> bytes:
    """JSON may come as a file or as a plain form field."""
    return part.encode(errors="replace") if isinstance(part, str) else await part.read()
