"""Trees: which element lies inside which, and in what order they are read."""

from fastapi import APIRouter
from pagesight.api.trees import TreeReply, TreeRequest
from pagesight.design import Design

from pagesight_gateway.call import Call, CallDep

router = APIRouter(tags=["trees"])


@router.post("/v1/trees", response_model_exclude_none=True)
async def estimate_tree(request: TreeRequest, call: CallDep) -> TreeReply:
    """Estimate each element's parent and the reading order. Parents and orders that the design gives are kept."""
    call.settings.limits.check_design(request.design)
    return await ask_for_tree(call, request)


async def ask_for_tree(call: Call, request: TreeRequest) -> TreeReply:
    """The tree service's answer. It reads neither pictures nor the caller's own data, so they stay here."""
    elements = [element.model_copy(update={"image": None, "meta": None}) for element in request.design.elements]
    design = Design.model_construct(canvas=request.design.canvas, elements=elements)
    return await call.tree.ask("/v1/trees", request.model_copy(update={"design": design}), TreeReply)
