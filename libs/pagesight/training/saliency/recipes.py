"""What differs between the light SalGAN and the four of Corradini et al. (section 3.1 and table 4)."""

from dataclasses import dataclass, replace

from pagesight.training.saliency.networks import PAPER_SIZE
from pagesight.training.vision.vgg import VGG16


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    encoder: str
    size: tuple[int, int]
    """Width and height of the input."""
    paper: bool
    """The paper's sigmoid, cross entropy and AdaGrad on unaltered pages, or else a softmax, KL + CC and AdamW."""
    rate: float
    batch: int
    epochs: int
    """On the content loss alone."""
    adversarial_epochs: int
    content_weight: float
    """In the adversarial stage, beside an adversarial loss of weight 1."""
    needs_start: bool = False
    frozen_groups: int = 0
    """Of the encoder's five groups of convolutions."""
    frozen_discriminator: int = 0
    """Of its six convolutions."""


LIGHT = Recipe(
    name="light",
    summary="A SalGAN with a light generator: a public encoder, two attention layers and a small decoder.",
    encoder="mobilenetv3_large_100.ra_in1k",
    size=(512, 288),
    paper=False,
    rate=1e-3,
    batch=8,
    epochs=20,
    adversarial_epochs=2,
    content_weight=100,
)
REFERENCE = Recipe(
    name="reference",
    summary="SalGAN (Pan et al. 2017) as trained on natural images: the Reference of Corradini et al. 2022.",
    encoder=VGG16,
    size=PAPER_SIZE,
    paper=True,
    rate=3e-4,
    batch=16,
    epochs=15,
    adversarial_epochs=15,
    content_weight=0.05,
    frozen_groups=3,
)
FINE_TUNED = replace(
    REFERENCE,
    name="finetuned",
    summary="FineTuned SalGAN (Corradini et al. 2022): Reference, tuned on web pages with its first layers frozen.",
    rate=1e-4,
    needs_start=True,
    frozen_groups=5,
    frozen_discriminator=4,
)
KEEP_TRAIN = replace(
    REFERENCE,
    name="keeptrain",
    summary="KeepTrain SalGAN (Corradini et al. 2022): Reference, trained further on web pages with nothing frozen.",
    needs_start=True,
    frozen_groups=0,
)
FROM_SCRATCH = replace(
    REFERENCE,
    name="fromscratch",
    summary="FromScratch SalGAN (Corradini et al. 2022): trained on web pages only, from the public encoder.",
    frozen_groups=0,
)
RECIPES = {recipe.name: recipe for recipe in (LIGHT, REFERENCE, FINE_TUNED, KEEP_TRAIN, FROM_SCRATCH)}
