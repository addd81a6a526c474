"""The best nested rows and columns over a sequence of siblings, by a chart parser.

Two siblings are either side by side (the smallest run holding both is a row) or stacked. A structure scores the sum
of the `gains` of its side-by-side pairs. Deciding all pairs at once is what keeps a menu on one line.
"""

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.repeats import ITEM_POWER, commonest, item_length, periods
from pagesight.layout.generate.structure import Block, Blocks, X, Y, members, recast, run
from pagesight.layout.validity import shared_extent

LONGEST_CHART = 48  # the chart is cubic, so longer sequences are first cut into sections
SMALLEST_GAP_PX = 4
OVERFLOW_COST = 40  # for a block twice as large as its frame, in the units of `gains`
REPEAT_GAIN = 2.0  # for an element that follows a like one; longer items weigh more
IN_LINE_GAIN = 0.6  # settles pairs that are in line but listed backwards
DIAGONAL_GAIN = 0.05  # settles pairs that are both beside and below each other


def parse(
    elements: list[int],
    gains: Floats,
    looks: Ints | None = None,
    sizes: Floats | None = None,
    room: Floats | None = None,
    spans: Floats | None = None,
) -> list[Block]:
    """One block over `elements` for each of S sets of `gains` (S, n, n), of which the upper triangle is read.

    With `looks` (n,), repeated items are favoured as whole blocks in even rows, columns and grids.
    With `sizes` (S, n, 2) and `room` (2,), blocks that overflow the room are avoided.
    With `spans` (S, n, n, 2), each join also scores what is there for its first and last element and its axis.
    """
    samples, count, _ = gains.shape
    if count == 1:
        return [elements[0]] * samples
    looks = np.arange(count) if looks is None else looks
    sizes = np.zeros((samples, count, 2)) if sizes is None else sizes
    room = np.full(2, np.inf) if room is None else room
    spans = np.zeros((samples, count, count, 2)) if spans is None else spans
    totals = np.zeros((samples, count + 1, count + 1))
    totals[:, 1:, 1:] = np.triu(gains, 1).cumsum(1).cumsum(2)
    if count > LONGEST_CHART:
        cut = _section_end(totals, looks)
        halves = [
            parse(elements[s], gains[:, s, s], looks[s], sizes[:, s], room, spans[:, s, s])
            for s in (slice(cut), slice(cut, None))
        ]
        return [run(Y, pair) for pair in zip(*halves, strict=True)]
    period = periods(looks)
    choices = _fill_chart(totals, period, sizes, room, spans).tolist()
    paths = [tuple(_path(choice, 0, count)) for choice in choices]  # many samples agree, and are read only once
    distinct = dict(zip(paths, choices, strict=True))
    blocks = {path: recast(_read_chart(choice, period, 0, count), iter(elements)) for path, choice in distinct.items()}
    return [blocks[path] for path in paths]


def _path(choices: list[list[int]], start: int, stop: int) -> list[int]:
    """The choices that a span's block depends on."""
    if stop - start == 1:
        return []
    cut = start + choices[start][stop] // 2 + 1
    return [choices[start][stop], *_path(choices, start, cut), *_path(choices, cut, stop)]


