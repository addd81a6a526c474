"""References: finished pages to take a style from, in the bundled library or stored by the caller."""

import io
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pagesight.api.base import Wire
from pagesight.api.layouts import LayoutJob, LayoutReply
from pagesight.api.references import (
    LIBRARY_PREFIX,
    OWN_PREFIX,
    PreviewQuery,
    Reference,
    ReferenceList,
    ReferenceQuery,
    ReferenceSummary,
    ReferenceUpload,
    SearchJob,
    SearchReply,
    SearchRequest,
    preview_path,
)
from pagesight.api.trees import Reading, TreeRequest
from pagesight.design import Design
from pagesight.errors import CannotFit, InvalidInput, PageSightError
from pagesight.layout.problem import Problem
from pagesight.layout.styles.style import geometry
from pagesight.render import wireframe
from pagesight.store.base import is_name

from pagesight_gateway.call import Call, CallDep
from pagesight_gateway.records import Records
from pagesight_gateway.routes.trees import ask_for_tree

TALLEST_PREVIEW = 4  # times the width asked for; a longer page is drawn smaller

router = APIRouter(tags=["references"])


class _Stored(Wire):
    format: Literal[1] = 1
    name: str | None = None
    design: Design

    def reference(self, name: str) -> Reference:
        return Reference(id=name, source="own", name=self.name, preview=preview_path(name), design=self.design)


def _own(call: Call) -> Records[_Stored]:
    return Records(call, "references", _Stored, OWN_PREFIX)


@router.post("/v1/references/search", response_model_exclude_none=True)
async def search_references(request: SearchRequest, call: CallDep) -> SearchReply:
    """Find pages that are laid out like a design. A browser token searches the library alone."""
    call.settings.limits.check_design(request.design)
    if not request.design.elements:
        raise InvalidInput("An empty page is like no other.", field="design.elements", fix="Add an element.")
    if request.source == "own":
        call.caller.require_key()
    stored = [] if request.source == "library" or call.caller.has_token else await _own(call).all()
    own = [record.reference(entry.name) for entry, record in stored]
    job = SearchJob(design=await shape_of(call, request.design), count=request.count, source=request.source, own=own)
    return await call.layout.ask("/v1/references/search", job, SearchReply)


@router.post("/v1/references", status_code=201, response_model_exclude_none=True)
async def store_reference(upload: ReferenceUpload, call: CallDep) -> Reference:
    """Keep the geometry of one of your finished pages, to search and to learn styles from."""
    call.settings.limits.check_design(upload.design)
    record = _Stored(name=upload.name, design=await shape_of(call, upload.design))
    return record.reference((await _own(call).add(record)).name)


@router.get("/v1/references", response_model_exclude_none=True)
async def list_references(query: Annotated[ReferenceQuery, Query()], call: CallDep) -> ReferenceList:
    """Browse the library, or your own references, newest first."""
    if query.source == "library":
        response = await call.layout.request("GET", "/v1/references", params=query.model_dump(exclude={"source"}))
        return ReferenceList.model_validate_json(response.content)
    call.caller.require_key()
    stored = await _own(call).all()
    summaries = [
        ReferenceSummary(id=entry.name, source="own", name=record.name, preview=preview_path(entry.name))
        for entry, record in stored[query.offset :][: query.count]
    ]
    return ReferenceList(references=summaries, total=len(stored))


@router.get("/v1/references/{id}", response_model_exclude_none=True)
async def get_reference(id: str, call: CallDep) -> Reference:
    """A reference with its geometry."""
    if id.startswith(LIBRARY_PREFIX) and is_name(id):
        return Reference.model_validate_json((await call.layout.request("GET", f"/v1/references/{id}")).content)
    return (await _own(call).get(id))[1].reference(id)


@router.get("/v1/references/{id}/preview", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def preview_reference(id: str, query: Annotated[PreviewQuery, Query()], call: CallDep) -> Response:
    """A reference's wireframe, coloured by label."""
    picture = await call.run("preview", _preview, (await get_reference(id, call)).design, query.width)
    return Response(picture, media_type="image/png", headers={"cache-control": "private, max-age=3600"})


@router.delete("/v1/references/{id}", status_code=204)
async def delete_reference(id: str, call: CallDep) -> None:
    """Delete one of your references. Styles that were learned from it keep its geometry."""
    await call.shelf("references").delete(id)


async def shape_of(call: Call, design: Design) -> Design:
    """A design's geometry, with its tree. One that lacks boxes is laid out first."""
    reading = await ask_for_tree(call, TreeRequest(design=design))
    if all(element.box for element in design.elements):
        page = Problem.build(design, reading)
    else:
        page = Problem.build(await _laid_out(call, design, reading))
    return geometry(page).design(page.boxes)


async def _laid_out(call: Call, design: Design, tree: Reading) -> Design:
    """The design's first suggestion, on a taller page if it overfills its own."""
    job = LayoutJob(design=design, count=1, readings=[Reading(**tree.model_dump(include=set(Reading.model_fields)))])
    try:
        return (await call.layout.ask("/v1/layouts", job, LayoutReply)).layouts[0].design
    except PageSightError as error:
        if error.code != CannotFit.code or design.canvas.height is None:
            raise
    growing = design.canvas.model_copy(update={"height": None})
    return await _laid_out(call, design.model_copy(update={"canvas": growing}), tree)


def _preview(design: Design, width: int) -> bytes:
    canvas, file = design.canvas, io.BytesIO()
    wireframe(design, width / max(canvas.width, (canvas.height or 0) / TALLEST_PREVIEW)).save(file, "PNG")
    return file.getvalue()
