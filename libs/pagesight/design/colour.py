"""CSS colours: any spelling in, `#rrggbb` or `#rrggbbaa` out, so that a colour is inert wherever it is written."""

from functools import lru_cache
from typing import Annotated

from coloraide import Color
from pydantic import AfterValidator, Field

Rgb = tuple[float, float, float]
WHITE: Rgb = (1.0, 1.0, 1.0)


@lru_cache(maxsize=4096)
def normalise(css: str) -> str:
    try:
        return Color(css.strip()).convert("srgb").to_string(hex=True, fit="clip")
    except (ValueError, OverflowError):
        raise ValueError(f"{css!r} is not a CSS colour such as #1a73e8, rgb(26 115 232) or teal") from None


Colour = Annotated[str, Field(max_length=120, examples=["#1a73e8"]), AfterValidator(normalise)]


def rgba(colour: str) -> tuple[int, int, int, int]:
    """The channels of a normalised colour, 0 to 255."""
    red, green, blue, alpha = bytes.fromhex(colour[1:].ljust(8, "f"))
    return red, green, blue, alpha


def over(colour: str | None, backdrop: Rgb = WHITE) -> Rgb:
    """A normalised colour as it looks on `backdrop`, 0 to 1. No colour leaves the backdrop."""
    if colour is None:
        return backdrop
    *channels, alpha = (value / 255 for value in rgba(colour))
    red, green, blue = (alpha * top + (1 - alpha) * under for top, under in zip(channels, backdrop, strict=True))
    return red, green, blue


def luminance(colour: Rgb) -> float:
    """WCAG 2 relative luminance."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(first: Rgb, second: Rgb) -> float:
    """WCAG 2 contrast ratio, 1 to 21."""
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)
