"""SalGAN's two stages: the content loss alone, then the generator against the discriminator."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from pagesight.attention.saliency import GRID
from pagesight.training.loop import Stateful, epochs
from pagesight.training.saliency import losses
from pagesight.training.saliency.examples import Distillation, Examples
from pagesight.training.saliency.networks import Discriminator, Generator
from pagesight.training.saliency.recipes import Recipe
from pagesight.training.vision.fitting import SAVE_EVERY, adamw, batches, descend, mean_loss, mixed_precision, warmed_up
from pagesight.training.vision.vgg import GROUPS, Vgg16

TAUGHT_PER_RECORDED = 5  # pages labelled by teachers for each recorded page, which would otherwise be learnt by heart
ENCODER_SHARE = {False: 0.5, True: 0.04}  # of the rate, by whether the encoder is large
ADVERSARIAL_SHARE = 0.02  # of the rate: the light generator is only polished in the second stage
DISCRIMINATOR_RATE = 2e-4
FIRST_ACCUMULATOR = 1e-6  # from zero, AdaGrad's first step moves every weight by the whole rate and saturates the map


@dataclass
class Trainer:
    recipe: Recipe
    generator: Generator
    discriminator: Discriminator
    examples: Examples
    validation: Examples | None
    distillation: Distillation | None

    def __post_init__(self) -> None:
        self.device = self.examples.screens.device
        self.generator.on(self.device)
        self.discriminator.to(self.device)
        encoder = self.generator.encoder
        if isinstance(encoder, Vgg16):
            encoder.groups[: self.recipe.frozen_groups].requires_grad_(False)
        elif self.recipe.frozen_groups == len(GROUPS):
            encoder.requires_grad_(False)
        self.discriminator.convolutions[: self.recipe.frozen_discriminator].requires_grad_(False)

    def run(self, adversarial: bool, checkpoint: Path, seed: int, description: str) -> None:
        recipe = self.recipe
        count = recipe.adversarial_epochs if adversarial else recipe.epochs
        ours, theirs = self._optimisers(adversarial)
        schedule = warmed_up(ours, count * math.ceil(len(self.examples) / recipe.batch), decay=not recipe.paper)
        state: dict[str, Stateful] = {"generator": self.generator, "optimiser": ours, "schedule": schedule}
        state |= {"discriminator": self.discriminator, "its optimiser": theirs} if adversarial else {}

        def step(indices: Tensor) -> Tensor:
            loss = self._step(indices, ours, theirs if adversarial else None)
            schedule.step()
            return loss

        for epoch in epochs(count, state, checkpoint, seed, description, SAVE_EVERY[self.device.type]):
            self.generator.train()
            if recipe.frozen_groups == len(GROUPS):
                self.generator.encoder.eval()
            loss = mean_loss(map(step, batches(epoch, len(self.examples), recipe.batch, self.device)))
            epoch.status = f"content loss {loss:.4f}"

    def _optimisers(self, adversarial: bool) -> tuple[torch.optim.Optimizer, torch.optim.Optimizer]:
        """The generator's and the discriminator's."""
        rate, generator = self.recipe.rate, self.generator
        if self.recipe.paper:
            adagrad = partial(torch.optim.Adagrad, lr=rate, initial_accumulator_value=FIRST_ACCUMULATOR)
            return adagrad(generator.parameters()), adagrad(self.discriminator.parameters())
        rate *= ADVERSARIAL_SHARE if adversarial else 1
        return (
            adamw(generator, generator.encoder, rate, ENCODER_SHARE[generator.encoder.is_large]),
            torch.optim.Adam(self.discriminator.parameters(), DISCRIMINATOR_RATE, betas=(0.5, 0.999)),
        )

    def _step(self, indices: Tensor, ours: torch.optim.Optimizer, theirs: torch.optim.Optimizer | None) -> Tensor:
        """Update the generator, and first the discriminator if it has an optimiser. Returns the content loss."""
        paper, recorded = self.recipe.paper, len(indices)
        images, truth = self.examples.batch(indices, self.generator.shape, augment=not paper)
        if self.distillation:
            taught = self.distillation.batch(TAUGHT_PER_RECORDED * recorded)
            images, truth = torch.cat([images, taught[0]]), torch.cat([truth, taught[1]])
        with mixed_precision(self.device):
            logits = self.generator.logits(images)
        if paper:
            content = losses.cross_entropy(self.generator.picture(logits), losses.peak_to_one(truth))
        else:
            content = losses.kl_and_cc(self.generator.probabilities(logits), truth)
        loss = content
        if theirs:
            pages, fake = images[:recorded], self.generator.picture(logits[:recorded])
            real = losses.peak_to_one(truth[:recorded])
            descend(theirs, self._judge(pages, real, True) + self._judge(pages, fake.detach(), False))
            loss = self.recipe.content_weight * content + self._judge(pages, fake, True)
        descend(ours, loss)
        return content.detach()

    def _judge(self, pages: Tensor, pictures: Tensor, real: bool) -> Tensor:
        with mixed_precision(self.device):
            return losses.adversarial(self.discriminator(pages, pictures), real)

    @torch.no_grad()
    def score(self) -> str:
        if not (examples := self.validation):
            return ""
        self.generator.eval()
        scores = []
        for indices in torch.arange(len(examples), device=self.device).split(self.recipe.batch):
            images, truth = examples.batch(indices, GRID, augment=False)
            scores.append(losses.correlation(self.generator.probabilities(self.generator.logits(images)), truth))
        return f"CC {torch.cat(scores).mean():.4f} on {len(examples)} val pages"
