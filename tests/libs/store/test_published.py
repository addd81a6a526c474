"""Models and data sets in the store."""

import pytest
from pagesight.errors import BadModel, InvalidInput, NotFound
from pagesight.models import registry, write_model
from pagesight.store import datasets

FILES = {"pages.csv": b"a,b\r\n", "images/ünï 1.webp": b"\0\1", "images/copy.webp": b"\0\1"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "trained", "gaze", "tiny", {"graph.onnx": b"weights"}, {"steps": 3}, "# Card")


@pytest.fixture
def data(tmp_path):
    for name, content in (FILES | {".git/secret": b"no"}).items():
        (path := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "data"


def test_a_pushed_model_is_listed_pulled_and_chosen_by_version(store, model, tmp_path):
    registry.push(store, model)
    assert [found[:2] for found in registry.stored(store)] == [("gaze", model.version)]
    assert contents(registry.pull(store, "gaze", model.version, tmp_path / "copy").folder) == contents(model.folder)
    assert registry.choose("gaze", model.version, lambda: store).read("graph.onnx") == b"weights"
    with pytest.raises(NotFound, match="no saliency model"):
        registry.choose("saliency", model.version, lambda: store)


@pytest.mark.parametrize("name", ["graph.onnx", "model.json"])
def test_a_model_changed_in_the_store_is_refused_and_leaves_nothing(store, model, tmp_path, name):
    registry.push(store, model)
    key = f"models/gaze/{model.version}/{name}"
    store.put(key, store.get(key).replace(b"weights", b"wrights").replace(b": 3", b": 4"))
    with pytest.raises(BadModel):
        registry.pull(store, "gaze", model.version, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_a_corrupt_model_is_not_published(store, model):
    (model.folder / "graph.onnx").write_bytes(b"cut")
    with pytest.raises(BadModel, match="checksum"):
        registry.push(store, model)
    assert store.list("models") == []


def test_a_data_set_comes_back_without_its_hidden_files(store, data, tmp_path):
    datasets.push(store, "gaze-1", data)
    datasets.pull(store, "gaze-1", tmp_path / "copy")
    assert contents(tmp_path / "copy") == FILES
    assert datasets.names(store) == ["gaze-1"]


def test_nothing_is_overwritten_unasked(store, data, tmp_path):
    datasets.push(store, "set", data)
    datasets.push(store, "set", data)
    (data / "pages.csv").write_bytes(b"edited")
    with pytest.raises(InvalidInput, match="not an empty folder"):
        datasets.pull(store, "set", data)
    with pytest.raises(InvalidInput, match="already has"):
        datasets.push(store, "set", data)
    datasets.push(store, "set", data, replace=True)
    datasets.pull(store, "set", tmp_path / "copy")
    assert contents(tmp_path / "copy")["pages.csv"] == b"edited"


def test_an_index_cannot_write_outside_its_folder(store, data, tmp_path):
    datasets.push(store, "set", data)
    store.put("datasets/set/index.json", store.get("datasets/set/index.json").replace(b"pages.csv", b"../pages.csv"))
    with pytest.raises(InvalidInput, match="damaged"):
        datasets.pull(store, "set", tmp_path / "copy")
    assert not (tmp_path / "pages.csv").exists()
