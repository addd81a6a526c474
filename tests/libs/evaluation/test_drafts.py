from pathlib import Path

from pagesight.cli.connection import connect
from pagesight.datasets import Page
from pagesight.design import read_design
from pagesight.evaluation.layouts.drafts import measure


def test_tidying_brings_a_draft_nearer_and_leaves_the_real_page_alone():
    design = read_design((Path(__file__).parents[3] / "examples" / "pricing.json").read_bytes())
    with connect(None) as client:
        rows = {name: scores for name, (scores,) in measure(client, [Page(name="a", **dict(design))], 0).items()}
    assert rows["real, tidied"]["identical"] == rows["real"]["iou"] == 1
    assert rows["draft"]["iou"] + 0.05 < rows["draft, tidied"]["iou"] < 1
