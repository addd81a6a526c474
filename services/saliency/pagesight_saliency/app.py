"""The saliency service: where visitors look on a page."""

from fastapi import APIRouter, FastAPI

from pagesight.kit.app import build_app
from pagesight.kit.service import Service
from pagesight.settings import Settings

router = APIRouter(tags=["saliency"])


def load(service: Service) -> object:
    """Load and warm the models. Routes get the result through `Engine`."""
    return object()


def create_app(settings: Settings) -> FastAPI:
    return build_app("saliency", __doc__, settings, [router], load)
