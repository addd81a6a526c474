"""Wire models for running the product: health, served models, browser tokens and the purge."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from pagesight.api.base import Wire

LONGEST_TOKEN_SECONDS = 3600


class Health(Wire):
    service: str
    version: str
    """The release of PageSight."""
    models: dict[str, str]
    """The version of each loaded model, by kind."""


class ServiceState(Wire):
    status: Literal["ready", "unavailable"]
    version: str | None = None
    models: dict[str, str] = Field(default_factory=dict)


class ServedModels(Wire):
    models: dict[str, str]
    """The version of each model being served, by kind."""
    services: dict[str, ServiceState]
    """What one replica of each service says."""


class TokenRequest(Wire):
    seconds: Annotated[int, Field(ge=1, le=LONGEST_TOKEN_SECONDS)] = 900
    """How long the token works."""


class Token(Wire):
    token: str
    """Goes in `Authorization: Bearer`, like a key."""
    expires_at: datetime


class Purged(Wire):
    deleted: int
    """How many stored objects were deleted."""
