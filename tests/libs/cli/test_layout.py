from pathlib import Path

from pagesight.cli.main import app
from pagesight.design import read_design
from PIL import Image
from typer.testing import CliRunner

EXAMPLE = Path(__file__).parents[3] / "examples" / "landing.json"


def test_layouts_come_with_previews_and_never_replace_earlier_ones(tmp_path):
    (tmp_path / "layout-1.json").write_text("edited by hand")
    result = CliRunner().invoke(app, ["layout", str(EXAMPLE), "--out", str(tmp_path), "--width", "390", "--count", "1"])
    assert result.exit_code == 0, result.output
    design = read_design((tmp_path / "layout-2.json").read_bytes())
    assert Image.open(tmp_path / "layout-2.png").size == (390, design.canvas.height)
    assert (tmp_path / "layout-1.json").read_text() == "edited by hand"
