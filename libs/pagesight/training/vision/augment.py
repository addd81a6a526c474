"""Variations of pages, made on the training device. Pages are never mirrored: people read from the top left."""

import torch
from torch import Tensor
from torch.nn import functional

RECOLOURED = 0.3  # the share of pages whose colour channels are shuffled
INVERTED = 0.1  # the share shown as a dark theme
MOSAIC_ZOOM, MOSAIC_SHIFT = 0.4, 0.25
FLAT = 0.2  # the share of a mosaic's pieces that are plain, like margins, bars and sparse designs


def _between(count: int, reach: float, like: Tensor, *shape: int) -> Tensor:
    return reach * (2 * torch.rand(count, *shape, device=like.device) - 1)


def _chance(share: float, like: Tensor) -> Tensor:
    return torch.rand(len(like), 1, 1, 1, device=like.device) < share


class Warp:
    """A random zoom and shift for each of a batch, to apply alike to its images, maps and points.

    `zoom` is the largest logarithm of the scale, and `shift` the largest move as a fraction of the screen.
    """

    def __init__(self, batch: Tensor, zoom: float, shift: float) -> None:
        count = len(batch)
        self.scale = (_between(count, zoom, batch, 1) + _between(count, zoom / 3, batch, 2)).exp()
        self.shift = _between(count, shift, batch, 2)

    def images(self, images: Tensor) -> Tensor:
        """(n, channels, rows, columns). The edges run on into what is uncovered, as backgrounds do."""
        x, y = ((torch.arange(n, device=images.device) + 0.5) / n - 0.5 for n in (images.shape[3], images.shape[2]))
        centres = torch.stack(torch.meshgrid(x, y, indexing="xy"), dim=-1)
        grid = 2 * (centres - self.shift[:, None, None]) / self.scale[:, None, None]
        return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)

    def points(self, points: Tensor) -> Tensor:
        """(n, points, 2) as fractions of the screen."""
        return (points - 0.5) * self.scale[:, None] + 0.5 + self.shift[:, None]


def recolour(images: Tensor) -> Tensor:
    """Other brightness, contrast, saturation and sometimes hues for (n, 3, height, width) from 0 to 1."""
    count = len(images)
    order = torch.rand(count, 3, 1, 1, device=images.device).argsort(dim=1)
    images = torch.where(_chance(RECOLOURED, images), images.gather(1, order.expand_as(images)), images)
    grey = images.mean(dim=1, keepdim=True)
    lightness = torch.where(_chance(INVERTED, images), 0.5 - grey, grey - 0.5)
    saturation, contrast, brightness = (_between(count, reach, images, 1, 1, 1) for reach in (0.3, 0.15, 0.06))
    return (((images - grey) * (1 + saturation) + lightness) * (1 + contrast) + 0.5 + brightness).clamp(0, 1)


def mosaics(pieces: Tensor) -> Tensor:
    """New pages for a teacher to label: each of `pieces` moved, with a band, column or panel of two others."""
    pages = Warp(pieces, MOSAIC_ZOOM / 2, MOSAIC_SHIFT / 3).images(pieces)
    others = Warp(pieces, MOSAIC_ZOOM, MOSAIC_SHIFT).images(pieces)
    for turn in (1, 2):
        other = torch.where(_chance(FLAT, pages), pages[:, :, -1:, :1], others.roll(turn, dims=0))
        panel = _span(pages, 2)[:, None, :, None] & _span(pages, 3)[:, None, None, :]
        pages = torch.where((panel ^ _chance(0.25, pages)) & _chance(0.6, pages), other, pages)
    return recolour(pages)


def _span(images: Tensor, axis: int) -> Tensor:
    """(n, pixels): a run along one axis, which often reaches the screen's edges."""
    centre, half = _between(len(images), 0.5, images, 1), 0.45 + _between(len(images), 0.33, images, 1)
    return (torch.linspace(-0.5, 0.5, images.shape[axis], device=images.device) - centre).abs() < half
