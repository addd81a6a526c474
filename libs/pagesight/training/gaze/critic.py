"""The light generator's Wasserstein critic, conditioned on the page through its map."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from pagesight.training.gaze.generator import MOST_SETS, log_density, read_at

WIDTH = 64
SPAN = 3  # fixations that each of its layers looks back over


class Critic(nn.Module):
    """Scores each fixation by the path up to it. Spectral normalisation keeps it Lipschitz."""

    def __init__(self) -> None:
        super().__init__()
        inputs = (8 + MOST_SETS, WIDTH, WIDTH)
        self.layers = nn.ModuleList(spectral_norm(nn.Conv1d(channels, WIDTH, SPAN)) for channels in inputs)
        self.score = spectral_norm(nn.Conv1d(WIDTH, 1, 1))

    def forward(self, saliency: Tensor, places: Tensor, data_set: Tensor) -> Tensor:
        """Maps (pages, *GRID), paths (pages, viewers, steps, 2) and data sets (pages,), to (pages, viewers, steps)."""
        pages, viewers, steps, _ = places.shape
        density = read_at(log_density(saliency).flatten(2).transpose(1, 2), places.flatten(1, 2))
        saccades = places.diff(dim=2, prepend=torch.full_like(places[:, :, :1], 0.5))
        earliness = (-torch.arange(steps, device=places.device) / 4).exp()[:, None]
        which = functional.one_hot(data_set, MOST_SETS)[:, None, None]
        parts = [4 * places - 2, 6 * saccades, (30 * saccades).tanh(), density.reshape(pages, viewers, steps, 1)]
        parts += [part.expand(pages, viewers, steps, -1) for part in (earliness, which)]
        features = torch.cat(parts, dim=-1).flatten(0, 1).transpose(1, 2)
        for layer in self.layers:
            features = functional.leaky_relu(layer(functional.pad(features, (SPAN - 1, 0))), 0.2)
        scores: Tensor = self.score(features)
        return scores.reshape(pages, viewers, steps)
