import gzip
import json

import pytest
from pagesight.datasets import read_designs
from pagesight.datasets.pages import dump_pages
from pagesight.errors import InvalidInput

TITLE = {"id": "a", "label": "text", "parent": "root", "box": {"x": 1, "y": 2, "width": 30, "height": 4}}


def line(name, **changes):
    return json.dumps({"name": name, "canvas": {"width": 390}, "elements": [TITLE]} | changes)


def test_a_split_is_its_file_and_its_folder_of_shards(tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress(line("whole").encode()))
    (tmp_path / "train" / "b.jsonl").write_text(line("second"))
    (tmp_path / "train" / "a.jsonl").write_text(line("first"))
    (tmp_path / "train" / ".half-written.jsonl").write_text("{")
    (tmp_path / "val.jsonl").write_text(line("held out"))
    assert [page.name for page in read_designs(tmp_path, "train")] == ["whole", "first", "second"]
    assert [page.name for page in read_designs(tmp_path / "val.jsonl")] == ["held out"]


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "train.jsonl").write_bytes(f"{line('a')}\r\n\r\n{line('b')}\r\n".encode("utf-8-sig"))
    assert [page.name for page in read_designs(tmp_path)] == ["a", "b"]


def test_written_pages_read_back_and_their_design_has_no_data_set_fields(tmp_path):
    (tmp_path / "in.jsonl").write_text(line("a", family="shop", elements=[TITLE | {"text": "one\u2028two"}]))
    pages = read_designs(tmp_path / "in.jsonl")
    (tmp_path / "out.jsonl").write_bytes(dump_pages(pages))
    assert read_designs(tmp_path / "out.jsonl") == pages
    assert set(pages[0].design.model_dump()) == {"canvas", "elements"}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (line("a", format=2), "reads format 1, not 2"),
        (line("a", elements=[TITLE | {"parent": None}]), "'a' lacks a box or a parent"),
        (line("a", famly="shop"), "famly is not a known field"),
        ('{"name": ', "Invalid JSON"),
    ],
)
def test_a_bad_line_is_named(tmp_path, bad, cause):
    (tmp_path / "train.jsonl").write_text(f"{line('fine')}\n{bad}\n")
    with pytest.raises(InvalidInput, match=f"line 2: .*{cause}"):
        read_designs(tmp_path)


def test_a_cut_off_archive_or_a_missing_split_is_refused(tmp_path):
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress(line("a").encode())[:-9])
    with pytest.raises(InvalidInput, match="cannot be read"):
        read_designs(tmp_path)
    with pytest.raises(InvalidInput, match="no val designs"):
        read_designs(tmp_path, "val")
