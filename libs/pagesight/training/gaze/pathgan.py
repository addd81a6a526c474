"""PathGAN's networks (Assens et al. 2018) and the 63-node paths of Corradini et al. (section 3.2)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.arrays import Array
from pagesight.attention.gaze import PATHGAN_MS
from pagesight.training.vision.encoders import Pretrained, as_images
from pagesight.training.vision.vgg import GROUPS, Vgg16

NODES = 63
SIZE = (224, 224)
FEATURES = GROUPS[-1][0] * 7 * 7
WIDTH = 1000
LAYERS = 3
DUMMY_TIME = 1e-4  # of the viewing time: the "negligible constant" that a dummy node adds


def with_dummy_nodes(path: Array) -> Array:
    """(n, 3) x, y and ms as (NODES, 3) x, y and end time, with the longer saccades split by more dummy nodes."""
    path = path[:NODES]
    travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path[:, :2], axis=0).T) + 1e-9))
    slots = np.arange(len(path)) + np.round((NODES - len(path)) * travelled / max(travelled[-1], 1e-9)).astype(int)
    durations = np.full(NODES, DUMMY_TIME)
    durations[slots] = path[:, 2] / PATHGAN_MS
    places = [np.interp(np.arange(NODES), slots, path[:, axis]) for axis in (0, 1)]
    return np.column_stack([*places, np.minimum(np.cumsum(durations), 1)])


def with_end_of_path(path: Array) -> Array:
    """The original's (NODES, 4): the last fixation repeats, and the fourth column is 1 from it on."""
    path = path[:NODES]
    nodes = np.column_stack([path[:, :2], np.minimum(np.cumsum(path[:, 2]) / PATHGAN_MS, 1), np.zeros(len(path))])
    nodes[-1, 3] = 1
    return np.pad(nodes, ((0, NODES - len(path)), (0, 0)), mode="edge")


class PageEncoder(nn.Module):
    """Frozen VGG-16, which the generator and the discriminator share: 8-bit levels (n, height, width, 3) in."""

    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        self.vgg = Vgg16(SIZE, pretrained).requires_grad_(False)

    def forward(self, thumbnail: Tensor) -> Tensor:
        return functional.max_pool2d(self.vgg(as_images(thumbnail)), 2).flatten(1)


class Recurrent(nn.Module):
    """LSTMs over (n, NODES, inputs), each followed by batch normalisation except in the Wasserstein variant."""

    def __init__(self, inputs: int, width: int, normalised: bool) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.LSTM(n, width, batch_first=True) for n in [inputs] + [width] * (LAYERS - 1))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) if normalised else nn.Identity() for _ in range(LAYERS))

    def forward(self, sequence: Tensor) -> Tensor:
        for layer, norm in zip(self.layers, self.norms, strict=True):
            sequence = norm(layer(sequence)[0].transpose(1, 2)).transpose(1, 2)
        return sequence


class PathGenerator(nn.Module):
    def __init__(self, outputs: int, normalised: bool, width: int = WIDTH) -> None:
        super().__init__()
        self.dense = nn.Linear(FEATURES, width)
        self.recurrent = Recurrent(width, width, normalised)
        self.output = nn.Linear(width, outputs)

    def forward(self, features: Tensor) -> Tensor:
        """(n, FEATURES) to (n, NODES, outputs), each from 0 to 1."""
        page = self.dense(features / features.norm(dim=1, keepdim=True).clamp(min=1e-6))
        nodes: Tensor = self.output(self.recurrent(page[:, None].repeat(1, NODES, 1)))
        return nodes.float().sigmoid()


class PathDiscriminator(nn.Module):
    def __init__(self, inputs: int, normalised: bool, width: int = WIDTH) -> None:
        super().__init__()
        self.dense = nn.Linear(FEATURES, width)
        self.path = nn.LSTM(inputs, width // 2, batch_first=True)
        self.recurrent = Recurrent(width + width // 2, width, normalised)
        self.output = nn.Linear(width, 1)

    def forward(self, features: Tensor, nodes: Tensor) -> Tensor:
        """A logit, or the critic's score, for each of n paths: the mean over its nodes."""
        page = self.dense(functional.normalize(features))[:, None].expand(-1, NODES, -1)
        scores: Tensor = self.output(self.recurrent(torch.cat([page, self.path(nodes)[0]], dim=2)))
        return scores.float().mean(dim=(1, 2))
