"""Pages with their scanpaths and predicted maps, held on the training device."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pagesight.attention.gaze import THUMBNAIL
from pagesight.attention.saliency import GRID
from pagesight.models import Model
from pagesight.training.eyetracking import Page
from pagesight.training.eyetracking.page import read_screens
from pagesight.training.saliency.networks import Generator
from pagesight.training.vision.augment import Warp, recolour
from pagesight.training.vision.encoders import as_images

STEPS = 28  # fixations learnt from in a path: nearly all of five seconds
VIEWERS = 14  # drawn from a page's paths for each batch
ZOOM, SHIFT = 0.12, 0.04


class Batch(NamedTuple):
    saliency: Tensor
    images: Tensor
    places: Tensor
    """(pages, viewers, steps, 2), as fractions of the screen."""
    durations: Tensor
    """(pages, viewers, steps) in ms, or 0 where unknown."""
    real: Tensor
    """(pages, viewers, steps): false past the end of a path."""
    data_set: Tensor


class Examples:
    def __init__(self, sets: Sequence[Sequence[Page]], saliency: Sequence[Model], device: torch.device) -> None:
        pages = [page for each in sets for page in each]
        self.thumbnails = torch.from_numpy(read_screens([page.file for page in pages], THUMBNAIL)).to(device)
        self.saliency = predicted_maps(pages, saliency, device)
        self.data_set = torch.tensor([index for index, each in enumerate(sets) for _ in each], device=device)
        paths = np.full((len(pages), max(len(page.paths) for page in pages), STEPS, 3), np.nan, np.float32)
        for rows, page in zip(paths, pages, strict=True):
            for row, path in zip(rows, page.paths, strict=False):
                row[: len(path)] = np.column_stack([page.to_screen(path[:, :2]), path[:, 2]])[:STEPS]
        self.paths = torch.from_numpy(paths).to(device)

    def __len__(self) -> int:
        return len(self.paths)

    def batch(self, indices: Tensor, augment: bool) -> Batch:
        saliency, images, paths = self.saliency[indices], as_images(self.thumbnails[indices]), self.paths[indices]
        if augment:
            absent = paths[:, :, 0, 0].isnan()
            drawn = (torch.rand(absent.shape, device=absent.device) + absent).argsort()[:, :VIEWERS]
            paths = paths.take_along_dim(drawn[..., None, None], dim=1)
        places = paths[..., :2].nan_to_num(0.5)
        if augment:
            warp = Warp(images, ZOOM, SHIFT)
            images, saliency = recolour(warp.images(images)), warp.images(saliency[:, None])[:, 0]
            saliency = saliency / saliency.sum(dim=(1, 2), keepdim=True)
            places = 1 - (1 - warp.points(places.flatten(1, 2)).abs()).abs().reshape(places.shape)  # back on screen
        real = ~paths[..., 0].isnan()
        return Batch(saliency, images, places, paths[..., 2].nan_to_num(0), real, self.data_set[indices])


@torch.no_grad()
def predicted_maps(pages: Sequence[Page], models: Sequence[Model], device: torch.device) -> Tensor:
    """(pages, *GRID), each from a model whose fold left that page out, or else from the first.

    A model knows its own training pages too well, and would teach the gaze generator to trust maps too much.
    """
    folds = [model.manifest.settings["fold"] for model in models]
    chosen = [
        next((index for index, fold in enumerate(folds) if fold and page.fold(fold[1]) == fold[0]), 0)
        if page.split == "train"
        else 0
        for page in pages
    ]
    maps = torch.zeros(len(pages), *GRID, device=device)
    for index in sorted(set(chosen)):
        generator = Generator.load(models[index]).on(device).eval()
        rows = torch.tensor([row for row, model in enumerate(chosen) if model == index])
        screens = torch.from_numpy(read_screens([pages[row].file for row in rows], generator.size))
        maps[rows] = torch.cat([generator(part.to(device)) for part in screens.split(8)])
    return maps
