"""What to capture of each page."""

import re
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import BaseModel

from pagesight.capture.sources import Source
from pagesight.errors import InvalidInput

SIDE_RANGE_PX = range(100, 8193)


class Viewport(NamedTuple):
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\d{1,5})\s*[x\u00d7]\s*(\d{1,5})\s*", text, re.IGNORECASE)
        if not found or any(int(side) not in SIDE_RANGE_PX for side in found.groups()):
            raise InvalidInput(
                f"{text!r} is not a viewport.",
                fix=f"Write WIDTHxHEIGHT, such as 390x844, each from {SIDE_RANGE_PX[0]} to {SIDE_RANGE_PX[-1]}.",
            )
        return cls(int(found[1]), int(found[2]))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Detail(StrEnum):
    GEOMETRY = "geometry"
    """Designs alone."""
    SCREENSHOTS = "screenshots"
    """And a screenshot of each whole screen of the first viewport."""
    ELEMENTS = "elements"
    """And, for every screen, a screenshot, each element's own image and the check that they add up."""


class Plan(BaseModel, frozen=True):
    viewports: tuple[Viewport, ...] = (Viewport(1366, 768),)  # the paper's
    screens: int = 1
    """How many viewport heights to go down each page."""
    stops: int = 1
    """Scroll positions in each screen: 2 adds the views halfway between screens."""
    detail: Detail = Detail.ELEMENTS
    min_elements: int = 1
    max_elements: int = 500
    offline: bool = False
    """Refuse every request that is not for the page's own files."""

    def check(self, sources: list[Source]) -> None:
        """Refuse a run that could keep nothing."""
        if self.min_elements > self.max_elements:
            raise InvalidInput("--min-elements is above --max-elements.", fix="Swap them.")
        if self.offline and any(source.root is None for source in sources):
            raise InvalidInput("An address cannot be captured offline.", fix="Leave out --offline.")
