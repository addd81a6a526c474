import numpy as np
import pytest
from pagesight.cli.main import app
from pagesight.datasets.pages import Page, dump_pages
from pagesight.design import Design
from pagesight.layout.problem import Problem
from pagesight.layout.tidy.beliefs import SnapPrior
from pagesight.models import Model
from pagesight.training.tree import forests
from pagesight.training.tree.augment import vary
from pagesight.training.tree.fit import Recipe, fit
from pagesight.training.tree.pages import table_of
from pagesight.training.tree.questions import answers
from pagesight.tree import shape
from pagesight.tree.columns import SIZE
from pagesight.tree.estimate import TreeEstimator
from pagesight.tree.table import parents_of
from typer.testing import CliRunner

BOX = ("x", "y", "width", "height")


def cards(count, seed=0):
    """A heading over `count` dark cards with two lines of light text each."""
    rng = np.random.default_rng(seed)

    def part(name, label, parent, color, *box):
        element = {
            "id": name,
            "label": label,
            "parent": parent,
            "color": color,
            "box": dict(zip(BOX, box, strict=True)),
        }
        return element | ({"font_size": 16} if label == "text" else {})

    elements = [part("heading", "text", "root", "#111", 40, 20, int(rng.integers(100, 400)), 20)]
    for i in range(count):
        elements.append(part(f"card{i}", "container", "root", "#223", 40 + 240 * i, 80, 220, 160))
        for j in range(2):
            box = 60 + 240 * i, 100 + 40 * j, int(rng.integers(100, 180)), 20
            elements.append(part(f"text{i}{j}", "text", f"card{i}", "#fff", *box))
    return Page(name=f"page{seed}", canvas={"width": 1280, "height": 720, "color": "#fff"}, elements=elements)


def unnested(page):
    hidden = [
        e.model_copy(update={"parent": None, "box": None, "order": order, "aspect_ratio": e.box.width / e.box.height})
        for order, e in enumerate(page.elements)
    ]
    return Design(canvas=page.canvas, elements=hidden)


@pytest.fixture
def train(tmp_path):
    data = tmp_path / "pages.jsonl"
    data.write_bytes(dump_pages(cards(1 + seed % 4, seed) for seed in range(24)))

    def run(kind, *options):
        result = CliRunner().invoke(app, ["train", kind, "--data", str(data), "--out", str(tmp_path / kind), *options])
        assert result.exit_code == 0, result.exception
        return Model.open(tmp_path / kind, kind)

    return run


def test_answers_name_parent_last_descendant_and_next_sibling():
    assert answers(table_of(cards(2)))[1:].tolist() == [
        [0, 1, 2],
        [0, 4, 5],
        [2, 3, 4],
        [2, 4, 0],
        [0, 7, 0],
        [5, 6, 7],
        [5, 7, 0],
    ]


def test_varied_pages_are_depth_first_trees_with_whole_boxes():
    pages, rng = [table_of(cards(count)) for count in (1, 2, 4)], np.random.default_rng(0)
    for page in (vary(pages, rng) for _ in range(300)):
        assert shape.depth_first(shape.children(parents_of(page))) == list(range(len(page)))
        assert (page[1:, SIZE] > 0).all()


def test_network_learns_a_plain_rule_and_serves_it(train):
    model = train("tree", "--members=2", "--width=16", "--layers=2", "--epochs=1", "--steps=60", "--batch=4")
    page = cards(3, seed=99)
    parents = TreeEstimator(model).readings(unnested(page))[0].parents
    assert parents == page.parents


def test_training_resumes_from_its_checkpoint(tmp_path):
    pages, recipe = [table_of(cards(2))], Recipe(members=1, width=8, depth=1, epochs=2, steps=2, batch=2)
    first, again = (fit(pages, recipe, tmp_path / "checkpoint.pt").state_dict() for _ in range(2))
    assert all(first[name].equal(again[name]) for name in first)


def test_forests_learn_a_plain_rule_and_serve_it(train, monkeypatch):
    monkeypatch.setattr(forests, "TUNING_ITERATIONS", 500)
    page = cards(2, seed=99)
    estimator = TreeEstimator(forests=train("tree-paper"))
    assert estimator.readings(unnested(page), method="paper")[0].parents == page.parents


def test_snapping_prior_learns_that_these_texts_share_their_left_edge(train):
    problem = Problem.build(cards(3, seed=99))
    beliefs = SnapPrior(train("tidy", "--epochs=12")).beliefs(problem, problem.boxes)
    meant = np.abs(beliefs.error) <= 1
    assert beliefs.prior[meant].mean() > beliefs.prior[~meant].mean() + 2
