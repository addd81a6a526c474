from itertools import combinations

import numpy as np
import pytest
from pagesight.layout.generate.parse import gains_from_boxes, parse
from pagesight.layout.generate.repeats import ITEM_POWER, made_alike, periods, regularity
from pagesight.layout.generate.structure import Run, X, Y, members


def row(*parts):
    return Run(X, parts)


def column(*parts):
    return Run(Y, parts)


def side_by_side(block):
    if not isinstance(block, Run):
        return set()
    pairs = set().union(*map(side_by_side, block.parts))
    if block.axis == X:
        pairs |= {(a, b) for p, q in combinations(block.parts, 2) for a in members(p) for b in members(q)}
    return pairs


def every_block(start, stop):
    if stop - start == 1:
        yield start
    for cut in range(start + 1, stop):
        for first in every_block(start, cut):
            for second in every_block(cut, stop):
                yield from (row(first, second), column(first, second))


@pytest.mark.parametrize("seed", range(5))
def test_parser_finds_the_best_of_all_structures(seed):
    gains = np.random.default_rng(seed).normal(size=(6, 6))
    best = max(sum(gains[pair] for pair in side_by_side(block)) for block in every_block(0, 6))
    (found,) = parse(list(range(6)), gains[None])
    assert sum(gains[pair] for pair in side_by_side(found)) == pytest.approx(best)


def test_heading_over_two_cards_is_read_from_boxes():
    boxes = np.array([[0, 0, 300, 30], [0, 50, 140, 90], [0, 150, 99, 20], [160, 50, 140, 90], [160, 150, 80, 20.0]])
    assert parse(list(range(5)), gains_from_boxes(boxes)[None]) == [column(0, row(column(1, 2), column(3, 4)))]


def test_one_doubtful_pair_does_not_break_a_menu():
    gains = np.ones((1, 5, 5))
    gains[0, 2, 3] = -0.5
    assert parse(list(range(5)), gains) != [row(0, 1, 2, 3, 4)]
    assert parse(list(range(5)), gains, looks=np.zeros(5, dtype=int)) == [row(0, 1, 2, 3, 4)]


def test_row_too_wide_for_its_room_is_stacked():
    sizes, room = np.full((1, 2, 2), 100.0), np.array([150, np.inf])
    assert parse([0, 1], np.ones((1, 2, 2)), sizes=sizes, room=room) == [column(0, 1)]


def test_periods_name_the_shortest_repeated_item():
    found = periods(np.array([9, 1, 2, 1, 2, 1, 2, 2]))
    assert (found[1, 7], found[2, 6], found[6, 8]) == (2, 2, 1)
    assert found[0, 7] == found[1, 6] == found[1, 3] == 0


def test_odd_card_gets_the_inside_of_the_others():
    cards = row(column(0, 1, 2), column(row(3, 4), 5), column(6, 7, 8))
    assert made_alike(cards, np.array([0, 1, 2] * 3)) == row(column(0, 1, 2), column(3, 4, 5), column(6, 7, 8))


def test_long_sequence_keeps_every_element_in_order():
    (block,) = parse(list(range(130)), np.random.default_rng(0).normal(size=(1, 130, 130)))
    assert list(members(block)) == list(range(130))


def test_spans_outweigh_a_doubtful_pair():
    gains, spans = np.full((1, 4, 4), -0.1), np.zeros((1, 4, 4, 2))
    assert parse(list(range(4)), gains) == [column(0, 1, 2, 3)]
    spans[0, 0, 3, X] = spans[0, 0, 1, Y] = spans[0, 2, 3, Y] = 1
    assert parse(list(range(4)), gains, spans=spans) == [row(column(0, 1), column(2, 3))]


def test_repeated_sections_are_as_regular_stacked_as_side_by_side():
    looks = np.array([0, 1, 2] * 3)
    stacked = column(0, row(1, 2), 3, row(4, 5), 6, row(7, 8))
    abreast = row(column(0, row(1, 2)), column(3, row(4, 5)), column(6, row(7, 8)))
    assert regularity(stacked, looks) == regularity(abreast, looks) == pytest.approx(2 * 3**ITEM_POWER)
