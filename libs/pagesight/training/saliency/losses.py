"""SalGAN's content and adversarial losses."""

import torch
from torch import Tensor
from torch.nn import functional

AVERAGED = 4  # the paper compares maps after averaging 4x4 pixels


def peak_to_one(maps: Tensor) -> Tensor:
    """Probabilities (n, rows, columns) as pictures (n, 1, rows, columns) from 0 to 1."""
    return (maps / maps.amax(dim=(1, 2), keepdim=True))[:, None]


def cross_entropy(pictures: Tensor, truth: Tensor) -> Tensor:
    """The paper's content loss, between (n, 1, rows, columns) from 0 to 1."""
    ours, theirs = (functional.avg_pool2d(each, AVERAGED).clamp(0, 1) for each in (pictures, truth))
    return functional.binary_cross_entropy(ours, theirs)


def correlation(maps: Tensor, truth: Tensor) -> Tensor:
    """Pearson's CC of each pair of (n, rows, columns)."""
    ours, theirs = (each.flatten(1) - each.mean(dim=(1, 2))[:, None] for each in (maps, truth))
    return functional.cosine_similarity(ours, theirs)


def kl_and_cc(maps: Tensor, truth: Tensor) -> Tensor:
    """The light content loss, between probabilities: KL weighs the faint regions and CC the peaks."""
    divergence = (torch.xlogy(truth, truth) - truth * maps.log()).sum(dim=(1, 2))
    return (divergence + 1 - correlation(maps, truth)).mean()


def adversarial(verdicts: Tensor, real: bool) -> Tensor:
    """Cross entropy of the discriminator's logits against one answer."""
    return functional.softplus(-verdicts if real else verdicts).mean()
