import csv
import json
import shutil
from pathlib import Path

import pytest
from pagesight.cli.main import app
from pagesight.cli.page_files import find_pages
from pagesight.errors import InvalidInput
from PIL import Image
from typer.testing import CliRunner

EXAMPLES = Path(__file__).parents[3] / "examples"


def analyze(*arguments):
    return CliRunner().invoke(app, ["analyze", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path):
    shutil.copy(EXAMPLES / "page.png", tmp_path / "home.png")
    shutil.copy(EXAMPLES / "landing.json", tmp_path / "home.json")
    return tmp_path


def test_a_folder_gives_pictures_a_report_and_tables_and_a_bad_file_stops_nothing(folder):
    shutil.copy(EXAMPLES / "pricing.json", folder)
    (folder / "broken.png").write_text("not a picture")
    result = analyze(folder, "--out", folder, "--expect", "cta.seen_5s>=0")
    assert result.exit_code == 2
    assert "Error in broken.png: image is not a PNG" in result.output
    assert Image.open(folder / "home.heatmap.jpg").size == Image.open(folder / "pricing.gaze.jpg").size == (1280, 800)
    assert (folder / "report.html").read_text(encoding="utf-8").count("<article") == 2
    with (folder / "report-elements.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if (row["page"], row["id"]) == ("home", "cta"))
    cta = next(e for e in json.loads((folder / "home.analysis.json").read_bytes())["elements"] if e["id"] == "cta")
    assert float(row["attention_share"]) == cta["attention_share"] > 0


@pytest.mark.parametrize(("bound", "status", "verdict"), [("0", 0, "ok   home"), ("0.9", 1, "FAIL home")])
def test_expectations_set_the_exit_status(folder, bound, status, verdict):
    result = analyze(folder, "--out", folder / "out", "--expect", f"cta.attention_share>{bound}")
    assert result.exit_code == status
    assert verdict in result.output


def test_an_input_is_never_overwritten(folder):
    precious = shutil.copy(folder / "home.png", folder / "home.heatmap.jpg")
    assert isinstance(analyze(folder / "home.png", precious, "--out", folder).exception, InvalidInput)
    assert precious.read_bytes() == (folder / "home.png").read_bytes()


def test_a_capture_folder_pairs_its_screenshots_and_designs(tmp_path):
    files = [tmp_path / "screenshots" / "home.webp", tmp_path / "designs" / "home.json"]
    for file in files:
        file.parent.mkdir()
        file.touch()
    assert [[page.image, page.design] for page in find_pages([tmp_path], None, ())] == [files]


def test_pages_pair_by_name_skip_earlier_output_and_get_distinct_names(tmp_path):
    for name in ("a.png", "a.json", "A.JPG", "b.json", "._a.png", "a.fog.jpg", "notes.txt"):
        (tmp_path / name).touch()
    found = [
        (p.name, p.image and p.image.name, p.design and p.design.name)
        for p in find_pages([tmp_path], None, (".fog.jpg",))
    ]
    assert found == [("A", "A.JPG", None), ("a-2", "a.png", "a.json"), ("b", None, "b.json")]
