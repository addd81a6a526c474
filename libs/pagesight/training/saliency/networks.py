"""SalGAN's two generators, the paper's and the light one, and its discriminator (Pan et al. 2017)."""

import math
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.attention.saliency import GENERATOR, GRID
from pagesight.models import Model
from pagesight.training.export import load_weights, to_onnx
from pagesight.training.vision.encoders import FINEST_STRIDE, Encoder, Pretrained, as_images, resize
from pagesight.training.vision.network import PageNetwork
from pagesight.training.vision.vgg import GROUPS, VGG16, Vgg16, stack

PAPER_SIZE = (256, 192)
# Every page that the light generator learns from is interpolated by a warp, which on average gives each neighbour this
# share of a pixel. Served screens get the same, since it has never seen sharper ones.
SOFTENING = 0.05
FLOOR = 1e-9  # keeps every cell's probability positive, since zero marks a bar


class Generator(nn.Module):
    """Subclasses give logits. With `sigmoid` they are each pixel's own, as in the paper; otherwise a softmax's."""

    encoder: Encoder | Vgg16
    shape = GRID
    """Rows and columns of the logits."""

    def __init__(self, size: tuple[int, int], sigmoid: bool) -> None:
        super().__init__()
        self.size, self.sigmoid = size, sigmoid

    @staticmethod
    def build(encoder: str, size: tuple[int, int], sigmoid: bool, pretrained: Pretrained) -> "Generator":
        if encoder == VGG16:
            return VggGenerator(size, sigmoid, pretrained)
        return LightGenerator(Encoder(encoder, size, pretrained), size, sigmoid)

    @staticmethod
    def load(model: Model) -> "Generator":
        settings = model.manifest.settings
        generator = Generator.build(settings["encoder"], tuple(settings["input_size"]), settings["sigmoid"], False)
        load_weights(generator, model.read(GENERATOR))
        return generator

    def logits(self, images: Tensor) -> Tensor:
        """(n, 3, height, width) from 0 to 1, to (n, 1, rows, columns)."""
        raise NotImplementedError

    def picture(self, logits: Tensor) -> Tensor:
        """The map from 0 to 1, as the discriminator sees it."""
        return logits.sigmoid() if self.sigmoid else (logits - logits.amax(dim=(2, 3), keepdim=True)).exp()

    def probabilities(self, logits: Tensor) -> Tensor:
        """(n, *GRID), each summing to 1."""
        picture = resize(self.picture(logits.float()), GRID)[:, 0] + FLOOR
        return picture / picture.sum(dim=(1, 2), keepdim=True)

    def forward(self, screen: Tensor) -> Tensor:
        """What is served: uint8 (n, height, width, 3) to probabilities."""
        return self.probabilities(self.logits(as_images(screen)))

    def export(self, screen: Tensor) -> bytes:
        """ONNX, checked on a uint8 `screen` (1, height, width, 3) of the generator's size."""
        return to_onnx(self, [{"screen": screen}], ["saliency"], half=True, keep_names=True)

    def on(self, device: torch.device) -> Self:
        return self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]


class LightGenerator(Generator):
    def __init__(self, encoder: Encoder, size: tuple[int, int], sigmoid: bool) -> None:
        super().__init__(size, sigmoid)
        grid = math.ceil(size[1] / FINEST_STRIDE), math.ceil(size[0] / FINEST_STRIDE)
        self.network = PageNetwork(encoder, grid)
        self.head = nn.Conv2d(self.network.width, 1, 5, padding=2, padding_mode="replicate")

    @property
    def encoder(self) -> Encoder:  # type: ignore[override]
        return self.network.encoder

    def logits(self, images: Tensor) -> Tensor:
        features = self.network(resize(images, self.size[::-1], smooth=True))
        with torch.autocast(images.device.type, enabled=False):  # bfloat16 would leave steps in the map
            return resize(self.head(features.float()), GRID)

    def forward(self, screen: Tensor) -> Tensor:
        line = torch.tensor([SOFTENING, 1 - 2 * SOFTENING, SOFTENING], device=screen.device)
        kernel = (line[:, None] * line).repeat(3, 1, 1, 1)
        images = functional.conv2d(functional.pad(as_images(screen), (1, 1, 1, 1), "replicate"), kernel, groups=3)
        return self.probabilities(self.logits(images))


class VggGenerator(Generator):
    """VGG-16's convolutions, and a decoder that mirrors them: 31.8 million parameters."""

    def __init__(self, size: tuple[int, int], sigmoid: bool, pretrained: Pretrained) -> None:
        super().__init__(size, sigmoid)
        self.encoder = Vgg16(size, pretrained)
        self.shape = self.encoder.shape
        mirrored = stack(GROUPS[-1][0], GROUPS[::-1], lambda: nn.Upsample(scale_factor=2))
        self.decoder = nn.Sequential(mirrored, nn.Conv2d(GROUPS[0][0], 1, 1))

    def logits(self, images: Tensor) -> Tensor:
        logits: Tensor = self.decoder(self.encoder(resize(images, self.shape, smooth=True)))
        return logits.float()


class Discriminator(nn.Module):
    """Tells recorded maps from generated ones, given the page. It gives a logit, so its sigmoid is in the loss."""

    def __init__(self) -> None:
        super().__init__()
        shapes = [(4, 3, 1), (3, 32, 3), (32, 64, 3), (64, 64, 3), (64, 64, 3), (64, 64, 3)]
        self.convolutions = nn.ModuleList(nn.Conv2d(*shape, padding=shape[2] // 2) for shape in shapes)
        cells = math.prod(PAPER_SIZE) // 64
        self.dense = nn.Sequential(nn.Linear(64 * cells, 100), nn.Tanh(), nn.Linear(100, 2), nn.Tanh(), nn.Linear(2, 1))

    def forward(self, images: Tensor, pictures: Tensor) -> Tensor:
        """Pages (n, 3, height, width) and their maps (n, 1, rows, columns), both from 0 to 1, to (n,)."""
        features = torch.cat([resize(part, PAPER_SIZE[::-1]) for part in (images, pictures)], dim=1)
        for index, convolution in enumerate(self.convolutions):
            features = convolution(features).relu()
            if index % 2:
                features = functional.max_pool2d(features, 2)
        verdicts: Tensor = self.dense(features.flatten(1))
        return verdicts[:, 0].float()

    def export(self) -> bytes:
        example = {"images": torch.rand(1, 3, *PAPER_SIZE[::-1]), "pictures": torch.rand(1, 1, *PAPER_SIZE[::-1])}
        return to_onnx(self, [example], ["verdict"], keep_names=True)
