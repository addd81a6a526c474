"""From an encoder's three scales to one vector for each cell of a grid, informed by the whole page."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.training.vision.encoders import Encoder, convolution, resize

HEADS = 4
LAYERS = 2
DROPOUT = 0.1


class PageNetwork(nn.Module):
    """Attention over the coarsest scale lets regions compete; the finer scales then place the result.

    `grid` is (rows, columns) of the output. With `guided`, a one-channel map on that grid joins every scale.
    """

    def __init__(self, encoder: Encoder, grid: tuple[int, int], guided: bool = False) -> None:
        super().__init__()
        self.encoder = encoder
        self.width = 64 if encoder.is_large else 32
        widths = [self.width, 2 * self.width, 4 * self.width]
        self.shapes = [(math.ceil(grid[0] / step), math.ceil(grid[1] / step)) for step in (1, 2, 4)]
        self.lateral = nn.ModuleList(
            nn.Sequential(nn.Conv2d(channels, width, 1, bias=False), nn.BatchNorm2d(width))
            for channels, width in zip(encoder.channels, widths, strict=True)
        )
        self.guide = nn.ModuleList(nn.Conv2d(1, width, 5, padding=2) for width in widths if guided)
        # Where a thing is matters as much as what it is: people start at the top left.
        self.position = nn.ParameterList(0.02 * torch.randn(1, width, *self.shapes[2]) for width in widths)
        self.coordinates = nn.Conv2d(2, widths[2], 1)
        self.attention = nn.Sequential(*(_attention_layer(widths[2]) for _ in range(LAYERS)))
        self.narrow = nn.ModuleList(nn.Conv2d(2 * width, width, 1) for width in widths[:2])
        self.refine = nn.ModuleList(nn.Sequential(convolution(w, w), convolution(w, w)) for w in widths[:2])
        axes = torch.meshgrid(*(torch.linspace(-2, 2, cells) for cells in self.shapes[2]), indexing="ij")
        self.register_buffer("axes", torch.stack(axes)[None], persistent=False)

    def forward(self, images: Tensor, guide: Tensor | None = None) -> Tensor:
        """(n, 3, height, width) from 0 to 1, and perhaps (n, 1, *grid), to (n, `width`, *grid)."""
        scales = []
        for index, (features, shape) in enumerate(zip(self.encoder(images), self.shapes, strict=True)):
            scale = resize(self.lateral[index](features), shape) + resize(self.position[index], shape)
            if guide is not None:
                scale = scale + self.guide[index](guide)
                guide = functional.avg_pool2d(guide, 2)
            scales.append(scale)
        tokens = (scales[2] + self.coordinates(self.axes)).flatten(2).transpose(1, 2)
        merged: Tensor = self.attention(tokens).transpose(1, 2).reshape(scales[2].shape)
        for index in (1, 0):
            merged = self.refine[index](scales[index] + resize(self.narrow[index](merged), self.shapes[index]))
        return merged


def _attention_layer(width: int) -> nn.Module:
    layer = nn.TransformerEncoderLayer(width, HEADS, 2 * width, DROPOUT, batch_first=True, norm_first=True)
    layer.self_attn.dropout = 0  # it would rule out the fused kernel
    return layer