def _section_end(totals: Floats, looks: Ints) -> int:
    """Where a long sequence parts: at the clearest break near its middle, between whole rows of repeated items."""
    count = len(looks)
    item = item_length(tuple(looks.tolist()))
    cuts = np.arange(count // 4, count - count // 4)
    for step in (item * 12, item * 4, item):
        if (cuts % step == 0).any():
            cuts = cuts[cuts % step == 0]
            break
    return int(cuts[(totals[:, cuts, count] - totals[:, cuts, cuts]).mean(0).argmin()])


def _fill_chart(totals: Floats, period: Ints, sizes: Floats, room: Floats, spans: Floats) -> Ints:
    """(S, n + 1, n + 1) the best choice for each span: twice the length of its first part, less two, plus the axis."""
    samples, count, _ = sizes.shape
    chart = np.zeros((3, *totals.shape))  # score, width, height
    choices = np.zeros(totals.shape, dtype=np.intp)
    chart[1:, :, np.arange(count), np.arange(1, count + 1)] = sizes.transpose(2, 0, 1)
    every = np.arange(samples)[:, None]
    for length in range(2, count + 1):
        starts = np.arange(count - length + 1)
        start, cut, stop = starts[:, None], starts[:, None] + np.arange(1, length), starts[:, None] + length
        first, second = chart[:, :, start, cut], chart[:, :, cut, stop]
        options = np.repeat((first + second)[..., None], 2, axis=-1)
        across = totals[:, cut, stop] - totals[:, start, stop] - totals[:, cut, cut] + totals[:, start, cut]
        options[0, ..., X] += across
        options[0] += spans[:, start, stop - 1]
        if (item := period[start, stop]).any():
            even = _even_joins(item, length, choices[:, start, cut] % 2, choices[:, cut, stop] % 2)
            options[0] += REPEAT_GAIN * item[..., None] ** ITEM_POWER * even
        for axis in (X, Y):
            options[1 + axis, ..., axis] += SMALLEST_GAP_PX
            options[1 + axis, ..., 1 - axis] = np.maximum(first[1 + axis], second[1 + axis])
        options = options.reshape(3, samples, len(starts), -1)
        overflow = np.maximum(options[1] / room[X], 1) + np.maximum(options[2] / room[Y], 1)
        best = (options[0] - OVERFLOW_COST * overflow).argmax(-1)
        chart[:, :, starts, starts + length] = options[:, every, starts, best]
        choices[:, starts, starts + length] = best
    return choices


def _even_joins(item: Ints, length: int, first_axis: Ints, second_axis: Ints) -> Bools:
    """(S, spans, cuts, 2) whether joining two parts along each axis extends a line or grid of whole items.

    `item` (spans, 1) is each span's period; the axes (S, spans, cuts) are those of the parts' own outermost runs.
    """
    before = np.arange(1, length)
    after = length - before
    whole = before % item.clip(1) == 0
    twins = (before == after) & ((before == item) | (first_axis == second_axis))
    longer_axis = np.where(before > after, first_axis, second_axis)
    extends = (before != after) & (length % np.minimum(before, after) == 0)
    return np.asarray(whole[..., None] & (twins[..., None] | (extends[..., None] & (longer_axis[..., None] == (X, Y)))))


def _read_chart(choices: list[list[int]], period: Ints, start: int, stop: int, item: Block | None = None) -> Block:
    """A span's block over positions in the sequence. Repeated items all get their commonest inside, `item`."""
    if stop - start == 1:
        return start
    if item is not None and stop - start == len(list(members(item))):
        return recast(item, iter(range(start, stop)))
    length = int(period[start, stop])
    if item is None and length > 1 and _cut_between_items(choices, start, stop, length):
        insides = [_read_chart(choices, period, at, at + length) for at in range(start, stop, length)]
        item = commonest(insides)
    before, axis = divmod(choices[start][stop], 2)
    cut = start + before + 1
    return run(axis, [_read_chart(choices, period, *span, item) for span in ((start, cut), (cut, stop))])


def _cut_between_items(choices: list[list[int]], start: int, stop: int, length: int) -> bool:
    cut = start + choices[start][stop] // 2 + 1
    return stop - start == length or (
        (cut - start) % length == 0
        and all(_cut_between_items(choices, *span, length) for span in ((start, cut), (cut, stop)))
    )


def gains_from_boxes(boxes: Floats) -> Floats:
    """(n, n) how much better each pair of placed siblings (n, 4) is described as side by side than as stacked."""
    first, second = boxes[:, None], boxes[None]
    smaller = np.minimum(first[..., 2:], second[..., 2:])
    out_of_turn = ((first[..., :2] + first[..., 2:] - second[..., :2]) / smaller).clip(0, 1)
    in_line = (shared_extent(first, second) / smaller).clip(0, 1)
    # An icon stays beside a whole column when the column's later items start where its first one does.
    beside, same_left = np.triu(in_line[..., Y] > 0.5, 1), np.triu(np.abs(first[..., 0] - second[..., 0]) <= 1, 1)
    diagonal = np.where(beside.astype(float) @ same_left > 0, DIAGONAL_GAIN, -DIAGONAL_GAIN)
    return np.asarray((out_of_turn + IN_LINE_GAIN * in_line) @ [-1, 1] + diagonal)


def blocks_from_boxes(facts: Facts, boxes: Floats) -> Blocks:
    """The structure of a finished page."""
    return {frame: parse(held, gains_from_boxes(boxes[held])[None])[0] for frame, held in facts.children.items()}
