"""Real pages as training examples: varied, stripped to what a caller might send, and labelled."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.design import Design
from pagesight.layout.generate import features
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.parse import blocks_from_boxes
from pagesight.layout.generate.structure import CANVAS_NODE, Structure, X, Y
from pagesight.layout.problem import BUTTON, CONTAINER, NO_PARENT, TEXT, Problem
from pagesight.training.layout.mistakes import mistaken, soundness

BY_ELEMENT = ("label", "size", "place", "aspect", "importance", "font", "lines", "letters", "colour")
MOST_ELEMENTS = 56
ASPECT_NOISE = 0.005
MISTAKEN = 0.35  # the share of structures that are made wrong on purpose


class Example(NamedTuple):
    nodes: Floats
    links: Floats
    quantities: Floats
    """(T, 9) encoded; NaN where there is nothing to learn."""
    lines: Floats
    """(T, 6) each node's lines in pixels; NaN before the structure is known."""
    sound: Floats
    """(T, 1) 1 for nodes that the real page has; NaN before the structure is known."""
    pairs: Floats
    """(T, T, 3) `BESIDE` and `SPANS` for siblings, as 1 or 0; NaN for other pairs and once the structure is known."""


@dataclass(frozen=True)
class Page:
    facts: Facts
    boxes: Floats

    @classmethod
    def of(cls, design: Design) -> Self:
        problem = Problem.build(design)
        return cls(Facts.of(problem), problem.boxes)

    def keeping(self, kept: Bools) -> "Page":
        """Without some leaves."""
        facts = self.facts
        parent = np.where(facts.parent == NO_PARENT, NO_PARENT, (kept.cumsum() - 1)[facts.parent])[kept]
        fields = {name: getattr(facts, name)[kept] for name in BY_ELEMENT}
        return Page(replace(facts, parent=parent, **fields), self.boxes[kept])

    def above(self, other: "Page") -> "Page":
        top, bottom = self.facts, other.facts
        parent = np.where(bottom.parent == NO_PARENT, NO_PARENT, bottom.parent + len(top))
        fields: dict[str, Any] = {
            name: np.concatenate([getattr(top, name), getattr(bottom, name)]) for name in BY_ELEMENT
        }
        facts = replace(top, height=np.nan, parent=np.concatenate([top.parent, parent]), **fields)
        return Page(facts, np.vstack([self.boxes, other.boxes + np.array([0, top.height, 0, 0])]))

    def stretched(self, scale: Floats) -> "Page":
        facts = self.facts
        facts = replace(facts, width=facts.width * scale[X], height=facts.height * scale[Y], font=facts.font * scale[Y])
        return Page(facts, self.boxes * np.tile(scale, 2))


def vary(page: Page, other: Page, rng: np.random.Generator) -> Page:
    """Another page that its designer might have made."""
    fits = len(page.facts) + len(other.facts) <= MOST_ELEMENTS and page.facts.width == other.facts.width
    if fits and rng.random() < 0.1:
        page = page.above(other)
    if rng.random() < 0.4:  # all leaves of one look go, so that repeated items stay alike
        facts = page.facts
        dropped = (facts.look == rng.choice(facts.look)) & ~np.isin(np.arange(len(facts)), facts.parent)
        page = page.keeping(~dropped) if len(facts) - dropped.sum() >= 2 else page
    if rng.random() < 0.3:
        page = page.stretched(np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.03, 2)))
    facts, channels = page.facts, rng.permutation(3)
    gain, offset = rng.uniform(0.85, 1, 3), rng.uniform(0, 0.1)
    colour, backdrop = (c[..., channels] * gain + offset for c in (facts.colour, facts.backdrop))
    return Page(replace(facts, colour=colour, backdrop=backdrop), page.boxes)


