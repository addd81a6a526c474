import pytest
from pagesight.capture.sources import Source, credit_listing, find_sources
from pagesight.errors import InvalidInput
from pagesight.store.base import is_name


def test_families_take_turns_and_tool_folders_are_skipped(tmp_path):
    for name in ["a/1.html", "a/2.HTM", "b/1.html", "b/notes.txt", "b/node_modules/x.html", ".git/x.html"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = [(source.family, source.page) for source in find_sources(str(tmp_path), "train")]
    assert found == [("a", "a/1.html"), ("b", "b/1.html"), ("a", "a/2.HTM")]


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_list_saved_by_a_spreadsheet_gives_splits_and_licences(tmp_path, delimiter):
    licences = {"MIT (copy)": True, "CC-BY-3.0": True, "CC0/PD": True, "CC-BY-SA": False, "CC BY-NC 4.0": False}
    licences |= {"GPL": False, "": False}
    rows = [f"{i}.html\tTrain\t{licence}" for i, licence in enumerate(licences)]
    lines = ["Our pages", "", "Page \tSplit\tLicense", *rows, "\t\t", "held.html\tval\tMIT"]
    (tmp_path / "list.tsv").write_bytes("\r\n".join(lines).replace("\t", delimiter).encode("utf-8-sig"))
    sources = find_sources(str(tmp_path), "train", tmp_path / "list.tsv")
    assert [source.permissive for source in sources] == list(licences.values())
    assert credit_listing(tmp_path / "list.tsv").splitlines()[:2] == [
        b"page\tsplit\tfamily\tlicence\trepo",
        b"0.html\tTrain\t0.html\tMIT (copy)\t",
    ]


@pytest.mark.parametrize(("text", "cause"), [("url,split\na.html,train", "no `page` column"), ("page\n", "no train")])
def test_a_list_that_names_no_page_is_refused(tmp_path, text, cause):
    (tmp_path / "list.tsv").write_text(text)
    with pytest.raises(InvalidInput, match=cause):
        find_sources(str(tmp_path), "train", tmp_path / "list.tsv")


def test_pages_with_like_or_odd_addresses_get_different_safe_names():
    pages = ["a/b.html", "a-b.html", "../../x", "首页.html", "https://example.com/?q=" + "x" * 999, "…"]
    names = {Source(page, "family", "train").name for page in pages}
    assert len(names) == len(pages)
    assert all(map(is_name, names))
