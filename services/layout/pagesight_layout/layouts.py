"""Suggesting layouts."""

from typing import Annotated

from fastapi import APIRouter
from pagesight.api.layouts import LayoutJob, LayoutReply
from pagesight.kit.service import Engine, ServiceDep, check_wanted

from pagesight_layout.engine import LayoutEngine

router = APIRouter(tags=["layouts"])
MODELS = {"generate": ("layout", "style"), "tidy": ("tidy", "style"), "paper": ("style",)}


@router.post("/v1/layouts", response_model_exclude_none=True)
async def suggest_layouts(job: LayoutJob, service: ServiceDep, engine: Annotated[LayoutEngine, Engine]) -> LayoutReply:
    """Valid layouts of a design whose tree and style are already resolved, best first."""
    service.settings.limits.check_design(job.design)
    service.settings.limits.check("suggestions", job.count, "count")
    if job.method == "paper":
        service.settings.limits.check("paper_elements", len(job.design.elements), "design.elements")
    stage = job.mode if job.method == "default" else job.method
    layouts = await service.run(stage, engine.suggester.suggest, job, check_wanted)
    return LayoutReply(layouts=layouts, models={kind: service.models[kind] for kind in MODELS[stage]})