def as_sent(page: Page, rng: np.random.Generator) -> Facts:
    """The page's facts as one of three kinds of caller would send them: with sizes, with words, or with ratios."""
    facts, size = page.facts, page.boxes[:, 2:]
    count = len(facts)
    wraps = (facts.label == CONTAINER) & np.isin(np.arange(count), facts.parent)
    worded = np.isin(facts.label, (TEXT, BUTTON)) & ~np.isnan(facts.letters)
    caller = rng.choice(["sizes", "words", "ratios"], p=[0.42, 0.18, 0.4])
    nothing, everything = np.zeros(count, dtype=bool), np.ones(count, dtype=bool)
    if caller == "sizes":
        shapeless = wraps if rng.random() < 0.75 else nothing
        scaleless = shapeless
    elif caller == "words":
        shapeless = wraps | worded
        scaleless = shapeless | (rng.random(facts.look.max() + 1) < rng.random())[facts.look]
    else:
        shapeless, scaleless = nothing, everything
    ratios = everything if caller == "ratios" else nothing
    unranked = scaleless & np.isnan(facts.font) & ~ratios
    fixed = ~scaleless & (rng.random(count) < (0.15 if rng.random() < 0.1 else 0))
    noise = np.where(scaleless, rng.uniform(1 - ASPECT_NOISE, 1 + ASPECT_NOISE, count), 1)

    def without(values: Floats, hidden: Bools | bool) -> Floats:
        return np.where(hidden, np.nan, values.T).T

    return replace(
        facts,
        height=np.nan if rng.random() < (0.6 if caller == "words" else 0.12) else facts.height,
        size=without(size, scaleless),
        place=without(page.boxes[:, :2], ~fixed),
        aspect=without(size[:, X] / size[:, Y] * noise, shapeless),
        importance=without(facts.importance, unranked),
        font=without(facts.font, ratios),
        letters=without(facts.letters, ratios),
        lines=without(facts.lines, rng.random() < (0.85 if caller == "words" else 0.1)),
        colour=without(facts.colour, rng.random() < 0.12),
    )


def examples(page: Page, rng: np.random.Generator) -> tuple[Example, Example]:
    """The page before its structure is chosen, and after."""
    blocks = blocks_from_boxes(page.facts, page.boxes)
    before, true = Structure.build(as_sent(page, rng)), Structure.build(page.facts, blocks)
    pairs = _pairs(true)
    first = _example(before, page.boxes)
    first.pairs[np.ix_(before.node_of, before.node_of)] = pairs
    shown = mistaken(true, blocks, page.boxes, pairs[..., features.BESIDE], rng) if rng.random() < MISTAKEN else blocks
    after = Structure.build(as_sent(page, rng), shown)
    second = _example(after, page.boxes)._replace(sound=soundness(after, true)[:, None])
    if shown != blocks:
        second.quantities[:] = second.lines[:] = np.nan
    return first._replace(lines=first.lines * np.nan), second


def _pairs(structure: Structure) -> Floats:
    """(N, N, 3) what `Example.pairs` holds, by element."""
    found = np.zeros((len(structure), len(structure), features.SPANS.stop))
    first, last = np.arange(len(structure)), np.arange(len(structure))
    for node, _, parts in reversed(structure.runs):
        first[node], last[node] = first[parts[0]], last[parts[-1]]
    for node, axis, parts in structure.runs:
        found[node : structure.end[node], node : structure.end[node], features.BESIDE] = axis == X
        found[first[parts][:, None], last[parts], features.SPANS.start + axis] += np.triu(np.ones(len(parts)), 1)
    found[~np.triu(structure.frame[:, None] == structure.frame, 1)] = np.nan
    return np.asarray(found[np.ix_(structure.node_of, structure.node_of)])


def _example(structure: Structure, boxes: Floats) -> Example:
    nodes, links, guess = features.inputs(structure)
    edges = structure.bounds(boxes, features.page_margin(structure, boxes))
    coded = features.encode(features.quantities(structure, edges), guess, features.screen_of(structure))
    coded[:, features.SIZE][~np.isnan(structure.spread(structure.facts.size))] = np.nan
    if np.isnan(structure.facts.height):  # a page that grows ends where its last element does, not at the fold
        coded[structure.frame == CANVAS_NODE, features.INSETS.stop - 1] = np.nan
    count = len(structure)
    unknown = np.full((count, 1), np.nan), np.full((count, count, features.SPANS.stop), np.nan)
    return Example(nodes, links, coded, features.lines_of(edges).reshape(-1, 6), *unknown)
