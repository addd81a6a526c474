"""The gaze service: the paths that visitors' eyes take."""

from fastapi import APIRouter, FastAPI

from pagesight.kit.app import build_app
from pagesight.kit.service import Service
from pagesight.settings import Settings

router = APIRouter(tags=["gaze"])


def load(service: Service) -> object:
    """Load and warm the models. Routes get the result through `Engine`."""
    return object()


def create_app(settings: Settings) -> FastAPI:
    return build_app("gaze", __doc__, settings, [router], load)
