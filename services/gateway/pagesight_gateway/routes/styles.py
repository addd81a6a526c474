"""Styles: energy weights learned from reference pages, stored for each tenant."""

from collections.abc import Sequence

from fastapi import APIRouter
from pagesight.api.base import Reply
from pagesight.api.layouts import LayoutRequest
from pagesight.api.styles import InlineStyle, LearnedStyle, StoredStyle, StyleJob, StyleList, StyleRequest, StyleSummary
from pagesight.design import Design
from pagesight.errors import InvalidInput, NotFound
from pagesight.store import Entry

from pagesight_gateway.call import Call, CallDep
from pagesight_gateway.records import Records
from pagesight_gateway.routes.references import get_reference, shape_of

router = APIRouter(tags=["styles"])


class _Stored(InlineStyle, Reply):
    name: str | None = None

    def described(self, entry: Entry) -> StoredStyle:
        return StoredStyle(id=entry.name, created=entry.written.replace(microsecond=0), **dict(self))


def _styles(call: Call) -> Records[_Stored]:
    return Records(call, "styles", _Stored, "style_")


@router.post("/v1/styles", status_code=201, response_model_exclude_none=True)
async def create_style(request: StyleRequest, call: CallDep) -> StoredStyle:
    """Learn a style from reference pages and store it. This takes about a second for each reference."""
    learned = await _learn(call, request.references, request.seed)
    record = _Stored(name=request.name, models=learned.models, **dict(learned.style))
    return record.described(await _styles(call).add(record))


@router.get("/v1/styles", response_model_exclude_none=True)
async def list_styles(call: CallDep) -> StyleList:
    """Your styles, newest first."""
    call.caller.require_key()
    return StyleList(
        styles=[
            StyleSummary(id=entry.name, name=record.name, created=entry.written.replace(microsecond=0))
            for entry, record in await _styles(call).all()
        ]
    )


@router.get("/v1/styles/{id}", response_model_exclude_none=True)
async def get_style(id: str, call: CallDep) -> StoredStyle:
    """A style's weights and the geometry of its references."""
    entry, record = await _styles(call).get(id)
    return record.described(entry)


@router.delete("/v1/styles/{id}", status_code=204)
async def delete_style(id: str, call: CallDep) -> None:
    """Delete a style. Requests that still name it get a 422."""
    await call.shelf("styles").delete(id)


async def resolve_style(call: Call, request: LayoutRequest) -> InlineStyle | None:
    """What a request's `style` or `references` means to the layout service; None is the default style."""
    if request.style and request.references:
        raise InvalidInput(
            "A request takes its style from `style` or from `references`, not from both.",
            code="conflicting_style",
            field="references",
            fix="Leave one of them out.",
        )
    if request.references:
        return (await _learn(call, request.references, seed=0)).style
    if request.style is None:
        return None
    try:
        _, record = await _styles(call).get(request.style)
    except NotFound as error:
        raise InvalidInput(error.detail, code="unknown_style", field="style", fix=error.fix) from None
    return InlineStyle(weights=record.weights, references=record.references)


async def _learn(call: Call, references: Sequence[str | Design], seed: int) -> LearnedStyle:
    pages = [await _page(call, reference, f"references[{index}]") for index, reference in enumerate(references)]
    return await call.layout.ask("/v1/styles", StyleJob(references=pages, seed=seed), LearnedStyle)


async def _page(call: Call, reference: str | Design, field: str) -> Design:
    if isinstance(reference, Design):
        call.settings.limits.check_design(reference, field)
        return await shape_of(call, reference)
    try:
        return (await get_reference(reference, call)).design
    except NotFound as error:
        raise InvalidInput(error.detail, code="unknown_reference", field=field, fix=error.fix) from None
