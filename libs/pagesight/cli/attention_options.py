"""What the commands that train and evaluate saliency and gaze models share."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagesight.models import Model

BUNDLED = "bundled"


def open_model(name: str, kind: str) -> "Model":
    """A model folder, or the word `bundled`."""
    from pagesight.models import Model

    return Model.bundled(kind) if name == BUNDLED else Model.open(Path(name), kind)
