"""Trained models as folders of ONNX files, and the sessions that run them."""

from pagesight.models.folder import BUNDLED, Manifest, Model, write_model
from pagesight.models.session import Runtime, Session

__all__ = ["BUNDLED", "Manifest", "Model", "Runtime", "Session", "write_model"]
