"""What differs between the light gaze generator and the three PathGANs of Corradini et al. (tables 1 and 2)."""

from dataclasses import dataclass, replace

from pagesight.training.vision.vgg import VGG16


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    encoder: str
    paper: bool
    """PathGAN's networks, or else the light generator and its critic."""
    rate: float
    batch: int
    """Pages for the light generator, paths for PathGAN."""
    epochs: int
    """On the content loss alone."""
    adversarial_epochs: int
    content_weight: float
    adversarial_weight: float
    generator_updates: int
    discriminator_updates: int
    wasserstein: bool = True
    """For PathGAN: a critic with clipped weights and no batch normalisation, in place of a discriminator."""
    end_of_path: bool = False
    """A fourth output that ends the path, in place of dummy nodes."""
    image_noise: float = 0
    """Added to the discriminator's view of the page, as a share of the features' size."""


LIGHT = Recipe(
    name="light",
    summary="A conditional Wasserstein GAN whose generator reads the map and the page and remembers where it looked.",
    encoder="mobilenetv4_conv_small.e2400_r224_in1k",
    paper=False,
    rate=3e-3,
    batch=8,
    epochs=20,
    adversarial_epochs=2,
    content_weight=1,
    adversarial_weight=1,
    generator_updates=1,
    discriminator_updates=2,
)
ORIGINAL = Recipe(
    name="original",
    summary="PathGAN (Assens et al. 2018), with its end-of-path output.",
    encoder=VGG16,
    paper=True,
    rate=1e-4,
    batch=128,
    epochs=5,
    adversarial_epochs=8,
    content_weight=1,
    adversarial_weight=0.2,
    generator_updates=8,
    discriminator_updates=16,
    wasserstein=False,
    end_of_path=True,
)
NORMAL_GAN = replace(
    ORIGINAL,
    name="normalgan",
    summary="NormalGAN (Corradini et al. 2022): PathGAN with dummy nodes and a weaker discriminator.",
    adversarial_weight=0.35,
    generator_updates=16,
    discriminator_updates=4,
    end_of_path=False,
    image_noise=0.1,
)
WGAN = replace(
    NORMAL_GAN,
    name="wgan",
    summary="WGAN (Corradini et al. 2022): PathGAN with dummy nodes, as a conditional Wasserstein GAN.",
    rate=5e-5,  # at the others' rate it collapses to a single fixation
    epochs=15,
    adversarial_epochs=15,
    content_weight=0.05,
    adversarial_weight=1,
    generator_updates=1,
    discriminator_updates=5,
    wasserstein=True,
)
RECIPES = {recipe.name: recipe for recipe in (LIGHT, ORIGINAL, NORMAL_GAN, WGAN)}
