"""`pagesight train references` and `pagesight train style`, on a few pages of our own making."""

import json

import numpy as np
import pytest
from pagesight.api.references import SearchJob
from pagesight.errors import InvalidInput
from pagesight.layout.references import Library
from pagesight.layout.styles import Style
from pagesight.training.references.credits import read_credited
from pagesight.training.references.train import train_references
from pagesight.training.style import starting_weights, train_style

SOURCES = "page\tfamily\tlicence\trepo\nfree/open/a.html\topen\tMIT\tsome/where\nlook/alike/a.html\topen\tunknown\t\n"


def page(name, family, label, x, y):
    element = {
        "id": "a",
        "label": label,
        "parent": "root",
        "text": "Private",
        "box": {"x": x, "y": y, "width": 500, "height": 300},
    }
    canvas = {"width": 1200, "height": 700}
    return {
        "name": name,
        "page": f"free/{family}/a.html",
        "family": family,
        "permissive": family == "open",
        "canvas": canvas,
        "elements": [element],
    }


@pytest.fixture
def data(tmp_path):
    pages = [
        page("left", "open", "image", 0, 0),
        page("left again", "open", "image", 1, 0),
        page("right", "open", "text", 700, 400),
        page("closed", "closed", "button", 300, 200),
    ]
    (tmp_path / "train.jsonl").write_text("".join(json.dumps(one) + "\n" for one in pages))
    (tmp_path / "sources.tsv").write_text(SOURCES)
    return tmp_path


def test_the_library_holds_each_permissive_page_once_with_its_credit(data):
    model = train_references([data], data / "model", epochs=8, seed=0)
    library = Library(model)
    listed = library.browse(0, 10).references
    left, right = sorted((library.get(one.id) for one in listed), key=lambda one: one.design.elements[0].label)
    assert [one.design.elements[0].label for one in (left, right)] == ["image", "text"]
    assert "Private" not in right.model_dump_json()
    assert library.search(SearchJob(design=right.design))[0].id == right.id
    assert "| free/open | MIT | https://github.com/some/where |" in (model.folder / "CARD.md").read_text()
    assert train_references([data], data / "model", epochs=8, seed=0).version == model.version  # from the checkpoint


def test_the_default_style_is_learned_from_permissive_pages(data):
    style = Style.load(train_style([data], data / "model", pages=9, seed=0))
    assert sorted(one.elements[0].label for one in style.references) == ["image", "image", "text"]
    assert np.abs(np.log(style.weights / starting_weights())).max() > 0.05


def test_pages_that_are_not_permissive_are_kept_only_if_they_are_your_own(tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps(page("mine", "closed", "image", 0, 0)))
    with pytest.raises(InvalidInput, match="permissive"):
        read_credited([tmp_path])
    assert [one.name for one, _ in read_credited([tmp_path], own=True)[1]] == ["mine"]


def test_sources_as_a_spreadsheet_saves_them_give_the_same_credits(data):
    clean = read_credited([data])
    (data / "sources.tsv").write_text("\ufeff\r\n" + SOURCES.replace("licence", "Licence ").replace("\n", "\r\n\r\n"))
    assert read_credited([data]) == clean
    (data / "sources.tsv").write_text(SOURCES.replace("\t", ";"))
    with pytest.raises(InvalidInput, match="column names"):
        read_credited([data])
