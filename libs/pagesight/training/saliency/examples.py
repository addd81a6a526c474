"""Pages and their fixations, held on the training device, and the batches drawn from them."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pagesight.training.eyetracking import Page
from pagesight.training.eyetracking.page import SIGMA_PX, read_screens
from pagesight.training.saliency.networks import Generator
from pagesight.training.vision.augment import Warp, mosaics, recolour
from pagesight.training.vision.encoders import as_images
from pagesight.training.vision.fitting import mixed_precision

ZOOM, SHIFT = 0.15, 0.06  # modest, because where a thing is decides much of the attention it gets
NOWHERE = -9.0  # pads the lists of fixations: too far off the screen to count
FAINTEST_LOG = -30  # tails stop here: subnormal numbers are slow, and a map stays defined with no fixation on it


class Examples:
    def __init__(self, pages: Sequence[Page], device: torch.device) -> None:
        self.screens = torch.from_numpy(read_screens([page.file for page in pages])).to(device)
        points = [torch.tensor(page.to_screen(page.points), dtype=torch.float32) for page in pages]
        self.points = pad_sequence(points, batch_first=True, padding_value=NOWHERE).to(device)
        self.sigma = torch.stack([torch.tensor(SIGMA_PX / page.screen_size).float() for page in pages]).to(device)

    def __len__(self) -> int:
        return len(self.screens)

    def batch(self, indices: Tensor, shape: tuple[int, int], augment: bool) -> tuple[Tensor, Tensor]:
        """Images (n, 3, height, width) from 0 to 1, and their recorded maps as probabilities (n, *shape)."""
        images, points = as_images(self.screens[indices]), self.points[indices]
        if augment:
            warp = Warp(images, ZOOM, SHIFT)
            images, points = recolour(warp.images(images)), warp.points(points)
        return images, density(points, self.sigma[indices], shape)


def density(points: Tensor, sigma: Tensor, shape: tuple[int, int]) -> Tensor:
    """A Gaussian of `sigma` (n, 2) on each of `points` (n, points, 2), all in fractions of the screen."""
    across, down = (
        ((torch.arange(cells, device=points.device) + 0.5) / cells - points[..., axis, None])
        / sigma[:, axis, None, None]
        for axis, cells in enumerate(shape[::-1])
    )
    across, down = ((-(each**2) / 2).clamp(min=FAINTEST_LOG).exp() for each in (across, down))
    maps = down.transpose(1, 2) @ across
    return maps / maps.sum(dim=(1, 2), keepdim=True)


class Distillation:
    """Endless new pages, made of recorded and unlabelled ones, with maps from larger models."""

    def __init__(self, teachers: Sequence[Generator], examples: Examples, unlabelled: Sequence[Path]) -> None:
        self.device = examples.screens.device
        self.teachers = [teacher.on(self.device).eval() for teacher in teachers]
        extra = [torch.from_numpy(read_screens(unlabelled)).to(self.device)] if unlabelled else []
        self.screens = torch.cat([examples.screens, *extra])

    @torch.no_grad()
    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """Images from 0 to 1, and maps on `GRID`. One teacher a batch teaches, on average, what all would."""
        images = mosaics(as_images(self.screens[torch.randint(len(self.screens), (count,), device=self.device)]))
        teacher = self.teachers[int(torch.randint(len(self.teachers), ()))]
        with mixed_precision(self.device):
            logits = teacher.logits(images)
        return images, teacher.probabilities(logits)
