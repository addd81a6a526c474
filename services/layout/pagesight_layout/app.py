"""The layout service: arrangements of a design's elements."""

from fastapi import FastAPI
from pagesight.kit.app import build_app
from pagesight.settings import Settings

from pagesight_layout import layouts, styles, variations
from pagesight_layout.engine import LayoutEngine


def create_app(settings: Settings) -> FastAPI:
    return build_app("layout", __doc__, settings, [layouts.router, variations.router, styles.router], LayoutEngine)
