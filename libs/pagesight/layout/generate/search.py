"""The search: propose structures under each reading, place them, and return the best that differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import log_expit

from pagesight.arrays import Floats
from pagesight.design import Design
from pagesight.design.colour import contrast, over
from pagesight.errors import CannotFit
from pagesight.layout.generate.features import MIDDLE, START
from pagesight.layout.generate.finish import Candidate
from pagesight.layout.generate.flaws import holes
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.mirror import mirrored
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.propose import Proposal, Proposer
from pagesight.layout.generate.shapes import source_width
from pagesight.layout.generate.structure import FIRST_NODE
from pagesight.layout.problem import NO_PARENT, TEXT, Problem
from pagesight.layout.styles import Style
from pagesight.layout.validity import escaping, iou, overlapping
from pagesight.text import Fonts

PARSES_PER_PLAN = 5
SPARE_PLANS = 4  # beyond the suggestions asked for
PLANNED_ELEMENTS = 140  # in spare plans together, so a long page gets few or none
HOPELESS = 4.0  # a spare plan that starts this far behind, in log-odds, is not placed
LAST_RESORTS = (1.5, 4.0, -2.0)  # leanings towards rows, when nothing fits
DISTINCT_IOU, ALIKE_IOU = 0.55, 0.75
CRAMMED = 50.0  # a structure with this much more strain than the best is not worth showing
MOST_REFUSALS = 4  # repair is slow when it fails
UNREADABLE = 1.6  # a contrast ratio
UNREADABLE_DOUBT = 3.0
# A candidate's cost, in log-odds.
READING_WEIGHT = 1.0
SOUND_WEIGHT = 4.0  # on a logarithm: where the prior likes no structure, its preferences mean little
STRAIN_WEIGHT = 0.05
SHRINK_WEIGHT = 60.0
ENERGY_WEIGHT = 50.0
INVALID_COST = 100.0
# Further takes on one structure: (what speaks against it, added centring, a factor on spacing).
VARIATIONS = ((1.5, 5.0, 1.0), (1.5, -5.0, 1.0), (4.0, 0.0, 1.8), (4.0, 0.0, 0.5), (6.0, 5.0, 1.8), (6.0, -5.0, 0.5))
# Each is placed anew and many come out near copies. So most wait until suggestions are lacking, and together
# they have at most this many elements.
EARLY_VARIATIONS, VARIED_ELEMENTS = 2, 400
ALREADY_SO = 0.85  # a page with this share of its elements centred, or flush left, is not made more so
MIRROR_DOUBT = 1.0


@dataclass(frozen=True, eq=False)
class Search:
    prior: Prior
    style: Style
    habits: Habits
    fonts: Fonts | None = None
    reach: float | None = None
    """How many pixels any edge may stray from its given box."""
    check: Callable[[], None] = lambda: None
    """Called between steps; it may raise to stop the work."""

    def run(self, readings: Sequence[tuple[Problem, float]], count: int, seed: int) -> list[Design]:
        """Up to `count` valid designs, best first, from readings and their probabilities; or `CannotFit`."""
        rng = np.random.default_rng(seed)
        proposers = {
            Proposer(problem, self.prior, self.habits, self.fonts, self.reach is not None): _reading_doubt(
                problem, chance
            )
            for problem, chance in readings
        }
        afresh = self.reach is None and source_width(readings[0][0]) is None  # otherwise the boxes give the structure
        spares = afresh * min(SPARE_PLANS, PLANNED_ELEMENTS // len(readings[0][0]))
        ranked = self._ranked(list(self._candidates(proposers, count, spares, rng, 0)))
        for leaning in LAST_RESORTS:
            if _fits(ranked[0]):
                break
            ranked = self._ranked([*ranked, *self._candidates(proposers, 1 + (count + spares) // 3, 0, rng, leaning)])
        if count > 1 and afresh and (plan := mirrored(ranked[0].plan, self.prior)):
            mirror = Candidate(plan, plan.place(self.habits), ranked[0].doubt)
            self._costs[mirror] = self._cost(ranked[0]) + MIRROR_DOUBT
            ranked = self._ranked([*ranked, mirror])
        return self._different(ranked, count)

    def _candidates(
        self, proposers: dict[Proposer, float], plans: int, spares: int, rng: np.random.Generator, leaning: float
    ) -> Iterator[Candidate]:
        """The likeliest structures, among them the best of every reading, and `spares` more if they have a chance."""
        firsts: list[tuple[float, Proposer, Proposal]] = []
        others: list[tuple[float, Proposer, Proposal]] = []
        for proposer, doubt in proposers.items():
            self.check()
            first, *rest = proposer.propose(PARSES_PER_PLAN * (plans + spares), rng, leaning)
            firsts.append((doubt, proposer, first))
            others += [(doubt + proposal.regret - first.regret, proposer, proposal) for proposal in rest]
        offered, needed = [*firsts, *sorted(others, key=lambda other: other[0])], max(plans, len(firsts))
        hopeful = [spare for spare in offered[needed : plans + spares] if spare[0] < HOPELESS]
        for doubt, proposer, proposal in offered[:needed] + hopeful:
            self.check()
            plan = proposer.plan(proposal)
            yield Candidate(plan, plan.place(self.habits, self.reach), doubt)

    def _ranked(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=self._cost)

    @cached_property
    def _costs(self) -> dict[Candidate, float]:
        return {}

    def _cost(self, candidate: Candidate) -> float:
        if candidate not in self._costs:
            problem, placed = candidate.plan.problem, candidate.placed
            energy = self.style.energy(problem)
            self._costs[candidate] = float(
                candidate.doubt
                + holes(candidate.plan.structure, placed.boxes)
                + SOUND_WEIGHT * np.log1p(-log_expit(candidate.plan.prediction.sound[FIRST_NODE:]).sum())
                + STRAIN_WEIGHT * placed.strain
                + SHRINK_WEIGHT * (1 - candidate.scales().min())
                + ENERGY_WEIGHT * energy.total(energy.terms(placed.boxes[None], placed.height))[0]
                + INVALID_COST * _faults(candidate)
            )
        return self._costs[candidate]

    def _offers(self, ranked: list[Candidate], count: int) -> list[Iterator[Candidate]]:
        """Two rounds, by cost: the structures that fit as well as the best does, and other takes on the first few."""
        sound = [candidate for candidate in ranked if _fits(candidate)] or ranked
        sound = [candidate for candidate in sound if candidate.placed.strain < sound[0].placed.strain + CRAMMED]
        plain = [(self._cost(candidate), rank, 0.0, 1.0) for rank, candidate in enumerate(sound)]
        varied = sorted(
            (cost + doubt, rank, centring, spacing)
            for cost, rank, *_ in plain[: 2 + count // len(VARIATIONS)]
            for doubt, centring, spacing in VARIATIONS
            if not centring or np.mean(sound[rank].placed.alignment == (MIDDLE if centring > 0 else START)) < ALREADY_SO
        )[: max(count + 1, VARIED_ELEMENTS // len(sound[0].plan.problem))]
        rounds = sorted(plain + varied[:EARLY_VARIATIONS]), varied[EARLY_VARIATIONS:]
        return [self._varied([(sound[take[1]], *take[2:]) for take in takes]) for takes in rounds]

    def _varied(self, takes: list[tuple[Candidate, float, float]]) -> Iterator[Candidate]:
        """Each candidate with its added centring and its factor on spacing."""
        for base, centring, spacing in takes:
            self.check()
            candidate = base
            if centring or spacing != 1:
                habits = replace(self.habits, centring=self.habits.centring + centring, gaps=self.habits.gaps * spacing)
                candidate = replace(base, placed=base.plan.place(habits, self.reach))
            if _fits(candidate) or not _fits(base):
                yield candidate

    def _different(self, ranked: list[Candidate], count: int) -> list[Design]:
        """In each round, clearly different suggestions first; then, if too few, any that are not near copies."""
        chosen: list[tuple[Design, Floats]] = []
        refusals = list[CannotFit]()
        for offers in self._offers(ranked, count):
            passed_over: list[tuple[Design, Floats]] = []
            while len(chosen) < count and len(refusals) < MOST_REFUSALS and (candidate := next(offers, None)):
                try:
                    design = candidate.design(self.reach)
                except CannotFit as refusal:
                    refusals.append(refusal)
                    continue
                boxes = Problem.build(design).boxes[np.argsort(candidate.plan.problem.ids)]
                distinct = all(_likeness(boxes, other) < DISTINCT_IOU for _, other in chosen)
                (chosen if distinct else passed_over).append((design, boxes))
            for design, boxes in passed_over:
                if len(chosen) < count and all(_likeness(boxes, other) < ALIKE_IOU for _, other in chosen):
                    chosen.append((design, boxes))
        if not chosen:
            raise refusals[0]
        return [design for design, _ in chosen]


def _likeness(first: Floats, second: Floats) -> float:
    """Mean IoU, with every box enlarged so that a nudge to a line of text does not count as a difference."""
    slack = np.array([-12, -12, 24, 24])
    return float(iou(first + slack, second + slack).mean())


def _faults(candidate: Candidate) -> int:
    problem, boxes = candidate.plan.problem, candidate.placed.boxes
    return int(escaping(problem, boxes).sum()) + len(overlapping(problem, boxes))


def _fits(candidate: Candidate) -> bool:
    return bool(candidate.scales().min() > 0.97) and not _faults(candidate)


def _reading_doubt(problem: Problem, chance: float) -> float:
    """Its improbability, and more for each text that it puts on a fill of the text's own colour."""
    fills, unreadable = {NO_PARENT: over(problem.canvas.color)}, 0
    for index, (element, parent) in enumerate(zip(problem.elements, problem.parent.tolist(), strict=True)):
        colour = over(element.color, fills[parent])
        is_text = problem.label[index] == TEXT
        fills[index] = fills[parent] if is_text else colour
        unreadable += bool(is_text and element.color and contrast(colour, fills[parent]) < UNREADABLE)
    return float(-READING_WEIGHT * np.log(max(chance, 1e-6)) + UNREADABLE_DOUBT * unreadable)
