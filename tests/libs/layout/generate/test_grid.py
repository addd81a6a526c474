"""How a given structure is placed: tables, balance and edges."""

import pytest
from pagesight.design import Design
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.propose import Proposal, Proposer
from pagesight.layout.generate.structure import Run, X, Y
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.models import Model


def row(*parts):
    return Run(X, parts)


def column(*parts):
    return Run(Y, parts)


@pytest.fixture(scope="module")
def place():
    """Boxes for elements given as (label, width, height[, parent]); a width of None wraps the contents."""
    prior = Prior(Model.bundled("layout"))

    def boxes(elements, block, insides=()):
        listed = [
            {"id": str(n), "label": label, "parent": str(*parent) if parent else "root", "order": n}
            | ({"size": {"width": width, "height": height}} if width else {})
            for n, (label, width, height, *parent) in enumerate(elements)
        ]
        design = Design.model_validate({"canvas": {"width": 1366, "height": 768}, "elements": listed})
        proposer = Proposer(Problem.build(design), prior, Habits(), None, False)
        return proposer.plan(Proposal({NO_PARENT: block, **dict(insides)}, 0)).place(Habits()).boxes

    return boxes


def middles(boxes):
    return boxes[:, 0] + boxes[:, 2] / 2


def test_captions_and_icons_listed_row_by_row_keep_to_their_pictures_columns(place):
    elements = [("graphic", 40, 40)] * 3 + [("image", 300, 200)] * 3 + [("text", width, 20) for width in (60, 190, 110)]
    boxes = place(elements, column(row(0, 1, 2), row(3, 4, 5), row(6, 7, 8)))
    for others in (boxes[:3], boxes[6:]):
        assert min(abs(middles(others) - middles(boxes[3:6])).max(), abs(others[:, 0] - boxes[3:6, 0]).max()) <= 1


def test_widest_block_is_centred_and_clear_of_the_top(place):
    boxes = place([("image", 900, 300), ("text", 200, 30), ("text", 600, 80)], column(0, 1, 2))
    assert middles(boxes)[0] == pytest.approx(683, abs=1)
    assert boxes[0, 1] >= 24


def test_picture_of_half_the_page_meets_its_edge_and_the_words_do_not(place):
    boxes = place([("text", 300, 40), ("text", 560, 120), ("image", 683, 500)], row(column(0, 1), 2))
    assert boxes[2, 0] == 683
    assert boxes[:2, 0].min() >= 40
    assert boxes[1, 0] + 560 <= 683 - 24


def test_margins_give_way_before_a_row_of_cards_breaks(place):
    elements = [e for n in range(0, 8, 2) for e in (("container", None, None), ("image", 263, 400, n))]
    boxes = place(elements, row(0, 2, 4, 6), {n: n + 1 for n in range(0, 8, 2)})
    assert len(set(boxes[::2, 1])) == 1
    assert boxes[1::2, 2:].tolist() == [[263, 400]] * 4
