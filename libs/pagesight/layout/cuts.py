"""Grouping siblings into nested rows and columns by cutting along the gaps between them (a recursive XY cut)."""

from typing import NamedTuple

X, Y = 0, 1
GRAZE_PX = 4.0  # an overlap this shallow is rounding or a loose line box, not a design decision
# Only gaps near the widest are cut first, so that things set close together stay together.
SIMILAR_GAP = {X: 0.45, Y: 0.75}
DEEPEST_CUT = 12  # beyond this a stack with margins does the job, and replies stay shallow enough to parse


class Block(NamedTuple):
    """One element, or a run of `parts` along `axis`. `low` and `high` are its (x, y) corners."""

    low: tuple[float, float]
    high: tuple[float, float]
    order: int | None = None
    name: str | None = None
    axis: int = Y
    parts: tuple["Block", ...] = ()


class Cut(NamedTuple):
    in_reading_order: bool
    gap: float
    at: int  # the index of the first block after it


def arrange(blocks: list[Block], levels: int = DEEPEST_CUT) -> Block:
    """One block that holds all of `blocks`, in at most `levels` + 1 levels of rows and columns."""
    if len(blocks) == 1:
        return blocks[0]
    ordered = [sorted(blocks, key=lambda block: (block.low[axis], block.low[1 - axis])) for axis in (X, Y)]
    cuts = [_cuts(ordered[axis], axis) for axis in (X, Y)]
    if not levels or not any(cuts):  # a pinwheel: no straight cut separates it
        return _run(ordered[Y], Y)
    axis = _choose_axis(cuts)
    best = max(cuts[axis])
    least = min(best.gap * SIMILAR_GAP[axis], best.gap - GRAZE_PX)
    chosen = [cut.at for cut in cuts[axis] if cut.in_reading_order == best.in_reading_order and cut.gap >= least]
    parts: list[Block] = []
    for start, end in zip([0, *chosen], [*chosen, len(blocks)], strict=True):
        part = arrange(ordered[axis][start:end], levels - 1)
        # A column inside a column adds nothing, while a row inside a row holds together when the page narrows.
        parts += part.parts if part.parts and axis == part.axis == Y else [part]
    return _run(parts, axis)


def _choose_axis(cuts: list[list[Cut]]) -> int:
    """Follow the reading order if it decides; otherwise cut at the widest gap."""
    if not cuts[X] or not cuts[Y]:
        return X if cuts[X] else Y
    across, down = max(cuts[X]), max(cuts[Y])
    if across.in_reading_order != down.in_reading_order:
        return X if across.in_reading_order else Y
    return X if across.gap > down.gap else Y


def _cuts(blocks: list[Block], axis: int) -> list[Cut]:
    """Where a straight line passes between `blocks`, which are sorted along `axis`."""
    earliest_after = [block.order or 0 for block in blocks]
    for index in range(len(blocks) - 2, -1, -1):
        earliest_after[index] = min(earliest_after[index], earliest_after[index + 1])
    cuts, reach, latest = [], blocks[0].high[axis], blocks[0].order or 0
    for index, block in enumerate(blocks[1:], 1):
        if block.low[axis] - reach >= -GRAZE_PX:
            cuts.append(Cut(latest <= earliest_after[index], block.low[axis] - reach, index))
        reach, latest = max(reach, block.high[axis]), max(latest, block.order or 0)
    return cuts


def _run(parts: list[Block], axis: int) -> Block:
    low = min(part.low[X] for part in parts), min(part.low[Y] for part in parts)
    high = max(part.high[X] for part in parts), max(part.high[Y] for part in parts)
    return Block(low, high, axis=axis, parts=tuple(parts))
