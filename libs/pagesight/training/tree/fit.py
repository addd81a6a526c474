"""The training loop of the tree network. It needs only tables of facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from pagesight.training.loop import best_device, epochs
from pagesight.training.tree.loss import tree_loss
from pagesight.training.tree.network import TreeNetwork
from pagesight.training.tree.optimiser import Muon
from pagesight.training.tree.questions import BATCHES_SORTED_TOGETHER, Batch, batches
from pagesight.tree.columns import Table

LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
WARM_UP = 0.02  # share of the steps
COOL_DOWN = 0.7  # the share of the steps, at the end, over which the rate falls to nothing
LARGEST_GRADIENT = 2.0
THINNEST_MATRIX = 16  # heads with a few outputs are left to Adam
GPU_FEEDERS = 5  # processes that make up pages fast enough to keep a GPU busy


@dataclass(frozen=True)
class Recipe:
    members: int = 1
    width: int = 96
    depth: int = 6
    epochs: int = 24
    steps: int = 1024
    """In each epoch."""
    batch: int = 32
    seed: int = 0


class Pools(Dataset[list[Batch]]):
    """One epoch's batches, a pool at a time. Each pool has its own seed, so any number of processes make the same."""

    def __init__(self, pages: Sequence[Table], recipe: Recipe, seed: int) -> None:
        self.pages, self.recipe, self.seed = pages, recipe, seed

    def __len__(self) -> int:
        return -(-self.recipe.steps // BATCHES_SORTED_TOGETHER)

    def __getitem__(self, index: int) -> list[Batch]:
        count = min(BATCHES_SORTED_TOGETHER, self.recipe.steps - index * BATCHES_SORTED_TOGETHER)
        return list(islice(batches(self.pages, self.recipe.batch, np.random.default_rng([self.seed, index])), count))


def fit(pages: Sequence[Table], recipe: Recipe, checkpoint: Path) -> TreeNetwork:
    """Train on full tables in depth-first order, resuming from `checkpoint` if it exists."""
    device = best_device()
    on_gpu = device.type == "cuda"
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.set_flush_denormal(True)  # the features are full of tiny exponentials, which processors are slow to add
    torch.manual_seed(recipe.seed)
    network = TreeNetwork(recipe.members, recipe.width, recipe.depth).to(device)
    matrices = [p for p in network.parameters() if min(p.shape[1:]) >= THINNEST_MATRIX]
    others = [p for p in network.parameters() if min(p.shape[1:]) < THINNEST_MATRIX]
    muon = Muon(matrices, LEARNING_RATE, WEIGHT_DECAY)
    adam = torch.optim.Adam(others, LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    described = f"{recipe}, {len(pages)} pages of {sum(map(len, pages))} rows"
    for epoch in epochs(
        recipe.epochs, {"network": network, "muon": muon, "adam": adam}, checkpoint, recipe.seed, described
    ):
        pools = Pools(pages, recipe, int(epoch.rng.integers(2**62)))
        loader = DataLoader(pools, batch_size=None, num_workers=GPU_FEEDERS if on_gpu else 0, collate_fn=list)
        total = torch.zeros((), device=device)
        for step, batch in enumerate((batch for pool in loader for batch in pool), epoch.index * recipe.steps):
            tables, answers = (torch.from_numpy(part).to(device, non_blocking=True) for part in batch)
            logits, guess = network(tables)
            loss = tree_loss(logits, guess, tables, answers)
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
            for optimiser in (muon, adam):
                for group in optimiser.param_groups:
                    group["lr"] = _rate((step + 0.5) / (recipe.epochs * recipe.steps))
                optimiser.step()
            total += loss.detach()
        epoch.status = f"loss {total.item() / recipe.steps:.3f}"
    return network.cpu().eval()


def _rate(progress: float) -> float:
    return LEARNING_RATE * min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)
