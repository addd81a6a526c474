"""The saliency map of one 16:9 screen, from any SalGAN generator exported to ONNX."""

import numpy as np
from PIL import Image

from pagesight.arrays import Array
from pagesight.errors import BadModel
from pagesight.models import Model, Runtime, Session

GRID = (72, 128)  # rows and columns; a cell is 10 px of a 1280 px screen, well under the 25 px blur of the records
SCREEN = (640, 360)  # no model reads a screen more finely
GENERATOR = "generator.onnx"


def pixels(screen: Image.Image, size: tuple[int, int]) -> Array:
    """An RGB screen at `size` (width, height), as uint8 (height, width, 3). Training and serving shrink alike."""
    if screen.size == size:
        return np.asarray(screen)
    return np.asarray(screen.resize(size, Image.Resampling.BILINEAR, reducing_gap=1))


class SaliencyModel:
    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self.version = model.version
        try:
            width, height = model.manifest.settings["input_size"]
        except (KeyError, TypeError, ValueError) as error:
            raise BadModel(f"Model {self.version} does not state its input size.") from error
        self.input_size: tuple[int, int] = (width, height)
        """Width and height. A screen of any other size is resized to it."""
        self.screen_size = self.input_size if width * SCREEN[1] == height * SCREEN[0] else SCREEN
        """The 16:9 size to draw a screen at, so that it is resampled only once where that is possible."""
        self._generator = Session(model.read(GENERATOR), runtime)

    def predict(self, screen: Image.Image) -> Array:
        """The chance that a fixation lands in each cell of an RGB screen: float32 `GRID`, positive, summing to 1."""
        return np.asarray(self._generator.run(screen=pixels(screen, self.input_size)[None])[0][0])
