"""/v1/models, /v1/tokens and /v1/tenant."""

import asyncio
import time
from datetime import UTC, datetime

from fastapi import APIRouter
from pagesight.api.operations import Health, Purged, ServedModels, ServiceState, Token, TokenRequest
from pagesight.errors import PageSightError
from pagesight.store.shelf import purge

from pagesight_gateway.backends import Backend
from pagesight_gateway.call import CallDep
from pagesight_gateway.tenants import sign

PROBE_SECONDS = 3.0

router = APIRouter(tags=["operations"])


@router.get("/v1/models")
async def served_models(call: CallDep) -> ServedModels:
    """The models being served, and which services are up."""
    states = await asyncio.gather(*map(_state, call.backends.values()))
    return ServedModels(
        models={kind: version for state in states for kind, version in state.models.items()} | call.service.models,
        services=dict(zip(call.backends, states, strict=True)),
    )


async def _state(backend: Backend) -> ServiceState:
    try:
        # Liveness, since a replica that is draining still serves.
        health = Health(**(await backend.request("GET", "/healthz", timeout=PROBE_SECONDS)).json())
    except PageSightError:
        return ServiceState(status="unavailable")
    return ServiceState(status="ready", version=health.version, models=health.models)


@router.post("/v1/tokens")
async def make_token(call: CallDep, request: TokenRequest | None = None) -> Token:
    """A short-lived token for a browser. It cannot make tokens, list assets or delete anything."""
    call.caller.require_key()
    expires = int(time.time()) + (request or TokenRequest()).seconds
    # A server without keys checks no token. It still gives one, so that a builder's code is the same everywhere.
    return Token(token=sign(call.caller.key or "", expires), expires_at=datetime.fromtimestamp(expires, UTC))


@router.delete("/v1/tenant")
async def purge_tenant(call: CallDep) -> Purged:
    """Delete every style, reference and asset of the caller's tenant. This cannot be undone."""
    return Purged(deleted=await asyncio.to_thread(purge, call.service.store, call.caller.tenant))
