"""Variations of a finished layout, for the gateway's search for attention goals."""

from typing import Annotated

from fastapi import APIRouter
from pagesight.api.variations import Variation, VariationJob, VariationReply
from pagesight.kit.service import Engine, ServiceDep, check_wanted
from pagesight.layout.styles import Style
from pagesight.layout.suggest import describe
from pagesight.steering.vary import vary

from pagesight_layout.engine import LayoutEngine

router = APIRouter(tags=["layouts"])


@router.post("/v1/variations", response_model_exclude_none=True)
async def variations(job: VariationJob, service: ServiceDep, engine: Annotated[LayoutEngine, Engine]) -> VariationReply:
    """One variation for each recipe that can be followed without loss of validity or craft."""
    service.settings.limits.check_design(job.design)

    def make() -> VariationReply:
        style, made = engine.style if job.style is None else Style.from_wire(job.style), []
        for recipe in job.recipes:
            check_wanted()
            design, moves = vary(job, recipe)
            if moves:
                made.append(Variation(layout=describe(design, style), moves=moves))
        return VariationReply(variations=made)

    return await service.run("vary", make)
