"""From folders of eye tracking to a gaze model that can be served."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from pagesight.attention.gaze import PAGE, STEP
from pagesight.errors import InvalidInput
from pagesight.models import Model, write_model
from pagesight.training.export import load_weights
from pagesight.training.eyetracking import Page, Recordings
from pagesight.training.eyetracking.page import fingerprint
from pagesight.training.gaze import sampling
from pagesight.training.gaze.examples import Examples
from pagesight.training.gaze.generator import MOST_SETS, GazeGenerator
from pagesight.training.gaze.pathgan_trainer import PathGanTrainer
from pagesight.training.gaze.recipes import Recipe
from pagesight.training.gaze.trainer import Trainer
from pagesight.training.loop import best_device
from pagesight.training.vision.card import card, sources
from pagesight.training.vision.encoders import Pretrained
from pagesight.training.vision.fitting import run_stages
from pagesight.training.vision.vgg import VGG16


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[Recordings]
    """The light generator serves the first one's movement, with durations from all that have them."""
    saliency: Sequence[Model] = ()
    """The models whose maps the light generator learns from."""
    start: Model | None = None
    pretrained: Pretrained = True
    seed: int = 0


def train_gaze(run: Run, out: Path) -> Model:
    sets = [each.require("train", paths=True) for each in run.data]
    pages = [page for each in sets for page in each]
    run = _settled(run, pages)
    recipe, parents = run.recipe, [*([run.start] if run.start else []), *run.saliency]
    description = f"{recipe}, pages {fingerprint(pages)}, {[model.version for model in parents]}"
    facts: dict[str, object] = {
        "Recipe": f"{recipe.name}, {recipe.encoder}, rate {recipe.rate:g}",
        "Started from": run.start.version if run.start else "the encoder alone",
        "Paths": f"{sum(len(p.paths) for p in pages)} on {len(pages)} pages of {', '.join(d.name for d in run.data)}",
        "Maps from": ", ".join(model.version for model in run.saliency),
        "Seed": str(run.seed),
    }
    torch.manual_seed(run.seed)
    if recipe.paper:
        paper = PathGanTrainer(recipe, pages, run.pretrained, best_device())
        facts |= run_stages(paper, out, run.seed, description)
        architecture, files, terms = "pathgan", paper.export(), paper.encoder.vgg.terms
    else:
        light = _light_trainer(run, sets)
        facts |= run_stages(light, out, run.seed, description)
        files = sampling.export(light.generator, light.examples.saliency[:1], light.examples.thumbnails[:1])
        architecture, terms = "light", light.generator.network.encoder.terms
    credits = sources(run.data, {} if run.start else {recipe.encoder: terms}, parents)
    settings = {"recipe": recipe.name, "encoder": recipe.encoder, "sources": credits}
    text = card(f"Gaze model: {recipe.name}", recipe.summary, facts, credits)
    return write_model(out, "gaze", architecture, files, settings, text)


def _settled(run: Run, pages: Sequence[Page]) -> Run:
    """The run with the encoder of the model it starts from, or an error if its parts contradict."""
    recipe = run.recipe
    if not recipe.epochs + recipe.adversarial_epochs:
        raise InvalidInput("There is nothing to train: no epochs.")
    if recipe.paper:
        if run.start or run.saliency or recipe.encoder != VGG16:
            fix = "Leave out --start, --saliency and --encoder."
            raise InvalidInput("PathGAN starts from VGG-16 and sees no map.", fix=fix)
        return run
    if len(run.data) > MOST_SETS:
        raise InvalidInput(f"At most {MOST_SETS} data sets fit in one run.", fix="Join those recorded alike.")
    if run.start:
        if run.start.manifest.architecture != "light":
            raise InvalidInput(
                f"The light recipe cannot continue {run.start.version}.", fix="Start from a light model."
            )
        recipe = replace(recipe, encoder=run.start.manifest.settings["encoder"])
    elif all(np.isnan(path[:, 2]).all() for page in pages for path in page.paths):
        fix = "Add a data set that has duration_ms, or keep the bundled model's durations with --start bundled."
        raise InvalidInput("No fixation has a duration to learn from.", fix=fix)
    return replace(run, recipe=recipe, saliency=run.saliency or [Model.bundled("saliency")])


def _light_trainer(run: Run, sets: Sequence[Sequence[Page]]) -> Trainer:
    generator = GazeGenerator(run.recipe.encoder, False if run.start else run.pretrained)
    if run.start:
        load_weights(sampling.Graph(generator), run.start.read(PAGE), run.start.read(STEP))
    held_out = [[page for page in each.split("val") if page.paths] for each in run.data]
    validation = Examples(held_out, run.saliency, best_device()) if any(held_out) else None
    return Trainer(run.recipe, generator, Examples(sets, run.saliency, best_device()), validation)
