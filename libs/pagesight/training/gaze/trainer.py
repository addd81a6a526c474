"""The light gaze generator's two stages: likelihood alone, then likelihood and the critic."""

import math
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from pagesight.training.gaze import durations
from pagesight.training.gaze.critic import Critic
from pagesight.training.gaze.examples import Batch, Examples
from pagesight.training.gaze.generator import GazeGenerator, PageReading, history, latest, read_at
from pagesight.training.gaze.recipes import Recipe
from pagesight.training.gaze.sampling import sample
from pagesight.training.loop import Stateful, epochs
from pagesight.training.vision.fitting import adamw, batches, descend, mean_loss, warmed_up

ENCODER_SHARE = {False: 0.1, True: 0.01}  # of the rate, by whether the encoder is large
ADVERSARIAL_SHARE = 0.05  # of the rate: the second stage only polishes
CRITIC_RATE = 1e-3
DISCOUNT = 0.6  # a fixation shares the credit for the next two or three


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)


@dataclass
class Trainer:
    recipe: Recipe
    generator: GazeGenerator
    examples: Examples
    validation: Examples | None

    def __post_init__(self) -> None:
        self.device = self.examples.paths.device
        self.generator.to(self.device)
        self.critic = Critic().to(self.device)

    def run(self, adversarial: bool, checkpoint: Path, seed: int, description: str) -> None:
        recipe, generator, encoder = self.recipe, self.generator, self.generator.network.encoder
        count = recipe.adversarial_epochs if adversarial else recipe.epochs
        rate = recipe.rate * (ADVERSARIAL_SHARE if adversarial else 1)
        ours = adamw(generator, encoder, rate, ENCODER_SHARE[encoder.is_large])
        theirs = torch.optim.Adam(self.critic.parameters(), CRITIC_RATE, betas=(0.5, 0.9))
        schedule = warmed_up(ours, count * math.ceil(len(self.examples) / recipe.batch))
        state: dict[str, Stateful] = {"generator": generator, "optimiser": ours, "schedule": schedule}
        state |= {"critic": self.critic, "its optimiser": theirs}

        def step(indices: Tensor) -> Tensor:
            batch = self.examples.batch(indices, augment=True)
            page = generator.read(batch.saliency, batch.images)
            content = -self._places(page, batch) - self._durations(page, batch)
            loss = recipe.content_weight * content
            if adversarial:
                loss = loss + recipe.adversarial_weight * self._adversarial(page, batch, theirs)
            descend(ours, loss)
            schedule.step()
            return content.detach()

        for epoch in epochs(count, state, checkpoint, seed, description):
            generator.train()
            loss = mean_loss(map(step, batches(epoch, len(self.examples), recipe.batch, self.device)))
            epoch.status = f"content loss {loss:.4f}"

    def _places(self, page: PageReading, batch: Batch) -> Tensor:
        return masked_mean(self.generator.log_likelihood(page, batch.places, batch.data_set), batch.real)

    def _durations(self, page: PageReading, batch: Batch) -> Tensor:
        places, known = batch.places, batch.durations
        step = torch.arange(places.shape[2], device=self.device)
        saccades = (places - latest(history(places))) * self.generator.size
        density = read_at(page.content.detach(), places.flatten(1, 2))[..., 0].reshape(known.shape)
        components = self.generator.durations.components(step, saccades, density, functional.pad(known, (1, -1)))
        return masked_mean(durations.log_likelihood(components, known), known > 0)

    def _adversarial(self, page: PageReading, batch: Batch, theirs: torch.optim.Optimizer) -> Tensor:
        """Update the critic, and return the generator's loss against it.

        Choosing a cell has no gradient, so this is the score-function estimate, with the page's other viewers
        as its baseline.
        """
        _, viewers, steps, _ = batch.places.shape
        drawn = sample(self.generator, page, viewers, steps, batch.data_set)
        for _ in range(self.recipe.discriminator_updates):
            fake, real = (self.critic(batch.saliency, places, batch.data_set) for places in (drawn, batch.places))
            descend(theirs, masked_mean(fake - real, batch.real))
        lag = torch.arange(steps, device=self.device)
        reward = (fake - fake.mean(dim=1, keepdim=True)).detach() * batch.real
        advantage = reward @ (DISCOUNT ** (lag[:, None] - lag).abs()).tril()
        return -masked_mean(advantage * self.generator.log_likelihood(page, drawn, batch.data_set), batch.real)

    @torch.no_grad()
    def score(self) -> str:
        if not (examples := self.validation):
            return ""
        self.generator.eval()
        parts = []
        for indices in torch.arange(len(examples), device=self.device).split(self.recipe.batch):
            batch = examples.batch(indices, augment=False)
            page = self.generator.read(batch.saliency, batch.images)
            parts.append(self.generator.log_likelihood(page, batch.places, batch.data_set)[batch.real])
        bits = float(torch.cat(parts).mean()) / math.log(2)
        return f"{bits:.3f} bits a fixation better than an even spread, on {len(examples)} val pages"
