"""What is known about each element before it is placed, as the arrays that the prior reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pagesight.arrays import Floats, Ints
from pagesight.design.colour import over
from pagesight.layout.problem import NO_PARENT, TEXT, Problem, children_of

FONT_BY_IMPORTANCE_PX = np.array([12.0, 14, 18, 26, 44])  # typical of each band of `FONT_STEPS_PX`
AREA_BY_IMPORTANCE_PX2 = np.array([500.0, 4_000, 25_000, 110_000, 520_000])
ORDINARY_IMPORTANCE = 1
LETTER_EM = 0.5  # an average letter, for guesses only; real text is measured
SAME_HEIGHT_PX = 3
COMFORTABLE_LINE_EM = 34  # about 68 letters


def text_height_em(lines: Floats | float) -> Floats:
    """A tight box round `lines` of text, as measured on real pages: 1.15 em for the first and 1.5 for each other."""
    return np.asarray(1.15 + 1.5 * (lines - 1))


@dataclass(frozen=True, eq=False)
class Facts:
    """Arrays of N elements in depth-first order, in CSS pixels; NaN stands for unknown."""

    width: float
    height: float
    backdrop: Floats
    parent: Ints
    label: Ints
    size: Floats
    """(N, 2)"""
    place: Floats
    """(N, 2) the top left corner, where it is fixed."""
    aspect: Floats
    importance: Floats
    font: Floats
    lines: Floats
    letters: Floats
    colour: Floats
    """(N, 3) from 0 to 1."""

    @classmethod
    def of(cls, problem: Problem) -> Self:
        elements = problem.elements
        return cls(
            width=problem.canvas.width,
            height=problem.canvas.height or np.nan,
            backdrop=np.array(over(problem.canvas.color)),
            parent=problem.parent,
            label=problem.label,
            size=problem.sizes,
            place=np.where(problem.position_locked[:, None], problem.boxes[:, :2], np.nan),
            aspect=problem.aspect,
            importance=problem.importance,
            font=np.array([e.font_size or np.nan for e in elements]),
            lines=np.array([e.lines or np.nan for e in elements]),
            letters=np.array([len(e.text) if e.text else np.nan for e in elements]),
            colour=np.array([over(e.color) if e.color else (np.nan,) * 3 for e in elements]).reshape(-1, 3),
        )

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def children(self) -> dict[int, list[int]]:
        return children_of(self.parent)

    @cached_property
    def alike_frames(self) -> list[list[int]]:
        """The canvas, and the parents grouped by their look."""
        groups: dict[int, list[int]] = {}
        for frame in self.children:
            groups.setdefault(NO_PARENT if frame == NO_PARENT else int(self.look[frame]), []).append(frame)
        return list(groups.values())

    def frames_like(self, frame: int) -> list[int]:
        return next(frames for frames in self.alike_frames if frame in frames)

    @cached_property
    def guess(self) -> Floats:
        """(N, 2) known sizes, and a rule of thumb for the others, which the prior corrects."""
        level = np.nan_to_num(self.importance, nan=ORDINARY_IMPORTANCE).astype(int)
        font = np.where(np.isnan(self.font), FONT_BY_IMPORTANCE_PX[level], self.font)
        run = np.nan_to_num(self.letters, nan=1) * LETTER_EM
        lines = np.where(np.isnan(self.lines), np.ceil(run / COMFORTABLE_LINE_EM), self.lines)
        worded = (self.label == TEXT) | ~np.isnan(self.letters)
        by_area = np.sqrt(AREA_BY_IMPORTANCE_PX2[level] / self.aspect)
        height = np.where(worded, font * text_height_em(lines), by_area)
        height = np.where((self.label != TEXT) & ~np.isnan(by_area), by_area, height)
        width = np.where(np.isnan(self.aspect), np.where(worded, font * run / lines, np.nan), height * self.aspect)
        rough = np.stack([width, height], 1) * np.minimum(1, self.width / width)[:, None]
        return np.where(np.isnan(self.size), rough, self.size)

    @cached_property
    def look(self) -> Ints:
        """(N,) equal for elements of one kind, such as the items of a menu or cards with the same contents."""
        scale = np.where(np.isnan(self.font), self.importance, self.font)
        sized = np.isnan(self.font) & (self.label != TEXT) & (self.size[:, 1] > 0)
        scale[sized] = _evened(self.size[sized, 1])
        keys = list(zip(self.label.tolist(), np.nan_to_num(scale, nan=-1).round().tolist(), strict=True))
        numbers: dict[object, int] = {}
        look = [0] * len(self)
        for index in reversed(range(len(self))):
            inside = tuple(look[child] for child in self.children.get(index, ()))
            look[index] = numbers.setdefault((keys[index][0], inside) if inside else keys[index], len(numbers))
        return np.array(look, dtype=np.intp)


def _evened(heights: Floats) -> list[float]:
    """Each height as the least of those that differ from it only by rounding."""
    least, even = -np.inf, {}
    for height in np.unique(heights).tolist():
        even[height] = least = least if height - least <= SAME_HEIGHT_PX else height
    return [even[height] for height in heights.tolist()]
