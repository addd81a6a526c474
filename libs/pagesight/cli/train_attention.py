"""`pagesight train saliency` and `pagesight train gaze`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from pagesight.cli.attention_options import open_model
from pagesight.errors import InvalidInput

if TYPE_CHECKING:
    from pagesight.models import Model

Data = Annotated[list[Path], Option(exists=True, file_okay=False, help="A folder of eye tracking. Repeat for more.")]
Out = Annotated[Path, Option(file_okay=False, help="The model's folder. An interrupted run resumes in it.")]
Start = Annotated[str | None, Option(help="Fine-tune this model: a folder, or `bundled`.")]
Encoder = Annotated[str | None, Option(help="Any timm encoder, or `tiny` for a smoke test that downloads nothing.")]
Weights = Annotated[Path | None, Option(exists=True, dir_okay=False, help="The encoder's safetensors file, offline.")]
Epochs = Annotated[int | None, Option(min=0, help="Epochs on the content loss alone.", show_default="the recipe's")]
Adversarial = Annotated[int | None, Option(min=0, help="Epochs against the adversary.", show_default="the recipe's")]
Rate = Annotated[float | None, Option(min=1e-9, help="The learning rate.", show_default="the recipe's")]
Batch = Annotated[int | None, Option(min=2, show_default="the recipe's")]
Seed = Annotated[int, Option(min=0, max=2**32)]
TUNING = 0.2  # of a light recipe's learning rate, when it starts from trained weights


def saliency(
    data: Data,
    out: Out,
    recipe: Literal["light", "reference", "finetuned", "keeptrain", "fromscratch"] = "light",
    start: Start = None,
    encoder: Encoder = None,
    encoder_weights: Weights = None,
    size: Annotated[tuple[int, int] | None, Option(min=64, max=640, help="The input's width and height.")] = None,
    teacher: Annotated[list[str] | None, Option(help="A model to distil. Repeat for an ensemble.")] = None,
    unlabelled: Annotated[
        list[Path] | None, Option(exists=True, file_okay=False, help="A folder of screenshots for the teachers.")
    ] = None,
    fold: Annotated[
        tuple[int, int] | None, Option(min=1, help="K N: leave out the Kth of N parts of the pages.")
    ] = None,
    epochs: Epochs = None,
    adversarial_epochs: Adversarial = None,
    rate: Rate = None,
    batch: Batch = None,
    seed: Seed = 0,
) -> None:
    """Train a SalGAN on eye tracking: the light one that is served, or one of the paper's four."""
    from pagesight.training.eyetracking import read_recordings
    from pagesight.training.eyetracking.reader import image_files
    from pagesight.training.saliency.recipes import RECIPES
    from pagesight.training.saliency.run import Run, train_saliency

    if fold and fold[0] > fold[1]:
        raise InvalidInput(f"There is no part {fold[0]} of {fold[1]}.", fix="Write, for instance, --fold 1 4.")
    if empty := [folder for folder in unlabelled or [] if not image_files(folder)]:
        raise InvalidInput(f"{empty[0]} holds no images.", fix="Name the folder that the screenshots are in.")
    given = {"encoder": encoder, "size": size, "epochs": epochs, "adversarial_epochs": adversarial_epochs}
    run = Run(
        _adjusted(RECIPES[recipe], start, encoder_weights, given | {"rate": rate, "batch": batch}),
        [read_recordings(folder) for folder in data],
        start=open_model(start, "saliency") if start else None,
        pretrained=encoder_weights or True,
        teachers=[open_model(name, "saliency") for name in teacher or []],
        unlabelled=[file for folder in unlabelled or [] for file in image_files(folder)],
        fold=(fold[0] - 1, fold[1]) if fold else None,
        seed=seed,
    )
    _keep_models(out)
    _report(train_saliency(run, out))


def gaze(
    data: Data,
    out: Out,
    recipe: Literal["light", "original", "normalgan", "wgan"] = "light",
    start: Start = None,
    encoder: Encoder = None,
    encoder_weights: Weights = None,
    saliency: Annotated[
        list[str] | None, Option(help="The model whose maps it reads. Repeat to add folds.", show_default="bundled")
    ] = None,
    epochs: Epochs = None,
    adversarial_epochs: Adversarial = None,
    rate: Rate = None,
    batch: Batch = None,
    seed: Seed = 0,
) -> None:
    """Train a gaze generator on scanpaths: the light one that is served, or one of the paper's three PathGANs.

    The light one learns to move like the viewers of the first data set.
    """
    from pagesight.training.eyetracking import read_recordings
    from pagesight.training.gaze.recipes import RECIPES
    from pagesight.training.gaze.run import Run, train_gaze

    given = {"encoder": encoder, "epochs": epochs, "adversarial_epochs": adversarial_epochs}
    run = Run(
        _adjusted(RECIPES[recipe], start, encoder_weights, given | {"rate": rate, "batch": batch}),
        [read_recordings(folder) for folder in data],
        saliency=[open_model(name, "saliency") for name in saliency or []],
        start=open_model(start, "gaze") if start else None,
        pretrained=encoder_weights or True,
        seed=seed,
    )
    _keep_models(out)
    _report(train_gaze(run, out))


def _adjusted(recipe: Any, start: str | None, encoder_weights: Path | None, given: dict[str, Any]) -> Any:
    """The recipe with the options that were given."""
    if start and (given["encoder"] or given.get("size") or encoder_weights):
        fix = "Leave out --start, or else --encoder, --encoder-weights and --size."
        raise InvalidInput("The model to start from has its own encoder and size.", fix=fix)
    if start and not recipe.paper:
        recipe = replace(recipe, rate=TUNING * recipe.rate)
    return replace(recipe, **{name: value for name, value in given.items() if value is not None})


def _keep_models(out: Path) -> None:
    from pagesight.models.folder import MANIFEST

    if (out / MANIFEST).exists():
        raise InvalidInput(f"{out} already holds a model.", fix="Choose another --out, or delete that folder.")


def _report(model: "Model") -> None:
    from pagesight.cli.main import printable
    from pagesight.models.folder import CARD

    stages = [line for line in (model.folder / CARD).read_text(encoding="utf-8").splitlines() if " stage: " in line]
    typer.echo(printable("\n".join([*stages, f"Wrote {model.version} to {model.folder}"])))
