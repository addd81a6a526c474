from itertools import pairwise
from math import log

import numpy as np
import pytest
from pagesight.cli.main import app
from pagesight.datasets import Page
from pagesight.evaluation.layouts import flat, optimisers
from pagesight.evaluation.layouts.journal import Journal
from pagesight.evaluation.layouts.questions import configuration
from pagesight.evaluation.layouts.reconstruction import compare
from pagesight.layout.energies import TERMS
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style
from pagesight.models import Model
from typer.testing import CliRunner

STYLE = Style.load(Model.bundled("style"))


def page(photo=(400, 100, 200, 200)):
    rows = [
        ("card", "container", "root", (40, 40, 300, 200)),
        ("title", "text", "card", (60, 60, 200, 20)),
        ("photo", "image", "root", photo),
    ]
    elements = [
        {
            "id": name,
            "label": label,
            "parent": parent,
            "box": dict(zip(("x", "y", "width", "height"), box, strict=True)),
        }
        for name, label, parent, box in rows
    ]
    return Page(name="page", canvas={"width": 800, "height": 600}, elements=elements)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "val.jsonl").write_text(page().model_dump_json())
    return tmp_path


def table(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    header, _, *rows = (line.strip("| ").split(" | ") for line in result.stdout.splitlines() if line.startswith("|"))
    return {row[0]: dict(zip(header[1:], map(float, row[1:]), strict=True)) for row in rows}


def test_the_measures_of_table_4_on_a_worked_case():
    scores = compare(page(photo=(400, 100, 400, 200)).design, page().design)
    assert scores == pytest.approx({"iou": 2.5 / 3, "position_error": 0.1 / 3, "scale_error": log(2) / 6, "valid": 1})


def test_a_configuration_gives_away_no_box_size_or_parent():
    elements = configuration(page()).elements
    assert not any(one.box or one.size or one.parent for one in elements)
    assert [one.aspect_ratio for one in elements] == pytest.approx([1.5, 10, 1], rel=0.005)


def test_a_flat_tree_scores_as_worked_out(data):
    scores = table("trees", "--data", data, "--row", "flat")["flat"]
    assert [scores[f"{name}_f1"] for name in ("ancestor", "sibling", "leaf")] == [0, 0.5, 0.8]


def test_the_search_beats_a_random_reference(data):
    scores = table("references", "--data", data)
    assert scores["random"]["label_f1"] < scores["search"]["label_f1"] <= scores["best"]["label_f1"]


def test_a_second_run_of_table_4_reads_the_first_ones_results(data):
    arguments = ("layouts", "--data", data, "--out", data / "out", "--row", "ours")
    first = table(*arguments)
    assert first["ours"]["valid"] == 1
    assert table(*arguments, "--seconds", 0) == first


def test_a_result_is_reused_only_for_the_same_page_and_recipe(tmp_path):
    counter = iter(range(9))

    def run(recipe, one, again=False):
        return Journal(tmp_path).scores("row", recipe, [one], lambda _: {"run": next(counter)}, again)[0]["run"]

    assert [run(1, page()), run(1, page()), run(2, page()), run(1, page((400, 0, 9, 9))), run(1, page(), True)] == [
        0,
        0,
        1,
        2,
        3,
    ]
    assert Journal(tmp_path, seconds=0).scores("row", 3, [page()], pytest.fail) == []


def test_the_flat_baseline_compares_each_labels_mean_position():
    problem, usual = Problem.build(page().design), np.full((6, 2, 2), np.nan)
    usual[4] = (0.5, 0.5), (0.1, 0.3)  # images; ours is centred on (5/8, 1/3), with no spread
    terms = flat.FlatEnergy(problem, STYLE.weights, usual).terms(problem.boxes[None])[0]
    assert terms[TERMS.index("position_label") :][:2] == pytest.approx([(1 / 8 + 1 / 6) / 2, 0.2])


def test_the_flat_baseline_has_no_tree():
    layout = flat.lay_out(configuration(page(), with_tree=True), [page().design], STYLE, seed=0, generations=3)
    assert set(layout.parents.values()) == {"root"}


@pytest.mark.parametrize("row", optimisers.ROWS)
def test_both_optimisers_lower_the_energy(row):
    scores = list(optimisers.measure(row, page(), STYLE, seed=0, generations=20).values())[:4]
    assert all(earlier > later for earlier, later in pairwise(scores))
