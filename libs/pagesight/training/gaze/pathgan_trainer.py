"""PathGAN's two stages: the generator alone on its content loss, then in turns with the discriminator."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pagesight.arrays import Array
from pagesight.attention.gaze import DECODER, ENCODER, PATHGAN_MS, PIXEL_NOISE, SACCADE_MS, THUMBNAIL
from pagesight.training.export import to_onnx
from pagesight.training.eyetracking import Page
from pagesight.training.eyetracking.page import read_screens
from pagesight.training.gaze import pathgan
from pagesight.training.gaze.recipes import Recipe
from pagesight.training.loop import Stateful, epochs
from pagesight.training.saliency.losses import adversarial as cross_entropy
from pagesight.training.vision.encoders import Pretrained
from pagesight.training.vision.fitting import SAVE_EVERY, batches, descend, mean_loss, mixed_precision

NOISY_COPIES = 4  # of each page, encoded once: the frozen encoder is most of the cost
CLIP = 0.01  # the critic's weights stay within it (Arjovsky et al. 2017)


class PathGanTrainer:
    def __init__(self, recipe: Recipe, pages: Sequence[Page], pretrained: Pretrained, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        outputs = 4 if recipe.end_of_path else 3
        self.encoder = pathgan.PageEncoder(pretrained).to(device)
        self.generator = pathgan.PathGenerator(outputs, not recipe.wasserstein, pathgan.WIDTH).to(device)
        self.discriminator = pathgan.PathDiscriminator(outputs, not recipe.wasserstein, pathgan.WIDTH).to(device)
        self.thumbnails = torch.from_numpy(read_screens([page.file for page in pages], THUMBNAIL)).to(device)
        self.features = torch.stack([self._encode() for _ in range(NOISY_COPIES)])
        pad = pathgan.with_end_of_path if recipe.end_of_path else pathgan.with_dummy_nodes
        nodes = [pad(_on_screen(page, path)) for page in pages for path in page.paths]
        self.nodes = torch.tensor(np.stack(nodes), dtype=torch.float32, device=device)
        self.page_of = torch.tensor([index for index, page in enumerate(pages) for _ in page.paths], device=device)

    @torch.no_grad()
    def _encode(self) -> Tensor:
        noisy = (part + PIXEL_NOISE * torch.randn(part.shape, device=self.device) for part in self.thumbnails.split(16))
        with mixed_precision(self.device):
            return torch.cat([self.encoder(part).float() for part in noisy])

    def run(self, adversarial: bool, checkpoint: Path, seed: int, description: str) -> None:
        """Each batch updates one network, in turns."""
        recipe = self.recipe
        count = recipe.adversarial_epochs if adversarial else recipe.epochs
        ours, theirs = (
            torch.optim.RMSprop(n.parameters(), recipe.rate, 0.9) for n in (self.generator, self.discriminator)
        )
        state: dict[str, Stateful] = {"generator": self.generator, "optimiser": ours}
        state |= {"discriminator": self.discriminator, "its optimiser": theirs} if adversarial else {}
        per_epoch = math.ceil(len(self.nodes) / recipe.batch)
        for epoch in epochs(count, state, checkpoint, seed, description, SAVE_EVERY[self.device.type]):
            losses = []
            for turn, indices in enumerate(
                batches(epoch, len(self.nodes), recipe.batch, self.device), epoch.index * per_epoch
            ):
                turn %= recipe.discriminator_updates + recipe.generator_updates
                is_theirs = adversarial and turn < recipe.discriminator_updates
                losses.append(self._step(indices, theirs if is_theirs else ours, is_theirs, adversarial))
            epoch.status = f"content loss {mean_loss(losses):.4f}"

    def _step(self, indices: Tensor, optimiser: torch.optim.Optimizer, is_theirs: bool, adversarial: bool) -> Tensor:
        recipe, real = self.recipe, self.nodes[indices]
        features = self.features[torch.randint_like(indices, NOISY_COPIES), self.page_of[indices]]
        with mixed_precision(self.device), torch.set_grad_enabled(not is_theirs):
            fake = self.generator(features)
        loss = content = functional.mse_loss(fake, real)
        if adversarial:
            features = features + recipe.image_noise * features.std() * torch.randn_like(features)
            with mixed_precision(self.device):  # in one batch, so that its statistics do not give the answer away
                on_fake, on_real = self.discriminator(features.repeat(2, 1), torch.cat([fake, real])).chunk(2)
            if is_theirs:
                loss = self._judged(on_real, True) + self._judged(on_fake, False)
            else:
                loss = recipe.content_weight * content + recipe.adversarial_weight * self._judged(on_fake, True)
        descend(optimiser, loss)
        if is_theirs and recipe.wasserstein:
            for parameter in self.discriminator.parameters():
                parameter.data.clamp_(-CLIP, CLIP)
        return content.detach()

    def _judged(self, scores: Tensor, real: bool) -> Tensor:
        if self.recipe.wasserstein:
            return -scores.mean() if real else scores.mean()
        return cross_entropy(scores, real)

    def score(self) -> str:
        return ""

    def export(self) -> dict[str, bytes]:
        examples = [{"features": self.features[:count, 0]} for count in (1, 3)]
        by_viewer = {"features": {0: "viewers"}, "nodes": {0: "viewers"}}
        return {
            ENCODER: to_onnx(self.encoder, [{"thumbnail": self.thumbnails[:1].float()}], ["features"], half=True),
            DECODER: to_onnx(self.generator, examples, ["nodes"], by_viewer, half=True),
        }


def _on_screen(page: Page, path: Array) -> Array:
    """PathGAN needs a time for every fixation, so where none was recorded they share the viewing time evenly."""
    durations = np.nan_to_num(path[:, 2], nan=max(PATHGAN_MS / len(path) - SACCADE_MS, SACCADE_MS))
    return np.column_stack([page.to_screen(path[:, :2]), durations])
