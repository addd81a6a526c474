"""`pagesight train layout`: from finished pages to the layout prior."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.lr_scheduler import LambdaLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from pagesight.design import Design
from pagesight.errors import InvalidInput
from pagesight.layout.generate import features as f
from pagesight.layout.generate.prior import GRAPH, KIND
from pagesight.layout.generate.structure import FIRST_NODE
from pagesight.models import Model, write_model
from pagesight.training.export import to_onnx
from pagesight.training.layout.card import card
from pagesight.training.layout.examples import MOST_ELEMENTS, Example, Page, examples, vary
from pagesight.training.layout.network import PriorNetwork
from pagesight.training.loop import Stateful, best_device, epochs

Batch = list[Tensor]
WARM_UP, COOL_DOWN = 0.03, 0.7  # as shares of a run
ALIGNED_PX = 1.6
FAR_PAIR_WEIGHT = 0.1  # lines shared with neighbours, frames and margins matter most
STATUS = "distances {:.3f}, structure {:.3f}, lines {:.3f}, soundness {:.3f}"


@dataclass(frozen=True)
class Recipe:
    epochs: int = 14
    seed: int = 0
    pages_per_batch: int = 32
    width: int = 144
    layers: int = 5
    dropout: float = 0.0
    learning_rate: float = 2.5e-3
    weight_decay: float = 0.1


class Batches(Dataset[list[Batch]]):
    """Every batch of a run, each made from its own seed and from pages of about one size, in two stages."""

    def __init__(self, pages: Sequence[Page], recipe: Recipe) -> None:
        self.pages, self.recipe = pages, recipe
        self.per_epoch = -(-len(pages) // recipe.pages_per_batch)
        self.sizes = np.array([len(page.facts) for page in pages])

    def __getitem__(self, step: int) -> list[Batch]:
        epoch, index = divmod(step, self.per_epoch)
        shuffle = np.random.default_rng([self.recipe.seed, epoch])
        by_size = np.argsort(self.sizes * np.exp(shuffle.normal(0, 0.12, len(self.pages))))
        chosen = np.array_split(by_size, self.per_epoch)[shuffle.permutation(self.per_epoch)[index]]
        rng = np.random.default_rng([self.recipe.seed, epoch, index])
        small = by_size[: len(by_size) // 4 + 1]
        varied = [vary(self.pages[i], self.pages[rng.choice(small)], rng) for i in chosen]
        return [collate(stage) for stage in zip(*(examples(page, rng) for page in varied), strict=True)]


def collate(batch: Sequence[Example]) -> Batch:
    longest = max(len(example.nodes) for example in batch)
    tensors = []
    for name, fill in zip(Example._fields, (0, -1, np.nan, np.nan, np.nan, np.nan), strict=True):
        arrays = [getattr(example, name) for example in batch]
        padded = np.full((len(batch), *[longest] * (arrays[0].ndim - 1), arrays[0].shape[-1]), fill, np.float32)
        for row, array in zip(padded, arrays, strict=True):
            row[: array.shape[0], : array.shape[1]] = array
        tensors.append(torch.from_numpy(padded))
    return tensors


def losses(network: torch.nn.Module, batch: Batch) -> Tensor:
    """(4,) pinball loss of the quantities; cross-entropy of pairs and spans, of shared lines, and of soundness."""
    nodes, links, quantities, lines, sound, pairs = batch
    with torch.autocast(
        nodes.device.type, torch.bfloat16, enabled=nodes.is_cuda or torch.cpu._is_avx512_bf16_supported()
    ):
        quantiles, logits, soundness = network(nodes, links)
    miss = quantities.nan_to_num()[..., None] - quantiles
    levels = torch.linspace(f.QUANTILES[0], f.QUANTILES[-1], len(f.QUANTILES), device=miss.device)
    pinball = _mean(torch.maximum(levels * miss, (levels - 1) * miss).sum(-1), quantities.isfinite().float())

    index = links[..., f.INDEX]
    steps = index[:, None] - index[:, :, None]
    entropy = binary_cross_entropy_with_logits(logits[..., : f.SPANS.stop], pairs.nan_to_num(), reduction="none")
    structure = _mean(entropy.sum(-1), pairs[..., f.BESIDE].isfinite() * steps.abs().clamp(min=1).rsqrt())
    entropy = binary_cross_entropy_with_logits(soundness[..., None], sound.nan_to_num(), reduction="none")
    criticism = _mean(entropy, sound.isfinite().float())

    apart = (lines[:, :, None] - lines[:, None]).abs()
    near = (index < FIRST_NODE)[:, :, None]
    for column in (f.UP, f.FRAME, f.PREVIOUS):
        near = near | (index[:, :, None] == links[:, None, :, column])
    weight = (torch.where(near, 1, FAR_PAIR_WEIGHT) * (steps > 0))[..., None] * apart.isfinite()
    entropy = binary_cross_entropy_with_logits(logits[..., f.LINES], (apart < ALIGNED_PX).float(), reduction="none")
    return torch.stack([pinball, structure, _mean(entropy, weight), criticism])


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _loader(batches: Batches, first_epoch: int, on_gpu: bool) -> Iterator[list[Batch]]:
    steps = range(first_epoch * batches.per_epoch, batches.recipe.epochs * batches.per_epoch)
    workers = (os.cpu_count() or 1) - 1 if on_gpu else 0
    loader = DataLoader(batches, None, sampler=steps, num_workers=workers, generator=torch.Generator())
    return iter(loader)


def _optimisers(network: PriorNetwork, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, which it trains in fewer steps, and AdamW for the rest."""
    hidden = {id(p): p for p in network.layers.parameters() if p.ndim == 2}
    rest = [p for p in network.parameters() if id(p) not in hidden]
    rate, decay = recipe.learning_rate, recipe.weight_decay
    return [
        torch.optim.Muon(hidden.values(), rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, rate, weight_decay=decay / 10, fused=True),
    ]


