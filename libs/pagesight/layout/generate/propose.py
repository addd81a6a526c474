"""Proposing structures for one reading of a design: the prior's favourite, and others that it finds plausible."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate import features as f
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.fit import Fit
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.odds import Odds, nearness, odds_by_frame
from pagesight.layout.generate.parse import REPEAT_GAIN, SMALLEST_GAP_PX, parse
from pagesight.layout.generate.place import SMALLEST_MARGIN_PX, Plan
from pagesight.layout.generate.prior import Prediction, Prior
from pagesight.layout.generate.remembered import in_line_as_drafted, remembered
from pagesight.layout.generate.repeats import made_alike, regularity
from pagesight.layout.generate.shapes import Rule, Shape, font_of, shapes_of, source_width
from pagesight.layout.generate.structure import MARGINS_NODE, Block, Blocks, Run, Structure, X
from pagesight.layout.problem import IMAGE, NO_PARENT, TEXT, Problem, importance_from
from pagesight.text import Fonts

# Round each element, if the page is to breathe: a share of its width and of its height, within these limits.
AIR, LEAST_AIR_PX, MOST_AIR_PX = (0.1, 0.5), 10.0, 40.0
TEXT_AIR = 2.0  # words need that much more at their sides, and pictures none
AIR_SHARES = (0, 1, 0.5, 2)  # parses take turns to insist on that much of it
CROWDING_COST = 120.0  # for needing twice the room
RUN_COST = 0.7  # of two likely structures, the plainer looks more deliberate
PAIR_DOUBT, SPAN_DOUBT = 1.6, 2.5  # the strongest noise on the prior's log-odds
PAIR_CALM = 0.4  # the share of the noise on pairs that goes when spans are trusted
LOGO_RATIO = 2.5  # an image of no stated size or importance is a photograph, unless it is as wide as this
PHOTO_IMPORTANCE = 3
NARROW_PAGE_PX = 600
TABLET_MARGIN_PX = 32
WIDEST_MARGIN = 0.15  # of the page, when deciding what fits


class Proposal(NamedTuple):
    blocks: Blocks
    regret: float
    """What speaks against it, in log-odds; only differences between proposals mean anything."""


@dataclass(frozen=True, eq=False)
class Proposer:
    problem: Problem
    prior: Prior
    habits: Habits
    fonts: Fonts | None
    follows_boxes: bool
    """Whether to keep the structure that the given boxes have."""

    @cached_property
    def facts(self) -> Facts:
        facts = replace(Facts.of(self.problem), font=np.array([font_of(e) for e in self.problem.elements]))
        ranked = importance_from(facts.font, np.nan)
        facts = replace(facts, importance=np.where(np.isnan(facts.importance), ranked, facts.importance))
        too_wide = facts.size[:, X] > facts.width + f.BLEED_PX
        photos = (facts.label == IMAGE) & np.isnan(facts.importance) & (facts.aspect < LOGO_RATIO)
        importance = np.where(photos & self.problem.is_leaf, PHOTO_IMPORTANCE, facts.importance)
        return replace(facts, size=np.where(too_wide[:, None], np.nan, facts.size), importance=importance)

    @cached_property
    def _first(self) -> tuple[Structure, Prediction]:
        structure = Structure.build(self.facts)
        return structure, self.prior.predict(structure)

    @cached_property
    def shapes(self) -> list[Shape]:
        structure, prediction = self._first
        return shapes_of(self.problem, self.facts, prediction.quantiles[structure.node_of, f.SIZE, 1], self.fonts)

    @cached_property
    def _odds(self) -> dict[int, Odds]:
        return odds_by_frame(self.problem, *self._first, self.follows_boxes or self._source is not None)

    def propose(self, count: int, rng: np.random.Generator, leaning: float = 0) -> list[Proposal]:
        """Up to `count` different structures, the likeliest first. `leaning` favours rows, in log-odds."""
        sizes = np.tile(
            [(shape.narrowest, shape.height * shape.narrowest / shape.width) for shape in self.shapes], (count, 1, 1)
        )
        reflows = np.array([shape.paragraph is not None and shape.rule is not Rule.SCALE for shape in self.shapes])
        sizes[:, reflows, 1] = [shape.height for shape, flows in zip(self.shapes, reflows, strict=True) if flows]
        air = (sizes * AIR).clip(LEAST_AIR_PX, MOST_AIR_PX)
        air[..., X] *= np.where(self.facts.label == TEXT, TEXT_AIR, self.facts.label != IMAGE)
        airy = sizes + air
        share = np.resize(AIR_SHARES, count)[:, None, None]
        chosen: list[dict[int, Block]] = [{} for _ in range(count)]
        regrets, noises = np.zeros(count), dict[int, tuple[Floats, Floats]]()
        for frame, held in reversed(self.facts.children.items()):
            odds, room = self._odds[frame], self._room(frame)
            if frame not in noises:
                noises |= dict.fromkeys(self.facts.frames_like(frame), self._noise(held, count, rng))
            on_pairs, on_spans = noises[frame]
            blocks = parse(
                held,
                odds.pairs + (leaning + (1 - PAIR_CALM * odds.trust) * on_pairs) * nearness(len(held)),
                self.facts.look[held],
                (sizes + share * (airy - sizes))[:, held],
                room,
                odds.spans - odds.flaws + odds.trust * on_spans,
            )
            agreeing: dict[Block, list[int]] = {}
            for sample, block in enumerate(blocks):
                agreeing.setdefault(block, []).append(sample)
            for parsed, samples in agreeing.items():
                block = made_alike(parsed, self.facts.look)
                for sample in samples:
                    chosen[sample][frame] = block
                tight, needed = _size(block, np.stack([sizes[samples], airy[samples]]))
                regrets[samples] += (
                    RUN_COST * _runs(block)
                    - odds.score(block)[0]
                    - REPEAT_GAIN * regularity(block, self.facts.look)
                    + CROWDING_COST * ((needed - LEAST_AIR_PX) / room - 1).clip(0).sum(1)
                )
                if frame != NO_PARENT and self.shapes[frame].rule is Rule.WRAP:
                    sizes[samples, frame], airy[samples, frame] = tight + 2 * SMALLEST_GAP_PX, needed + MOST_AIR_PX
        unique = {
            tuple(blocks.values()): Proposal(blocks, regret)
            for blocks, regret in zip(chosen, regrets.tolist(), strict=True)
        }
        return sorted(unique.values(), key=lambda proposal: proposal.regret)

    def _noise(self, held: list[int], count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """On pairs (count, n, n) and on spans (count, n, n, 2); none at first, then ever more.

        Pairs of the same looks share theirs, so that like things change together.
        """
        looks = np.unique(self.facts.look[held], return_inverse=True)[1]
        by_looks = rng.normal(size=(count, looks.max() + 1, looks.max() + 1))[:, looks[:, None], looks]
        on_pairs = by_looks + rng.normal(0, 0.5, by_looks.shape) + rng.normal(0, 0.5, (count, 1, 1))
        strength = np.sqrt(np.linspace(0, 1, count))[:, None, None]
        return PAIR_DOUBT * strength * on_pairs, SPAN_DOUBT * strength[..., None] * rng.normal(
            size=(*by_looks.shape, 2)
        )

    def _room(self, frame: int) -> Floats:
        """(2,) what a frame's contents should fit in. A page that is being retargeted wraps its rows instead."""
        if self._source is not None:
            return np.full(2, np.inf)
        page = np.array([self.facts.width, np.nan_to_num(self.facts.height, nan=np.inf)])
        if frame == NO_PARENT:
            return page
        shape = self.shapes[frame]
        leeway = {Rule.KEEP: 1, Rule.SCALE: 1.2}.get(shape.rule, np.inf)
        return np.asarray(np.minimum(page, np.multiply((shape.width, shape.height), leeway)))

    @cached_property
    def _source(self) -> float | None:
        return source_width(self.problem)

    @cached_property
    def _margin(self) -> float:
        """What the page would like to keep free on each side."""
        width, (structure, prediction) = self.facts.width, self._first
        if width < NARROW_PAGE_PX:
            return SMALLEST_MARGIN_PX
        if self._source is None:
            margin = self.habits.applied_to(prediction.quantiles, structure)[MARGINS_NODE, f.INSETS.start, 1]
            return float(np.clip(margin, SMALLEST_MARGIN_PX, WIDEST_MARGIN * width))
        lefts = self.problem.boxes[:, X]
        was = lefts[lefts > f.BLEED_PX].min(initial=WIDEST_MARGIN * self._source)
        return float(max(was + (width - self._source) / 2, min(was, TABLET_MARGIN_PX)))

    def plan(self, proposal: Proposal) -> Plan:
        facts, source, margin = self.facts, self._source, self._margin
        fit = Fit(facts, proposal.blocks, self.shapes, margin)
        settled = [(s.width, s.height) if s.rule in (Rule.KEEP, Rule.FLOW) else (np.nan, np.nan) for s in fit.shapes]
        size = np.array(settled)
        wraps = np.array([shape.rule is Rule.WRAP for shape in fit.shapes])
        aspect = np.where(wraps, np.nan, [shape.width / shape.height for shape in fit.shapes])
        lines = [
            s.lines if (s.paragraph and s is not old) or s.rule is Rule.FLOW else given
            for s, old, given in zip(fit.shapes, self.shapes, facts.lines, strict=True)
        ]
        fitted = Structure.build(
            replace(facts, size=size, aspect=aspect, lines=np.array(lines, dtype=float)), fit.blocks
        )
        if source is None:
            prediction = self.prior.predict(fitted)
            if self.follows_boxes and not np.isnan(self.problem.boxes).any():
                prediction = in_line_as_drafted(prediction, fitted, self.problem.boxes)
            return Plan(self.problem, fitted, fit.shapes, prediction)
        return Plan(
            self.problem, fitted, fit.shapes, remembered(fitted, fit.shapes, self.problem.boxes, source, margin)
        )


def _runs(block: Block) -> int:
    return 1 + sum(map(_runs, block.parts)) if isinstance(block, Run) else 0


def _size(block: Block, sizes: Floats) -> Floats:
    """(..., 2) from the elements' `sizes` (..., N, 2)."""
    if not isinstance(block, Run):
        return sizes[..., block, :]
    parts = np.array([_size(part, sizes) for part in block.parts])
    size = parts.max(0)
    size[..., block.axis] = parts[..., block.axis].sum(0) + SMALLEST_GAP_PX * (len(parts) - 1)
    return np.asarray(size)
