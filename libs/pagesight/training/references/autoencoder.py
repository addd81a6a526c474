"""The convolutional autoencoder of section 5.1, over label and depth masks."""

from typing import cast

import torch
from torch import Tensor, nn

from pagesight.layout.energies.masks import CHANNELS
from pagesight.layout.references.index import GRID

WIDTHS = (24, 48, 64)  # channels at a half, a quarter and an eighth of the grid
CODE_SIZE = 64
EMPTY_LOGIT = -3.0  # where the output starts: most cells of most masks are empty
SMALLEST = (GRID[0] // 8, GRID[1] // 8)


class Encoder(nn.Module):
    """Seven convolutions: masks (B, 7, rows, columns) to codes (B, 64). The last spans all that is left of the grid."""

    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, width in zip((CHANNELS, *WIDTHS), WIDTHS, strict=False):
            layers += _activated(nn.Conv2d(before, width, 4, stride=2, padding=1), width)
            layers += _activated(nn.Conv2d(width, width, 3, padding=1), width)
        self.layers = nn.Sequential(*layers, nn.Conv2d(WIDTHS[-1], CODE_SIZE, SMALLEST), nn.Flatten())
        self.register_buffer("scale", torch.ones(()))  # set after training, to give distances a known size

    def forward(self, masks: Tensor) -> Tensor:
        return cast(Tensor, self.layers(masks)) * self.scale


def decoder() -> nn.Module:
    """Codes back to the logits of masks. Only training uses it."""
    layers: list[nn.Module] = [nn.Unflatten(1, (CODE_SIZE, 1, 1))]
    layers += _activated(nn.ConvTranspose2d(CODE_SIZE, WIDTHS[2], SMALLEST), WIDTHS[2])
    layers += _activated(nn.ConvTranspose2d(WIDTHS[2], WIDTHS[1], 4, stride=2, padding=1), WIDTHS[1])
    layers += _activated(nn.ConvTranspose2d(WIDTHS[1], WIDTHS[0], 4, stride=2, padding=1), WIDTHS[0])
    last = nn.ConvTranspose2d(WIDTHS[0], CHANNELS, 4, stride=2, padding=1)
    nn.init.constant_(cast(Tensor, last.bias), EMPTY_LOGIT)
    return nn.Sequential(*layers, last)


def _activated(layer: nn.Module, channels: int) -> list[nn.Module]:
    return [layer, nn.BatchNorm2d(channels), nn.ReLU()]
