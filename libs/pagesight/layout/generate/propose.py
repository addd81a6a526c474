"""Proposing structures for one reading of a design: the prior's favourite, and others that it finds plausible."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate import features as f
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.fit import Fit
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.parse import LONGEST_CHART, REPEAT_GAIN, SMALLEST_GAP_PX, gains_from_boxes, parse
from pagesight.layout.generate.place import SMALLEST_MARGIN_PX, Plan
from pagesight.layout.generate.prior import Prediction, Prior
from pagesight.layout.generate.remembered import in_line_as_drafted, remembered
from pagesight.layout.generate.repeats import agreed, made_alike, regularity
from pagesight.layout.generate.shapes import Rule, Shape, font_of, shapes_of, source_width
from pagesight.layout.generate.structure import MARGINS_NODE, Block, Blocks, Run, Structure, X
from pagesight.layout.problem import IMAGE, NO_GROUP, NO_PARENT, Problem, importance_from
from pagesight.layout.validity import overlapping
from pagesight.text import Fonts

CERTAIN = 12.0  # the gain of a pair whose boxes settle it
AIR_PX = 16.0  # round each element, if the page is to breathe
AIR_SHARES = (0, 1, 0.5, 2)  # parses take turns to insist on that much of it
CROWDING_COST = 80.0  # for needing twice the room
RUN_COST = 0.7  # of two likely structures, the plainer looks more deliberate
DRAFT = 3.0  # boxes that do not overlap were placed with care, and say what belongs together
DOUBT = 1.6  # the strongest noise on the prior's log-odds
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
    def _gains(self) -> dict[int, Floats]:
        """(n, n) for each frame's children; frames that look alike get their average."""
        structure, prediction = self._first
        problem, by_look = self.problem, dict[int, list[Floats]]()
        for frame, held in self.facts.children.items():
            nodes = structure.node_of[held]
            by_look.setdefault(self._look(frame), []).append(prediction.beside[np.ix_(nodes, nodes)])
        gains, follows = {}, self.follows_boxes or self._source is not None
        for frame, held in self.facts.children.items():
            group, locked, placed = (
                problem.group[held],
                problem.position_locked[held],
                ~np.isnan(problem.boxes[held, 0]),
            )
            settled = np.outer(locked, locked) | ((group[:, None] == group) & (group != NO_GROUP))
            settled |= follows & np.outer(placed, placed)
            predicted = np.mean(by_look[self._look(frame)], axis=0).clip(-CERTAIN / 2, CERTAIN / 2)
            if len(held) > LONGEST_CHART:
                predicted = agreed(predicted, self.facts.look[held])
            if placed.all() and frame not in self._heaped:
                predicted = predicted / 2 + DRAFT * gains_from_boxes(problem.boxes[held])
            gains[frame] = (
                np.where(settled, CERTAIN * gains_from_boxes(problem.boxes[held]), predicted)
                if settled.any()
                else predicted
            )
        return gains

    @cached_property
    def _heaped(self) -> set[int]:
        """The frames in which many of the given boxes overlap."""
        problem = self.problem
        clashes = Counter(problem.parent[overlapping(problem, problem.boxes, 2 * SMALLEST_GAP_PX)[:, 0]].tolist())
        return {frame for frame, count in clashes.items() if count > len(problem.children[frame]) / 5}

    def _look(self, frame: int) -> int:
        return NO_PARENT if frame == NO_PARENT else int(self.facts.look[frame])

    def propose(self, count: int, rng: np.random.Generator, leaning: float = 0) -> list[Proposal]:
        """Up to `count` different structures, the likeliest first. `leaning` favours rows, in log-odds."""
        doubt = np.sqrt(np.linspace(0, 1, count))[:, None, None] * DOUBT
        sizes = np.tile(
            [(shape.narrowest, shape.height * shape.narrowest / shape.width) for shape in self.shapes], (count, 1, 1)
        )
        reflows = np.array([shape.paragraph is not None and shape.rule is not Rule.SCALE for shape in self.shapes])
        sizes[:, reflows, 1] = [shape.height for shape, flows in zip(self.shapes, reflows, strict=True) if flows]
        airy = sizes + AIR_PX
        share = np.resize(AIR_SHARES, count)[:, None, None]
        chosen: list[dict[int, Block]] = [{} for _ in range(count)]
        regrets, noises = np.zeros(count), dict[int, Floats]()
        for frame, held in reversed(self.facts.children.items()):
            steps = np.abs(np.subtract.outer(range(len(held)), range(len(held)))).clip(1)
            gains = np.triu(self._gains[frame] / np.sqrt(steps), 1)
            noise = noises.setdefault(self._look(frame), self._noise(held, count, rng))
            room = self._room(frame)
            blocks = parse(
                held,
                gains + (leaning + doubt * noise) / np.sqrt(steps),
                self.facts.look[held],
                (sizes + share * (airy - sizes))[:, held],
                room,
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
                    - _gain(block, gains, 0)[0]
                    - REPEAT_GAIN * regularity(block, self.facts.look)
                    + CROWDING_COST * ((needed - AIR_PX) / room - 1).clip(0).sum(1)
                )
                if frame != NO_PARENT and self.shapes[frame].rule is Rule.WRAP:
                    sizes[samples, frame], airy[samples, frame] = tight + 2 * SMALLEST_GAP_PX, needed + AIR_PX
        unique = {
            tuple(blocks.values()): Proposal(blocks, regret)
            for blocks, regret in zip(chosen, regrets.tolist(), strict=True)
        }
        return sorted(unique.values(), key=lambda proposal: proposal.regret)

    def _noise(self, held: list[int], count: int, rng: np.random.Generator) -> Floats:
        """(count, n, n), shared by pairs of the same looks so that like things change together."""
        looks = np.unique(self.facts.look[held], return_inverse=True)[1]
        by_looks = rng.normal(size=(count, looks.max() + 1, looks.max() + 1))[:, looks[:, None], looks]
        return np.asarray(
            by_looks + rng.normal(0, 0.5, (count, len(held), len(held))) + rng.normal(0, 0.5, (count, 1, 1))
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


def _gain(block: Block, gains: Floats, start: int) -> tuple[float, int]:
    """The summed `gains` of a block's side-by-side pairs, and where the block ends, given where it starts."""
    if not isinstance(block, Run):
        return 0, start + 1
    total, cut = 0.0, start
    for part in block.parts:
        inner, stop = _gain(part, gains, cut)
        total += inner + (float(gains[start:cut, cut:stop].sum()) if block.axis == X else 0)
        cut = stop
    return total, cut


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
