"""The search for layouts that meet attention goals. Its budgets count candidates, so a seed gives one result."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from pagesight.api.goals import Goals, GoalSummary, Outcome
from pagesight.api.layouts import Layout
from pagesight.api.variations import MOST_MOVES, MOST_RECIPES, Move, Recolour, Variation
from pagesight.attention.analysis.targets import boxes_of
from pagesight.design import Design
from pagesight.layout.validity import iou
from pagesight.steering.moves import Moves
from pagesight.steering.sight import Sight
from pagesight.steering.wording import list_changes, nothing_better, summary

TRIED_MOVES = (14, 6)  # on the best starting layout and on the second
COMBINED_MOVES = 4
GENTLY = 0.6  # the power of the largest growth that a milder suggestion uses
# Scores are logarithms, so these are factors.
MOVE_PRICE = 0.05  # what a move must gain to be worth the caller's attention
RANK_PRICE = 0.15  # what a base must gain for each place that the layout service ranked it below the first
BETTER = 0.03
ALIKE_IOU = 0.8


class Workshop(Protocol):
    """The services, as the search needs them."""

    async def vary(self, layout: Layout, recipes: Sequence[Sequence[Move]]) -> list[Variation]: ...

    async def watch(self, design: Design, *, final: bool) -> Sight:
        """A quick look, or the `final` one: at full size, and by viewers that the search has not been fitted to."""


@dataclass(frozen=True, eq=False)
class Candidate:
    layout: Layout
    base: Layout
    moves: tuple[Move, ...]
    sight: Sight
    score: float
    rank: int
    """Of its base, from 0."""

    @property
    def merit(self) -> float:
        return self.score - MOVE_PRICE * len(self.moves) - RANK_PRICE * self.rank


Result = tuple[list[Layout], GoalSummary]


class GoalSearch:
    """`plain` are the suggestions without goals, and `given` the page to beat, if not the first of them."""

    def __init__(self, workshop: Workshop, goals: Goals, plain: list[Layout], given: Design | None, count: int) -> None:
        self.workshop, self.goals, self.plain, self.given, self.count = workshop, goals, plain, given, count
        self.pool: list[Candidate] = []

    async def run(self, more_bases: Sequence[Layout] = (), progress: bool = False) -> AsyncIterator[Result]:
        """With `progress`, the best so far whenever a round improves on it; then the result."""
        baseline = self.given or self.plain[0].design
        before, best = await self.workshop.watch(baseline, final=False), None
        async for _ in self._rounds([*self.plain, *more_bases]):
            if progress and (chosen := self._choose(before)) and chosen[0] is not best:
                best = chosen[0]
                yield self._result(chosen, before, improved=True, done=False)
        chosen = self._choose(before)
        before = await self.workshop.watch(baseline, final=True)
        confirmed = [await self._watch_again(candidate) for candidate in chosen]
        if better := [c for c in confirmed if c.score > before.score(self.goals) + BETTER]:
            yield self._result(sorted(better, key=lambda c: -c.merit), before, improved=True, done=True)
        else:
            unchanged = [await self._watch_again(candidate) for candidate in self.pool[: len(self.plain)]]
            yield self._result(unchanged, before, improved=False, done=True)

    async def _rounds(self, bases: Sequence[Layout]) -> AsyncIterator[None]:
        """Enlarge on every base, improve the best two, and add a milder choice."""
        starts = [await self._add(layout, layout, rank, ()) for rank, layout in enumerate(bases)]
        leaders = []
        for start in starts:
            grown = await self._try(start, [self._moves(start).enlarge()])
            leaders.append(max([start, *grown], key=lambda c: c.merit))
            yield
        leaders.sort(key=lambda c: -c.merit)
        for leader, budget in zip(leaders, TRIED_MOVES, strict=False):
            start = starts[leader.rank]
            # Of several goal elements, one may do better without another's growth.
            growth = self._moves(start).enlarge()
            partial = [[move for move in growth if move is not left_out] for left_out in growth]
            await self._improve(max([leader, *await self._try(start, partial)], key=lambda c: c.merit), budget)
            yield
        best = max(self.pool, key=lambda c: c.merit)
        if self.goals.sequence and best.moves:  # an order often takes two steps, where a focus seldom does
            await self._improve(best, TRIED_MOVES[0])
        start = starts[best.rank]
        await self._try(start, [self._moves(start).enlarge(GENTLY)])
        yield

    async def _improve(self, leader: Candidate, budget: int) -> None:
        """Try each move alone, then add those that help to the best of them."""
        moves = [move for move in self._moves(leader).others(leader.sight.shares) if move not in leader.moves]
        alone = await self._try(leader, [[move] for move in moves], budget)
        helpful = sorted((c for c in alone if c.merit > leader.merit), key=lambda c: -c.merit)
        if not helpful:
            return
        best = helpful[0]
        for move in (candidate.moves[-1] for candidate in helpful[1:COMBINED_MOVES]):
            if not (isinstance(move, Recolour) and any(_same_target(move, made) for made in best.moves)):
                best = max([best, *await self._try(best, [[move]])], key=lambda c: c.merit)
        await self._try(best, [[move] for move in self._moves(best).enlarge()])  # the others may have made room

    def _moves(self, candidate: Candidate) -> Moves:
        return Moves(candidate.base, candidate.layout, self.goals)

    async def _try(self, parent: Candidate, recipes: list[list[Move]], budget: int | None = None) -> list[Candidate]:
        recipes = [recipe[:MOST_MOVES] for recipe in recipes if recipe][:MOST_RECIPES]
        variations = await self.workshop.vary(parent.layout, recipes) if recipes else []
        return [
            await self._add(made.layout, parent.base, parent.rank, (*parent.moves, *made.moves))
            for made in variations[:budget]
        ]

    async def _add(self, layout: Layout, base: Layout, rank: int, moves: tuple[Move, ...]) -> Candidate:
        sight = await self.workshop.watch(layout.design, final=False)
        self.pool.append(Candidate(layout, base, moves, sight, sight.score(self.goals), rank))
        return self.pool[-1]

    async def _watch_again(self, candidate: Candidate) -> Candidate:
        sight = await self.workshop.watch(candidate.layout.design, final=True)
        return replace(candidate, sight=sight, score=sight.score(self.goals))

    def _choose(self, before: Sight) -> list[Candidate]:
        """The best that beat `before`: one from each base first, and no two nearly alike."""
        floor = before.score(self.goals) + BETTER
        better = sorted((c for c in self.pool if c.score > floor), key=lambda c: -c.merit)
        chosen: list[Candidate] = []
        for repeat_bases in (False, True):
            for candidate in better:
                if len(chosen) < self.count and not any(
                    candidate.base is other.base and (not repeat_bases or _alike(candidate.layout, other.layout))
                    for other in chosen
                ):
                    chosen.append(candidate)
        return sorted(chosen, key=lambda c: -c.merit)

    def _result(self, chosen: Sequence[Candidate], before: Sight, *, improved: bool, done: bool) -> Result:
        outcomes = [
            Outcome(
                before=before.figures(self.goals),
                after=candidate.sight.figures(self.goals),
                improved=improved,
                changes=list_changes(candidate.base, candidate.layout, candidate.moves),
            )
            for candidate in chosen
        ]
        layouts = [c.layout.model_copy(update={"attention": o}) for c, o in zip(chosen, outcomes, strict=True)]
        return layouts, GoalSummary(
            improved=improved,
            message=summary(outcomes[0]) if improved else nothing_better(self.goals, before),
            baseline="given" if self.given else "suggestion",
            candidates=len(self.pool),
            done=done,
        )


def _same_target(move: Recolour, other: Move) -> bool:
    return isinstance(other, Recolour) and other.element == move.element


def _alike(first: Layout, second: Layout) -> bool:
    """Whether they have the same colours, and no element's boxes differ noticeably."""
    ours, theirs = (sorted(layout.elements, key=lambda element: element.id) for layout in (first, second))
    boxes = (boxes_of([element.box for element in elements if element.box]) for elements in (ours, theirs))
    return [e.color for e in ours] == [e.color for e in theirs] and bool(np.min(iou(*boxes)) > ALIKE_IOU)
