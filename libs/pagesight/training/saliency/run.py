"""From folders of eye tracking to a saliency model that can be served."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from pagesight.attention.saliency import GENERATOR
from pagesight.errors import InvalidInput
from pagesight.models import Model, write_model
from pagesight.training.export import load_weights
from pagesight.training.eyetracking import Page, Recordings
from pagesight.training.eyetracking.page import fingerprint, read_screens
from pagesight.training.loop import best_device
from pagesight.training.saliency.examples import Distillation, Examples
from pagesight.training.saliency.networks import Discriminator, Generator
from pagesight.training.saliency.recipes import Recipe
from pagesight.training.saliency.trainer import Trainer
from pagesight.training.vision.card import card, sources
from pagesight.training.vision.encoders import Pretrained
from pagesight.training.vision.fitting import run_stages
from pagesight.training.vision.vgg import VGG16

DISCRIMINATOR = "discriminator.onnx"


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[Recordings]
    start: Model | None = None
    """A model to train further, whose encoder and size then hold. Without one, the encoder's public weights."""
    pretrained: Pretrained = True
    teachers: Sequence[Model] = ()
    unlabelled: Sequence[Path] = ()
    """Screenshots without gaze, for the teachers to label."""
    fold: tuple[int, int] | None = None
    """Leave out the k-th of n parts of the pages, so that a gaze model can learn from honest maps of them."""
    seed: int = 0

    def pages(self) -> list[Page]:
        pages = [page for each in self.data for page in each.require("train")]
        return [page for page in pages if not self.fold or page.fold(self.fold[1]) != self.fold[0]]


def train_saliency(run: Run, out: Path) -> Model:
    run, device = _settled(run), best_device()
    recipe, pages = run.recipe, run.pages()
    torch.manual_seed(run.seed)
    generator, discriminator = _networks(run)
    examples = Examples(pages, device)
    teachers = [Generator.load(model) for model in run.teachers]
    distillation = Distillation(teachers, examples, run.unlabelled) if teachers else None
    held_out = [page for each in run.data for page in each.split("val")]
    validation = Examples(held_out, device) if held_out else None
    trainer = Trainer(recipe, generator, discriminator, examples, validation, distillation)

    parents = [*([run.start] if run.start else []), *run.teachers]
    description = f"{recipe}, pages {fingerprint(pages)} and {len(run.unlabelled)}, {[m.version for m in parents]}"
    facts: dict[str, object] = {
        "Recipe": f"{recipe.name}, {recipe.encoder} at {recipe.size[0]}x{recipe.size[1]}, rate {recipe.rate:g}",
        "Started from": run.start.version if run.start else "the encoder alone",
        "Pages": f"{len(pages)} of {', '.join(each.name for each in run.data)}",
        "Teachers": ", ".join(f"{m.version} ({m.manifest.settings['encoder']})" for m in run.teachers),
        "Unlabelled screenshots": len(run.unlabelled),
        "Seed": str(run.seed),
    }
    facts |= run_stages(trainer, out, run.seed, description)

    files = {GENERATOR: generator.export(torch.from_numpy(read_screens([pages[0].file], recipe.size)))}
    files |= {DISCRIMINATOR: discriminator.export()} if recipe.paper else {}
    credits = sources(run.data, {} if run.start else {recipe.encoder: generator.encoder.terms}, parents)
    settings = {"encoder": recipe.encoder, "input_size": recipe.size, "sigmoid": recipe.paper, "fold": run.fold}
    text = card(f"Saliency model: {recipe.name}", recipe.summary, facts, credits)
    architecture = f"salgan-{recipe.name}"
    return write_model(out, "saliency", architecture, files, settings | {"sources": credits}, text)


def _settled(run: Run) -> Run:
    """The run with the encoder and size of the model it starts from, or an error if its parts contradict."""
    recipe = run.recipe
    if run.start:
        settings = run.start.manifest.settings
        if settings["sigmoid"] != recipe.paper:
            fix = "Start the paper's recipes from a reference model, and the light one from a light model."
            raise InvalidInput(f"The {recipe.name} recipe cannot continue {run.start.version}.", fix=fix)
        recipe = replace(recipe, encoder=settings["encoder"], size=tuple(settings["input_size"]))
    elif recipe.needs_start:
        raise InvalidInput(f"The {recipe.name} recipe continues a reference model.", fix="Give one with --start.")
    if recipe.encoder == VGG16 and any(side % 16 for side in recipe.size):
        raise InvalidInput("VGG-16 needs a width and height that 16 divides.", fix="Use --size 256 192.")
    if run.teachers and (recipe.paper or recipe.encoder == VGG16):
        raise InvalidInput("Only the light generator learns from teachers.", fix="Leave out --teacher.")
    if run.unlabelled and not run.teachers:
        raise InvalidInput("Unlabelled screenshots need a model to label them.", fix="Give one with --teacher.")
    if not recipe.epochs + recipe.adversarial_epochs or not run.pages():
        raise InvalidInput("There is nothing to train: no epochs, or no pages outside the fold.")
    return replace(run, recipe=recipe)


def _networks(run: Run) -> tuple[Generator, Discriminator]:
    recipe, discriminator = run.recipe, Discriminator()
    if not run.start:
        return Generator.build(recipe.encoder, recipe.size, recipe.paper, run.pretrained), discriminator
    if DISCRIMINATOR in run.start.manifest.files:
        load_weights(discriminator, run.start.read(DISCRIMINATOR))
    return Generator.load(run.start), discriminator
