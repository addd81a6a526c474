"""Pictures of designs, drawn without a browser."""

from pagesight.render.page import Renderer, render
from pagesight.render.wireframe import wireframe

__all__ = ["Renderer", "render", "wireframe"]
