"""Layouts: arrangements of a design's elements."""

from base64 import b64encode
from collections.abc import AsyncGenerator

from fastapi import APIRouter, Request, Response
from pagesight.api.goals import Goals
from pagesight.api.layouts import LayoutJob, LayoutOptions, LayoutReply, LayoutRequest
from pagesight.api.trees import Reading, TreeRequest
from pagesight.design import Design
from pagesight.steering.search import GoalSearch

from pagesight_gateway import events
from pagesight_gateway.call import Call, CallDep
from pagesight_gateway.routes.styles import resolve_style
from pagesight_gateway.routes.trees import ask_for_tree
from pagesight_gateway.workshop import ServiceWorkshop

router = APIRouter(tags=["layouts"])
READINGS = 3  # of a doubtful tree, at most
FEWEST_BASES = 4  # fresh layouts that a goal search starts from, however few suggestions are wanted


@router.post(
    "/v1/layouts",
    response_model=LayoutReply,
    response_model_exclude_none=True,
    responses={200: {"content": {events.MEDIA_TYPE: {}}}},
)
async def suggest_layouts(request: LayoutRequest, call: CallDep, http: Request) -> LayoutReply | Response:
    """Arrange a design afresh, or tidy a draft. Every layout is valid and is itself a complete design.

    With `Accept: text/event-stream`, `progress` events carry the best layouts so far, and a `result` event the last.
    """
    streams = events.MEDIA_TYPE in http.headers.get("accept", "").lower()
    replies = _suggest(call, request, streams)
    if streams:
        return await events.stream(replies)
    (reply,) = [reply async for reply in replies]
    return reply


async def _suggest(call: Call, request: LayoutRequest, streams: bool) -> AsyncGenerator[LayoutReply, None]:
    goals = request.goals or Goals()
    _check_goals(goals, request.design)
    job, models = await prepare_job(call, request)
    plain = await call.layout.ask("/v1/layouts", job, LayoutReply)
    models = models | plain.models
    if not goals.targets:
        yield plain.model_copy(update={"models": models})
        return
    more_bases = []
    if job.mode == "generate" and job.method == "default" and job.count < FEWEST_BASES:
        count = min(FEWEST_BASES, call.settings.limits.suggestions)
        wider = await call.layout.ask("/v1/layouts", job.model_copy(update={"count": count}), LayoutReply)
        more_bases = [layout for layout in wider.layouts if layout not in plain.layouts]
    # Fresh layouts are not measured against the given boxes, which may be a heap or belong to another canvas.
    given = job.design if job.mode == "tidy" and all(element.box for element in job.design.elements) else None
    workshop = ServiceWorkshop(call, job, goals, await call.assets(job.design))
    async for layouts, summary in GoalSearch(workshop, goals, plain.layouts, given, job.count).run(more_bases, streams):
        yield LayoutReply(layouts=layouts, goals=summary, models=models | workshop.models)


def _check_goals(goals: Goals, design: Design) -> None:
    design.require(goals.focus, "goals.focus")
    design.require(goals.sequence, "goals.sequence")


async def prepare_job(call: Call, request: LayoutRequest) -> tuple[LayoutJob, dict[str, str]]:
    """The request with its trees, style and fonts resolved, and the versions of the models that took part."""
    call.settings.limits.check_design(request.design)
    call.settings.limits.check("suggestions", request.count, "count")
    if request.method == "paper":
        call.settings.limits.check("paper_elements", len(request.design.elements), "design.elements")
    explores = request.mode == "generate" and request.method == "default" and request.scope is None
    count = min(READINGS, request.count) if explores else 1
    tree = await ask_for_tree(
        call, TreeRequest(design=request.design, method=request.method, count=count, seed=request.seed)
    )
    first = Reading(**{name: getattr(tree, name) for name in Reading.model_fields})
    fonts = await call.assets(request.design, images=False)
    job = LayoutJob(
        **{name: getattr(request, name) for name in LayoutOptions.model_fields},
        readings=[first, *tree.alternatives],
        style=await resolve_style(call, request),
        fonts={name: b64encode(data) for name, data in fonts.items()},
    )
    return job, tree.models
