"""Simulated viewers of one 16:9 screen, from the light generator or from any of the PathGAN variants."""

from dataclasses import replace
from typing import Protocol

import numpy as np
from PIL import Image

from pagesight.arrays import Array
from pagesight.attention.saliency import pixels
from pagesight.errors import BadModel
from pagesight.models import Model, Runtime, Session

THUMBNAIL = (320, 180)  # width and height; lines of body text are still told apart
SACCADE_MS = 30.0  # the flight between two fixations: 21 ms + 2.2 ms a degree, at the usual 4 degrees
PAGE, STEP = "page.onnx", "step.onnx"
ENCODER, DECODER = "encoder.onnx", "decoder.onnx"

REMEMBERED = 16  # fixations that the light generator holds on to by place
NOWHERE = -9.0  # stands in for those not made yet: far off the screen
DRAWS = 6  # uniform numbers that a step uses: row, column, part of the cell, x and y within it, duration component

PATHGAN_MS = 5000.0  # the viewing time that PathGAN's timestamps are fractions of
DUMMY_THRESHOLD = 0.0027  # shorter fractions of it are dummy nodes, not fixations (Corradini, section 4.3.2)
PIXEL_NOISE = 3.0  # PathGAN's only randomness: a standard deviation in 8-bit levels


class Generator(Protocol):
    def __call__(
        self, saliency: Array, thumbnail: Array, viewers: int, limit_ms: float, rng: np.random.Generator
    ) -> Array:
        """(viewers, steps, 3) as `GazeModel.sample` gives them, except that paths may overrun `limit_ms`."""


class GazeModel:
    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self.version = model.version
        architecture = model.manifest.architecture
        if architecture not in GENERATORS:
            raise BadModel(f"Model {self.version} has an unknown architecture; known: {', '.join(GENERATORS)}.")
        self._generate: Generator = GENERATORS[architecture](model, runtime)

    def sample(
        self, saliency: Array, thumbnail: Image.Image, viewers: int, seconds: float, rng: np.random.Generator
    ) -> Array:
        """Paths, (viewers, steps, 3): x and y from 0 to 1 and duration in ms, padded with NaN.

        `saliency` is a map on `GRID`. Rows and columns of zeros at its edges mark bars, where nobody looks.
        Each viewer has at least one fixation, `onsets` says when each begins, and the last ends by `seconds`.
        """
        limit_ms = 1000 * seconds
        paths = self._generate(saliency.astype(np.float32), pixels(thumbnail, THUMBNAIL), viewers, limit_ms, rng)
        left_ms = limit_ms - onsets(paths)
        paths[..., 2] = np.minimum(paths[..., 2], left_ms)
        paths[:, 1:][~(left_ms[:, 1:] >= 1)] = np.nan
        paths[..., :2] = np.clip(paths[..., :2], *_visible(saliency))
        return paths[:, : np.isfinite(paths[..., 0]).sum(axis=1).max()]


def onsets(paths: Array) -> Array:
    """When each fixation of (viewers, steps, 3) begins, in ms from the first."""
    spans = paths[..., 2] + SACCADE_MS
    return np.asarray(np.cumsum(spans, axis=-1) - spans)


def _visible(saliency: Array) -> tuple[Array, Array]:
    """The lowest and highest (x, y) that lie inside the bars."""
    columns, rows = np.flatnonzero(saliency.any(axis=0)), np.flatnonzero(saliency.any(axis=1))
    cells, inset = np.array(saliency.shape[::-1]), 0.01
    return (np.array([columns[0], rows[0]]) + inset) / cells, (np.array([columns[-1], rows[-1]]) + 1 - inset) / cells


def stratified(viewers: int, rng: np.random.Generator) -> Array:
    """Uniform numbers (viewers, DRAWS) that cover each column's range evenly: a Latin hypercube.

    Any one viewer is distributed as with independent draws, but the group depends far less on the seed.
    """
    strata = rng.random((viewers, DRAWS)).argsort(axis=0)
    return ((strata + rng.random(strata.shape)) / viewers).astype(np.float32)


class LightGenerator:
    """Reads the page once, then draws the next fixation of all viewers together until their time is up."""

    def __init__(self, model: Model, runtime: Runtime | None) -> None:
        alone = replace(runtime or Runtime(), threads=1)  # a step's operations are too small to be worth sharing
        self._page, self._step = Session(model.read(PAGE), runtime), Session(model.read(STEP), alone)

    def __call__(
        self, saliency: Array, thumbnail: Array, viewers: int, limit_ms: float, rng: np.random.Generator
    ) -> Array:
        keys, base, content, state = self._page.run(saliency=saliency[None], thumbnail=thumbnail[None])
        state = np.repeat(state, viewers, axis=0)
        recent = np.full((viewers, REMEMBERED, 2), NOWHERE, np.float32)
        duration, clock = np.zeros(viewers, np.float32), np.zeros(viewers)
        looking = np.arange(viewers)
        steps: list[Array] = []
        while looking.size:
            uniform, normal = stratified(viewers, rng), rng.standard_normal(viewers, np.float32)
            state[looking], recent[looking], duration[looking] = self._step.run(
                keys=keys,
                base=base,
                content=content,
                state=state[looking],
                recent=recent[looking],
                duration=duration[looking],
                step=np.array([len(steps)]),
                uniform=uniform[looking],
                normal=normal[looking],
            )
            steps.append(np.full((viewers, 3), np.nan))
            steps[-1][looking] = np.column_stack([recent[looking, 0], duration[looking]])
            clock += duration + SACCADE_MS
            looking = np.flatnonzero(clock < limit_ms)
        return np.stack(steps, axis=1)


class PathGanGenerator:
    """Assens et al. 2018. It ignores the map, and must encode a noisy copy of the page for every viewer."""

    def __init__(self, model: Model, runtime: Runtime | None) -> None:
        self._encoder, self._decoder = Session(model.read(ENCODER), runtime), Session(model.read(DECODER), runtime)

    def __call__(
        self, saliency: Array, thumbnail: Array, viewers: int, limit_ms: float, rng: np.random.Generator
    ) -> Array:
        noisy = (thumbnail + PIXEL_NOISE * rng.standard_normal(thumbnail.shape, np.float32) for _ in range(viewers))
        features = np.concatenate([self._encoder.run(thumbnail=picture[None])[0] for picture in noisy])
        nodes = self._decoder.run(features=features)[0]
        paths = np.full((*nodes.shape[:2], 3), np.nan)
        for path, fixations in zip(paths, map(real_fixations, nodes), strict=True):
            path[: len(fixations)] = fixations
        return paths


def real_fixations(nodes: Array) -> Array:
    """PathGAN's (63, 3) x, y and end time, with the original's chance of ending fourth, as (n, 3) x, y and ms."""
    if nodes.shape[1] > 3:
        nodes = nodes[: 1 + np.append(nodes[:, 3] > 0.5, True).argmax()]
    durations = np.diff(np.maximum.accumulate(nodes[:, 2]), prepend=0)
    real = durations >= min(DUMMY_THRESHOLD, durations.max())
    return np.column_stack([nodes[real, :2], np.maximum(durations[real], DUMMY_THRESHOLD) * PATHGAN_MS])


GENERATORS: dict[str, type[LightGenerator | PathGanGenerator]] = {"light": LightGenerator, "pathgan": PathGanGenerator}
