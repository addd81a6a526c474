"""Learning styles and searching references."""

from typing import Annotated

from fastapi import APIRouter, Query
from pagesight.api.references import Paging, Reference, ReferenceList, SearchJob, SearchReply
from pagesight.api.styles import LearnedStyle, StyleJob
from pagesight.kit.service import Engine, ServiceDep, check_wanted

from pagesight_layout.engine import LayoutEngine

router = APIRouter(tags=["styles"])
EngineDep = Annotated[LayoutEngine, Engine]


@router.post("/v1/styles", response_model_exclude_none=True)
async def learn_style(job: StyleJob, service: ServiceDep, engine: EngineDep) -> LearnedStyle:
    """Learn energy weights from finished pages by inverse optimisation."""
    for index, design in enumerate(job.references):
        service.settings.limits.check_design(design, f"references[{index}]")
    style = await service.run("style", engine.learner.learn, job, check_wanted)
    return LearnedStyle(style=style.to_wire(), models={"style": service.models["style"]})


@router.post("/v1/references/search", response_model_exclude_none=True)
async def search_references(job: SearchJob, service: ServiceDep, engine: EngineDep) -> SearchReply:
    """The library's pages and the caller's own that are most like a finished page."""
    limits = service.settings.limits
    limits.check("stored_references", len(job.own), "own")
    limits.check_design(job.design)
    for index, reference in enumerate(job.own):
        limits.check_design(reference.design, f"own[{index}].design")
    matches = await service.run("references", engine.library.search, job)
    return SearchReply(references=matches, models={"references": service.models["references"]})


@router.get("/v1/references", response_model_exclude_none=True)
async def list_references(query: Annotated[Paging, Query()], engine: EngineDep) -> ReferenceList:
    """A part of the library."""
    return engine.library.browse(query.offset, query.count)


@router.get("/v1/references/{id}", response_model_exclude_none=True)
async def get_reference(id: str, engine: EngineDep) -> Reference:
    """One page of the library."""
    return engine.library.get(id)
