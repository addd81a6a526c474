"""Image encoders that give features at three scales. timm is imported only where a public one is built."""

import math
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.errors import InvalidInput

TINY = "tiny"
"""A few convolutions with no public weights, for smoke tests: it needs neither timm nor a download."""
FINEST_STRIDE = 8  # pixels to a cell of the finest features that are used
LARGE = 8_000_000  # parameters; such an encoder gets a wider network over it and a gentler learning rate
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

Pretrained = bool | Path
"""Whether to download the public weights, or a safetensors file that holds them."""


def as_images(screens: Tensor) -> Tensor:
    """8-bit (n, height, width, 3) as floats from 0 to 1, (n, 3, height, width)."""
    return screens.permute(0, 3, 1, 2).float() / 255


def resize(images: Tensor, shape: tuple[int, int], smooth: bool = False) -> Tensor:
    """(n, channels, rows, columns) at another `shape`. With `smooth`, shrunk as Pillow does it in serving."""
    if tuple(images.shape[2:]) == shape:
        return images
    return functional.interpolate(images, shape, mode="bilinear", antialias=smooth)


class Standardise(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(IMAGENET_MEAN).view(3, 1, 1), persistent=False)
        self.register_buffer("scale", 1 / torch.tensor(IMAGENET_STD).view(3, 1, 1), persistent=False)

    def forward(self, images: Tensor) -> Tensor:
        return (images - self.mean) * self.scale


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


class Tiny(nn.Module):
    channels = (16, 24, 32)

    def __init__(self) -> None:
        super().__init__()
        first = nn.Sequential(nn.AvgPool2d(4), convolution(3, 16, 2))
        self.stages = nn.ModuleList([first, convolution(16, 24, 2), convolution(24, 32, 2)])

    def forward(self, features: Tensor) -> list[Tensor]:
        return [features := stage(features) for stage in self.stages]


class Encoder(nn.Module):
    """Images from 0 to 1 in, three feature maps out, finest first. `name` is `tiny` or any of timm's models."""

    def __init__(self, name: str, size: tuple[int, int], pretrained: Pretrained) -> None:
        super().__init__()
        self.shape = size[1], size[0]
        self.standardise = Standardise()
        self.body: Any
        if name == TINY:
            self.body, self.channels, self.terms = Tiny(), list(Tiny.channels), "no public weights"
            return
        options: dict[str, Any] = {"out_indices": (-3, -2, -1)}
        if vit := re.match(r"vit_.*patch([1-9]\d*)", name):  # one scale, so three depths stand in for three
            patch = int(vit[1])
            self.shape = round(size[1] / patch) * patch, round(size[0] / patch) * patch
            options = {"out_indices": (-7, -4, -1), "img_size": self.shape}
        self.body = public_features(name, pretrained, **options)
        self.channels, self.terms = self.body.feature_info.channels(), licence(self.body)

    @property
    def is_large(self) -> bool:
        return sum(parameter.numel() for parameter in self.parameters()) > LARGE

    @torch.no_grad()
    def freeze_costly_layers(self) -> None:
        """Depthwise filters and the layers finer than `FINEST_STRIDE`: on a CPU, half of the time of training."""

        def visit(layer: nn.Module, _: object, output: Tensor) -> None:
            if getattr(layer, "groups", 1) > 1 or output.shape[2] > math.ceil(self.shape[0] / FINEST_STRIDE):
                layer.requires_grad_(False)

        layers = (layer for layer in self.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d))
        with ExitStack() as hooks:
            for layer in layers:
                hooks.enter_context(layer.register_forward_hook(visit))
            self.eval()(torch.zeros(1, 3, *self.shape))

    def forward(self, images: Tensor) -> list[Tensor]:
        return list(self.body(self.standardise(resize(images, self.shape))))


def public_features(name: str, pretrained: Pretrained, **options: Any) -> Any:
    """timm's model of that name, without its classifier."""
    import timm

    if isinstance(pretrained, Path):
        options["pretrained_cfg_overlay"] = {"file": str(pretrained)}
    try:
        return timm.create_model(name, pretrained=bool(pretrained), features_only=True, **options)
    except (RuntimeError, OSError, ValueError) as error:
        fix = "Name one of timm's models. Offline, give its safetensors file with --encoder-weights."
        raise InvalidInput(f"The encoder {name} cannot be built: {error}", fix=fix) from error


def licence(body: Any) -> str:
    """The terms of a timm model's weights, as timm states them."""
    config = body.pretrained_cfg
    imagenet = any(tag in (config.get("tag") or "") for tag in ("in1k", "in12k", "in21k", "in22k"))
    caveat = "; trained on ImageNet, whose images are offered for non-commercial research" if imagenet else ""
    return f"{config.get('license') or 'no licence stated'}{caveat}"
