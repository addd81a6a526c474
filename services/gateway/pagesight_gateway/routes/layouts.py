"""Layouts: arrangements of a design's elements."""

from base64 import b64encode

from fastapi import APIRouter
from pagesight.api.layouts import LayoutJob, LayoutOptions, LayoutReply, LayoutRequest
from pagesight.api.trees import Reading, TreeRequest

from pagesight_gateway.call import Call, CallDep
from pagesight_gateway.routes.styles import resolve_style
from pagesight_gateway.routes.trees import ask_for_tree

router = APIRouter(tags=["layouts"])
READINGS = 3  # of a doubtful tree, at most


@router.post("/v1/layouts", response_model_exclude_none=True)
async def suggest_layouts(request: LayoutRequest, call: CallDep) -> LayoutReply:
    """Arrange a design afresh, or tidy a draft. Every layout is valid and is itself a complete design."""
    job, models = await prepare_job(call, request)
    reply = await call.layout.ask("/v1/layouts", job, LayoutReply)
    return reply.model_copy(update={"models": models | reply.models})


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
