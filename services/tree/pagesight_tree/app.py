"""The tree service: which element lies inside which."""

from typing import Annotated

from fastapi import APIRouter, FastAPI
from pagesight.api.trees import TreeReply, TreeRequest
from pagesight.kit.app import build_app
from pagesight.kit.service import Engine, Service, ServiceDep
from pagesight.settings import Settings
from pagesight.tree.estimate import FORESTS_KIND, NETWORK_KIND, TreeEstimator

router = APIRouter(tags=["tree"])


def load(service: Service) -> TreeEstimator:
    """Load and warm the models."""
    network, forests = service.model(NETWORK_KIND), service.model(FORESTS_KIND)
    estimator = TreeEstimator(network, forests, service.runtime, service.settings.limits.depth)
    estimator.warm()
    return estimator


@router.post("/v1/trees", response_model_exclude_none=True)
async def estimate_tree(
    job: TreeRequest, service: ServiceDep, estimator: Annotated[TreeEstimator, Engine]
) -> TreeReply:
    """Each element's parent and the reading order, with confidences."""
    service.settings.limits.check_design(job.design)
    best, *others = await service.run("tree", estimator.readings, job.design, job.count, job.method, job.seed)
    return TreeReply(**dict(best), alternatives=others, models=estimator.versions(job.method))


def create_app(settings: Settings) -> FastAPI:
    return build_app("tree", __doc__, settings, [router], load)
