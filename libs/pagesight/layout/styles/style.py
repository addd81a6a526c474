"""A style as the layout methods use it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from pagesight.api.styles import InlineStyle
from pagesight.arrays import Floats
from pagesight.design import Canvas, Element
from pagesight.design.element import LONGEST_PX
from pagesight.errors import InvalidInput
from pagesight.layout.energies import TERMS, Energy, by_name
from pagesight.layout.energies.masks import page_masks
from pagesight.layout.energies.scene import lines_of
from pagesight.layout.problem import Problem

if TYPE_CHECKING:  # the gateway has no ONNX Runtime
    from pagesight.models import Model

STYLE_FILE = "style.json"


@dataclass(frozen=True, eq=False)
class Style:
    weights: Floats
    """(44,) in the order of `TERMS`. Learned weights add up to 1."""
    references: tuple[Problem, ...]
    """Finished pages, geometry only. Their `boxes` are all known."""

    @classmethod
    def from_wire(cls, style: InlineStyle) -> Self:
        if odd := sorted(set(TERMS) ^ set(style.weights)):
            raise InvalidInput(
                f"A style needs one weight for each energy term; {odd[0][:80]!r} is missing or unknown.",
                field="style.weights",
                fix="Take the style from /v1/styles.",
            )
        weights = np.array([style.weights[name] for name in TERMS])
        return cls(weights, tuple(Problem.build(design) for design in style.references))

    @classmethod
    def load(cls, model: "Model") -> Self:
        """From a model folder of the kind `style`."""
        return cls.from_wire(InlineStyle.model_validate_json(model.read(STYLE_FILE)))

    def to_wire(self) -> InlineStyle:
        designs = [page.design(page.boxes) for page in self.references]
        return InlineStyle(weights=by_name(self.weights), references=designs)

    @cached_property
    def mask(self) -> Floats:
        """The references' mean label and depth masks: (channels, rows, columns)."""
        return np.asarray(np.mean([page_masks(page) for page in self.references], axis=0))

    def energy(self, problem: Problem) -> Energy:
        """The energy of this style for the candidates of one problem."""
        return Energy(problem, self.weights, self.mask)


def geometry(page: Problem) -> Problem:
    """A finished page without its ids, text, colours, images, locks or groups."""
    elements = tuple(
        Element(
            id=str(index),
            label=element.label,
            box=element.box,
            importance=int(page.importance[index]),
            font_size=element.font_size,
            lines=lines_of(element) if element.label == "text" else None,
        )
        for index, element in enumerate(page.elements)
    )
    height = min(page.height(page.boxes), LONGEST_PX)
    return Problem(Canvas(width=page.canvas.width, height=height), elements, page.parent)
