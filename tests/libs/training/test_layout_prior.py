from itertools import count
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch", reason="training needs the `train` extra")

from pagesight.design import Design, read_design
from pagesight.errors import InvalidInput
from pagesight.layout.generate.parse import blocks_from_boxes
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.structure import FIRST_NODE, Structure
from pagesight.training.layout import train as trainer
from pagesight.training.layout.examples import Page, examples

PAGES = [
    read_design((Path(__file__).parents[3] / "examples" / f"{name}.json").read_bytes()) for name in ("landing", "shop")
]
TINY = {"width": 24, "layers": 1, "dropout": 0.0, "learning_rate": 1e-2}


def place_error(model):
    page = Page.of(PAGES[0])
    structure = Structure.build(page.facts, blocks_from_boxes(page.facts, page.boxes))
    predicted = Prior(model).predict(structure).quantiles[structure.node_of, 2:4, 1]
    return np.abs(predicted - page.boxes[:, :2] - page.boxes[:, 2:] / 2).mean()


def test_training_learns_where_things_go(tmp_path):
    short, long = (trainer.train(PAGES, tmp_path / str(n), trainer.Recipe(epochs=n, **TINY)) for n in (1, 60))
    assert place_error(long) < 0.7 * place_error(short)


def test_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch):
    recipe = trainer.Recipe(epochs=4, **TINY)
    whole = trainer.train(PAGES, tmp_path / "whole", recipe)
    losses, calls = trainer.losses, count()

    def interrupted(*args):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return losses(*args)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "losses", interrupted)
        trainer.train(PAGES, tmp_path / "broken", recipe)
    assert trainer.train(PAGES, tmp_path / "broken", recipe).version == whole.version
    with pytest.raises(InvalidInput, match="another run"):
        trainer.train(PAGES, tmp_path / "broken", trainer.Recipe(epochs=4, seed=1, **TINY))


def test_span_targets_name_every_stretch_of_whole_parts():
    boxes = [(0, 0, 300, 30), (0, 50, 140, 90), (0, 150, 99, 20), (160, 50, 140, 120)]  # 0 over [(1 over 2) beside 3]
    elements = [
        {
            "id": str(n),
            "label": "image",
            "parent": "root",
            "box": dict(zip(("x", "y", "width", "height"), box, strict=True)),
        }
        for n, box in enumerate(boxes)
    ]
    page = Page.of(Design.model_validate({"canvas": {"width": 300, "height": 200}, "elements": elements}))
    pairs = examples(page, np.random.default_rng(0))[0].pairs[FIRST_NODE:, FIRST_NODE:]
    beside, rows, columns = (np.argwhere(pairs[..., k] == 1).tolist() for k in range(3))
    assert (beside, rows, columns) == ([[1, 3], [2, 3]], [[1, 3]], [[0, 3], [1, 2]])


def test_mistaken_structures_teach_soundness_and_no_geometry():
    shown = [examples(Page.of(PAGES[0]), np.random.default_rng(seed))[1] for seed in range(20)]
    wrong = [bool((example.sound == 0).any()) for example in shown]
    assert 0 < sum(wrong) < len(shown)
    assert wrong == [bool(np.isnan(example.quantities).all()) for example in shown]
