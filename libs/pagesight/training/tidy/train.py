"""Roughen finished pages, and learn which of the hunches about them were true before."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pagesight.datasets import read_designs
from pagesight.errors import InvalidInput
from pagesight.layout.problem import Problem
from pagesight.layout.tidy.beliefs import FILE, KIND, evidence, unit_variance
from pagesight.layout.tidy.hunches import SIGNS, equal_spaces, shared_lines
from pagesight.layout.tidy.scene import Scene
from pagesight.models import Model, write_model
from pagesight.training.export import to_onnx
from pagesight.training.loop import Stateful, best_device, epochs

NOISE_PX = (2, 4, 8, 8, 12)  # standard deviations of a draft's error, drawn per page
MEANT_PX = 1.0  # measured boxes are rounded, so equal things differ by this much
WIDTH = 96
BATCH = 512
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
CARD = """\
# Snapping prior

Gives the odds that two edges of a draft were meant to share a line, or two spaces to be equal. It reads labels, font
sizes, colours and geometry, and no wording.

- **Architecture:** two perceptrons with two hidden layers of {width}; {parameters:,} parameters.
- **Training:** {epochs} epochs, seed {seed}, over {pages:,} measured screens, roughened afresh in each epoch by moving
  every box at random. A hunch counts as meant if it held within {meant:g} px before.
- **Data:** {credit}
- **Limits:** it has seen synthetic roughness only, no drafts drawn by people.
"""


class Judges(nn.Module):
    """From the features of line and space hunches to their (C, 1) prior log odds."""

    def __init__(self, line_features: int, space_features: int) -> None:
        super().__init__()
        self.lines, self.spaces = (
            nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
            for inputs in (line_features, space_features)
        )

    def forward(self, lines: Tensor, spaces: Tensor) -> tuple[Tensor, Tensor]:
        return self.lines(lines), self.spaces(spaces)


def train_prior(data: Sequence[Path], out: Path, epoch_count: int, seed: int, credit: str) -> Model:
    """Write the model into `out`, resuming from the checkpoint beside it."""
    problems = [Problem.build(page) for folder in data for page in read_designs(folder, "train") if page.elements]
    sample = examples(problems[: BATCH // 8], np.random.default_rng(seed))
    if not all(map(len, sample)):
        raise InvalidInput("These pages have no alignments or equal spaces to learn from.", fix="Add richer pages.")
    device = best_device()
    torch.manual_seed(seed)
    judges = Judges(*(part.shape[1] - 2 for part in sample)).to(device)
    optimiser = torch.optim.AdamW(judges.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    state: dict[str, Stateful] = {"judges": judges, "optimiser": optimiser}
    checkpoint = out.with_name(f"{out.name}.checkpoint.pt")
    for epoch in epochs(epoch_count, state, checkpoint, seed, f"snapping prior on {len(problems)} pages"):
        lines, spaces = (part[torch.randperm(len(part))].to(device) for part in examples(problems, epoch.rng))
        steps, total = max(1, min(len(lines) // BATCH, len(spaces))), 0.0
        for step, batches in enumerate(zip(lines.tensor_split(steps), spaces.tensor_split(steps), strict=True)):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - (epoch.index + step / steps) / epoch_count)
            priors = judges(*(batch[:, 2:] for batch in batches))
            # The evidence is added as it is when snapping, so the network learns only what the error does not say.
            losses = [
                nn.functional.binary_cross_entropy_with_logits(prior[:, 0] + batch[:, 1], batch[:, 0])
                for prior, batch in zip(priors, batches, strict=True)
            ]
            optimiser.zero_grad()
            (loss := losses[0] + losses[1]).backward()
            optimiser.step()
            total += loss.item()
        epoch.status = f"loss {total / steps:.3f}"
    checks = [{"lines": sample[0][:count, 2:], "spaces": sample[1][:count, 2:]} for count in (3, BATCH)]
    axes = {name: {0: name} for name in ("lines", "spaces", "line_odds", "space_odds")}
    graph = to_onnx(judges, checks, ["line_odds", "space_odds"], axes)
    parameters = sum(parameter.numel() for parameter in judges.parameters())
    facts = {"epochs": epoch_count, "seed": seed, "pages": len(problems), "parameters": parameters, "credit": credit}
    return write_model(out, KIND, "perceptrons", {FILE: graph}, {}, CARD.format(width=WIDTH, meant=MEANT_PX, **facts))


def examples(problems: Sequence[Problem], rng: np.random.Generator) -> list[Tensor]:
    """For lines and for spaces, (C, 2 + F) rows of: whether it is meant, the evidence of its error, its features."""
    found: tuple[list[np.ndarray], ...] = ([], [])
    for problem in problems:
        deviation = rng.choice(NOISE_PX)
        noise = np.pad(rng.normal(0, deviation, (len(problem), 2)).round(), ((0, 1), (0, 2)))
        scene = Scene(problem, problem.boxes + noise[:-1])
        for kind, hunches in zip(found, (shared_lines(scene), equal_spaces(scene)), strict=True):
            meant = np.abs(hunches.error - noise[hunches.rows, hunches.axis[:, None]] @ SIGNS) <= MEANT_PX
            seen = evidence(hunches.error, deviation**2 * unit_variance(hunches.rows, len(problem)))
            kind.append(np.hstack([meant[:, None], seen[:, None], hunches.features], dtype=np.float32))
    return [torch.from_numpy(np.vstack(kind)) for kind in found]