def _pace(steps: int, step: int) -> float:
    """The learning rate's factor: a short warm-up, then a plateau, then down to nothing."""
    return min((step + 1) / (WARM_UP * steps + 1), 1, (1 - step / steps) / COOL_DOWN)


def train(designs: Sequence[Design], out: Path, recipe: Recipe) -> Model:
    pages = [Page.of(design) for design in designs if 2 <= len(design.elements) <= MOST_ELEMENTS]
    if not pages:
        raise InvalidInput(
            f"No training page has 2 to {MOST_ELEMENTS} elements.", fix="Capture pages screen by screen."
        )
    device, batches = best_device(), Batches(pages, recipe)
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    network = PriorNetwork(batches[0][0][0].shape[-1], recipe.width, recipe.layers, dropout=recipe.dropout).to(device)
    steps = recipe.epochs * batches.per_epoch
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - min(1, 10 / steps)))
    optimisers = _optimisers(network, recipe)
    schedules = [LambdaLR(optimiser, partial(_pace, steps)) for optimiser in optimisers]
    saved: list[Stateful] = [network, average, *optimisers, *schedules]
    state = {str(index): part for index, part in enumerate(saved)}
    stream, shares = None, torch.tensor([0.5, 0.7, 1, 1], device=device)  # both stages have distances to learn
    for epoch in epochs(recipe.epochs, state, out / "layout.checkpoint", recipe.seed, f"{len(pages)} pages, {recipe}"):
        stream = stream or _loader(batches, epoch.index, device.type == "cuda")
        total = torch.zeros(4, device=device)
        for _ in range(batches.per_epoch):
            before, after = (losses(network, [tensor.to(device) for tensor in stage]) for stage in next(stream))
            parts = (before + after) * shares
            network.zero_grad()
            parts.sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                schedule.step()
            average.update_parameters(network)
            total += parts.detach()
        epoch.status = STATUS.format(*total / batches.per_epoch)
    return _export(average.module, pages, out, recipe)


def _export(network: torch.nn.Module, pages: Sequence[Page], out: Path, recipe: Recipe) -> Model:
    rng = np.random.default_rng(recipe.seed)
    samples = [collate(examples(pages[0], rng)), collate(examples(pages[-1], rng)[1:])]
    nodes = {0: "structures", 1: "nodes"}
    graph = to_onnx(
        network,
        [{"nodes": sample[0], "links": sample[1]} for sample in samples],
        ["quantiles", "logits", "sound"],
        {"nodes": nodes, "links": nodes, "quantiles": nodes, "sound": nodes, "logits": nodes | {2: "nodes"}},
        half=True,
    )
    text = card(len(pages), sum(p.numel() for p in network.parameters()), recipe.epochs, recipe.seed)
    return write_model(out, KIND, "pair-transformer", {GRAPH: graph}, {}, text)
