"""Every setting of every service, read from `PAGESIGHT_*` environment variables."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from pagesight.cpus import usable_cpus
from pagesight.errors import InvalidInput
from pagesight.limits import Limits

DEFAULT_TENANT = "default"
SHORTEST_KEY = 16  # Browser tokens are signed with the key, so it must be too long to guess offline.
MOST_THREADS = 4  # The models are small: further cores do more good running other requests.

BackendName = Literal["tree", "layout", "saliency", "gaze"]
BACKENDS: tuple[BackendName, ...] = get_args(BackendName)
SERVICES = ("gateway", *BACKENDS)
Tenant = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,62}$")]
Key = Annotated[SecretStr, Field(min_length=SHORTEST_KEY)]
Url = Annotated[str, Field(pattern=r"^https?://[^/\s]+/?$")]


class Settings(BaseSettings):
    """A nested value is written with two underscores, as in `PAGESIGHT_LIMITS__ELEMENTS`."""

    model_config = SettingsConfigDict(
        env_prefix="PAGESIGHT_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        use_attribute_docstrings=True,
    )

    host: str = "127.0.0.1"
    """The address to listen on. Anything but loopback needs `api_keys` (gateway) or `service_key` (the others)."""
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    """The port to listen on; 0 picks a free one."""
    api_keys: Annotated[list[tuple[Tenant, Key]], NoDecode] = []
    """`tenant:key` pairs between commas. A tenant may have several keys; a bare key belongs to `default`."""
    service_key: Key | None = None
    """The secret that the gateway shows to the other services."""
    origins: Annotated[list[Url | Literal["*"]], NoDecode] = []
    """Web origins that may call from a browser, between commas."""
    rate_limit: NonNegativeFloat = 100
    """Requests a second for each tenant with a key, on each gateway replica; 0 turns it off."""

    limits: Limits = Limits()
    max_requests: PositiveInt = 32
    """Requests that one process holds, running or waiting. Further ones get 503."""
    deadline_seconds: PositiveFloat = 300
    """A request that takes longer gets 504."""
    drain_seconds: NonNegativeFloat = 0
    """How long a service that is told to stop still takes requests, while its readiness probe fails."""
    threads: PositiveInt = Field(default_factory=lambda: min(usable_cpus(), MOST_THREADS))
    """Threads that one model call uses. By default the container's CPU limit, at most 4."""
    workers: PositiveInt = Field(default_factory=lambda: max(2, usable_cpus() // 2))
    """Requests that one service computes at once. By default half the CPU limit, at least 2."""
    device: Literal["cpu", "cuda"] = "cpu"
    """Where the saliency and gaze models run."""
    models: dict[str, str] = {}
    """Replacements for bundled models, by kind: a version in the store, or the path of a model folder."""
    backends: dict[BackendName, Url] = {}
    """Where the gateway finds each service. One that is left out runs inside the gateway's process."""
    fallback_hosts: dict[BackendName, str] = {}
    """A host to try when no address of a service's URL answers, as happens while DNS caches are stale."""
    preload: bool = True
    """Whether services inside the gateway's process load at its start, or on their first call."""

    store: str = "~/.local/share/pagesight"
    """A folder, or the URL of an S3 service such as MinIO."""
    store_bucket: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$")] = "pagesight"
    """The S3 bucket."""
    store_access_key: str = ""
    """The S3 access key. Without one, the machine's IAM role is used."""
    store_secret_key: SecretStr = SecretStr("")
    """The S3 secret key."""
    store_region: str | None = None
    """The S3 region, if the service cannot be asked for it."""
    asset_days: PositiveFloat = 30
    """How long an asset is kept after it was last uploaded."""
    asset_quota_bytes: PositiveInt = 2**30
    """The total size of one tenant's assets."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """At `info`, each API request writes one line."""

    @field_validator("api_keys", mode="before")
    @classmethod
    def _pairs(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        pairs = [item.split(":", 1) if ":" in item else [DEFAULT_TENANT, item] for item in _items(value)]
        if len({key for _, key in pairs}) < len(pairs):
            raise ValueError("the same key is listed twice")
        return pairs

    @field_validator("models")
    @classmethod
    def _kinds(cls, value: dict[str, str]) -> dict[str, str]:
        return {kind.replace("_", "-"): choice for kind, choice in value.items()}  # A variable's name has no hyphens.

    @field_validator("origins", mode="before")
    @classmethod
    def _origins(cls, value: Any) -> Any:
        return [item.rstrip("/") for item in _items(value)] if isinstance(value, str) else value


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def read_settings(**given: Any) -> Settings:
    """The environment's settings under those `given` (None means not given). Errors never repeat a value."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = "__".join(step for step in first["loc"] if isinstance(step, str) and step.isidentifier()).upper()
        raise InvalidInput(f"PAGESIGHT_{name}: {first['msg']}.", code="bad_setting") from None
    except SettingsError as error:
        raise InvalidInput(f"{error}.", code="bad_setting", fix="Write a nested setting as NAME__KEY=value.") from None
