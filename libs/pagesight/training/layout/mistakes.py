"""Plausible but wrong structures of real pages, from which the prior learns to tell sound ones."""

import numpy as np

from pagesight.arrays import Floats
from pagesight.layout.generate.odds import nearness
from pagesight.layout.generate.parse import parse
from pagesight.layout.generate.structure import FIRST_NODE, NONE, Blocks, Structure, members, recast
from pagesight.layout.problem import NO_PARENT

TRIES = 4
FRAME_LEEWAY = 1.15  # a wrong structure that is far too large would give itself away


def mistaken(true: Structure, blocks: Blocks, boxes: Floats, beside: Floats, rng: np.random.Generator) -> Blocks:
    """`blocks` with one frame, and those like it, parsed from odds that are wrong about a stretch of its children.

    `beside` (N, N) is 1 for elements that are side by side.
    """
    facts = true.facts
    frames = list(facts.children)
    sizes = np.array([len(facts.children[frame]) - 1 for frame in frames])
    if not sizes.any():
        return blocks
    frame = frames[rng.choice(len(frames), p=sizes / sizes.sum())]
    held = facts.children[frame]
    count = len(held)
    odds = np.tile(np.nan_to_num(2 * beside[np.ix_(held, held)] - 1), (TRIES, 1, 1))
    for each in odds:
        for _ in range(rng.integers(1, 3)):
            start, cut, stop = np.sort(rng.choice(count + 1, 3, replace=False))
            across = each[start:cut, cut:stop]
            across[:] = rng.uniform(0.5, 3) * (-1 if across.mean() > 0 else 1)
    odds += rng.normal(0, 0.5, odds.shape) + rng.normal(0, 0.5, (TRIES, 1, 1))
    odds *= 3 * nearness(count)
    page = (facts.width, np.nan_to_num(facts.height, nan=np.inf))
    room = np.array(page) if frame == NO_PARENT else FRAME_LEEWAY * boxes[frame, 2:]
    looks = facts.look[held] if rng.random() < 0.6 else None
    found = parse(held, odds, looks, np.tile(boxes[held, 2:], (TRIES, 1, 1)), room)
    wrong = next((block for block in found if block != blocks[frame]), blocks[frame])
    return {**blocks, **{f: recast(wrong, members(blocks[f])) for f in facts.frames_like(frame)}}


def soundness(structure: Structure, true: Structure) -> Floats:
    """(T,) 1 for the nodes that `true` has too, over the same elements and in the same kind of holder; else 0."""
    known = set(_outlines(true))
    return np.array([np.nan] * FIRST_NODE + [outline in known for outline in _outlines(structure)])


def _outlines(structure: Structure) -> list[tuple[int, ...]]:
    before = np.append(0, np.cumsum(structure.element != NONE))
    columns = (before[:-1], before[structure.end], structure.kind, structure.kind[structure.up])
    return [tuple(row) for row in np.stack(columns, 1)[FIRST_NODE:].tolist()]
