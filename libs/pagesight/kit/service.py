"""One running service: its settings, store, models and workers, and how a route gets at them."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cached_property
from typing import Annotated, Any, ParamSpec, TypeVar

from fastapi import Depends, Request
from starlette.types import Scope

from pagesight.kit import metrics
from pagesight.models import Model, Runtime
from pagesight.models.registry import check_kinds, choose
from pagesight.settings import Settings
from pagesight.store import Store, open_store

P = ParamSpec("P")
T = TypeVar("T")
GPU_SERVICES = ("saliency", "gaze")


_abandoned: contextvars.ContextVar[threading.Event] = contextvars.ContextVar("abandoned")


def check_wanted() -> None:
    """For long jobs to call between steps: raises once the job's caller has left or its deadline has passed."""
    if (abandoned := _abandoned.get(None)) and abandoned.is_set():
        raise CancelledError


def is_api(scope: Scope) -> bool:
    """Whether this is an API call, as opposed to a probe, the docs or a static file."""
    return bool(scope["type"] == "http" and scope["path"].startswith("/v1/"))


class Service:
    def __init__(self, name: str, settings: Settings, load: Callable[["Service"], Any]) -> None:
        self.name = name
        self.settings = settings
        self.engine: Any = None
        """What `load` returned."""
        self.models: dict[str, str] = {}
        """The version of each loaded model, by kind."""
        self.draining = False
        self._load = load
        self._workers = ThreadPoolExecutor(settings.workers, thread_name_prefix=name)
        self._queued = metrics.QUEUE_DEPTH.labels(name)

    @cached_property
    def store(self) -> Store:
        return open_store(self.settings)

    @property
    def runtime(self) -> Runtime:
        """The threads and device for this service's ONNX sessions."""
        return Runtime(self.settings.threads, self.settings.device if self.name in GPU_SERVICES else "cpu")

    def model(self, kind: str) -> Model:
        """The model that the settings name for this job, or else the bundled one. For use in `load`."""
        check_kinds(self.settings.models)
        model = choose(kind, self.settings.models.get(kind), lambda: self.store)
        self.models[kind] = model.version
        metrics.MODELS.labels(self.name, kind, model.version).set(1)
        return model

    def start(self) -> None:
        """Load and warm the models, once. If this raises, the service must not serve."""
        if self.engine is None:
            self.engine = self._load(self)

    async def run(self, stage: str, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Compute on a worker thread, timed as `stage`.

        A job that is cancelled while it waits never runs. One that is running ends at its next `check_wanted()`.
        """
        abandoned = threading.Event()

        def job() -> T:
            self._queued.dec()
            _abandoned.set(abandoned)
            with metrics.STAGES.labels(self.name, stage).time():
                return work(*args, **kwargs)

        self._queued.inc()
        future = self._workers.submit(contextvars.copy_context().run, job)
        future.add_done_callback(lambda done: self._queued.dec() if done.cancelled() else None)
        try:
            return await asyncio.wrap_future(future)
        finally:
            abandoned.set()

    def stop(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _engine(request: Request) -> Any:
    return request.app.state.service.engine


ServiceDep = Annotated[Service, Depends(_service)]
Engine = Depends(_engine)
"""`engine: Annotated[YourType, Engine]` hands a route what the service's `load` returned."""
