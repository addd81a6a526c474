"""Optimisers, precision and batches, as the saliency and gaze trainers use them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from pagesight.errors import BadModel
from pagesight.training.loop import Epoch
from pagesight.training.vision.encoders import Encoder

WARM_UP = 0.05  # of the steps
WEIGHT_DECAY = 0.05
LARGEST_GRADIENT = 2.0
SAVE_EVERY = {"cpu": 1, "cuda": 5}  # epochs: on a GPU, a large model takes as long to save as to train for one
CHECKPOINTS = "checkpoints"  # the folder, inside a model's, that holds them


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """bfloat16, where the hardware has it."""
    native = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def adamw(module: nn.Module, encoder: nn.Module, rate: float, encoder_share: float) -> torch.optim.Optimizer:
    """AdamW in which the pretrained `encoder` moves at only a share of the rate."""
    if isinstance(encoder, Encoder) and next(encoder.parameters()).is_cpu:
        encoder.freeze_costly_layers()
    slow = set(encoder.parameters())
    groups = [
        {"params": [parameter for parameter in module.parameters() if parameter not in slow], "lr": rate},
        {"params": list(encoder.parameters()), "lr": rate * encoder_share},
    ]
    return torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=next(module.parameters()).is_cuda)


def warmed_up(optimiser: torch.optim.Optimizer, steps: int, decay: bool = True) -> torch.optim.lr_scheduler.LRScheduler:
    """A rate that rises over the first of `steps` and, with `decay`, falls to nothing along a cosine."""

    def share(step: int) -> float:
        falling = (1 + math.cos(math.pi * step / steps)) / 2 if decay else 1
        return min(1, (step + 1) / (WARM_UP * steps + 1)) * falling

    return torch.optim.lr_scheduler.LambdaLR(optimiser, share)


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    """One step against `loss`, for this optimiser's parameters only."""
    parameters = [p for group in optimiser.param_groups for p in group["params"] if p.requires_grad]
    optimiser.zero_grad()
    loss.backward(inputs=parameters)
    nn.utils.clip_grad_norm_(parameters, LARGEST_GRADIENT)
    optimiser.step()


def batches(epoch: Epoch, count: int, size: int, device: torch.device) -> Iterator[Tensor]:
    """Shuffled indices of `count` pages. The last batch is filled from the first, so that all have one shape."""
    order = torch.as_tensor(epoch.rng.permutation(count), device=device)
    size = min(size, count)
    for start in range(0, count, size):
        yield order.roll(-start)[:size]


def mean_loss(losses: Iterable[Tensor]) -> float:
    """Run an epoch's steps, reading their losses from the device only once."""
    mean = float(torch.stack([loss.detach() for loss in losses]).mean())
    if not math.isfinite(mean):
        raise BadModel("Training diverged: the loss is no longer finite.", fix="Lower --rate.")
    return mean


class Lengths(Protocol):
    @property
    def epochs(self) -> int: ...

    @property
    def adversarial_epochs(self) -> int: ...


class Staged(Protocol):
    """A GAN's trainer."""

    @property
    def recipe(self) -> Lengths: ...

    def run(self, adversarial: bool, checkpoint: Path, seed: int, description: str) -> None:
        """One stage, resumed from its checkpoint if there is one."""

    def score(self) -> str:
        """How it now does on the val pages, or nothing."""


def run_stages(trainer: Staged, out: Path, seed: int, description: str) -> dict[str, str]:
    """The content stage and then the adversarial one. Returns a line about each for the model's card."""
    facts = {}
    for stage, count in (("content", trainer.recipe.epochs), ("adversarial", trainer.recipe.adversarial_epochs)):
        if count:
            trainer.run(stage == "adversarial", out / CHECKPOINTS / f"{stage}.pt", seed, description)
            facts[f"{stage.title()} stage"] = "; ".join(filter(None, [f"{count} epochs", trainer.score()]))
    return facts
