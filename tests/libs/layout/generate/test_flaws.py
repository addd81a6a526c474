import numpy as np
from pagesight.design import Design
from pagesight.layout.generate.facts import Facts
from pagesight.layout.generate.flaws import run_flaws
from pagesight.layout.generate.structure import X, Y
from pagesight.layout.problem import Problem


def flawed(*fonts):
    """The rows and the columns that have a flaw, as (first, last), among texts of these sizes; None is a picture."""
    elements = [
        {"id": str(n), "parent": "root", "order": n}
        | ({"label": "text", "text": "Words", "font_size": font} if font else {"label": "image", "aspect_ratio": 1})
        for n, font in enumerate(fonts)
    ]
    facts = Facts.of(Problem.build(Design.model_validate({"canvas": {"width": 1200}, "elements": elements})))
    costs = run_flaws(facts, list(range(len(fonts))))
    return [set(map(tuple, np.argwhere(np.triu(costs[..., axis], 1)).tolist())) for axis in (X, Y)]


def test_column_should_not_end_with_a_heading():
    assert flawed(None, 32, 16) == [set(), {(0, 1)}]


def test_heading_should_not_be_parted_from_its_kicker():
    rows, _ = flawed(12, 40, 16, None)
    assert rows == {(1, 2), (1, 3)}


def test_list_may_be_split_only_on_its_own():
    rows, columns = flawed(None, 16, 16, 16, 16)
    assert rows == columns == {(0, 1), (0, 2), (0, 3)}
