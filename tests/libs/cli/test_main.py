"""The command line's frame: lazy commands, and errors as messages."""

import subprocess
import sys

import pytest
from pagesight.cli import main
from pagesight.errors import InvalidInput, Unavailable
from pagesight.models import BUNDLED, Model
from typer.testing import CliRunner


def run(*arguments):
    return CliRunner().invoke(main.app, list(map(str, arguments)), catch_exceptions=False)


def test_help_for_every_command_needs_no_heavy_package():
    program = """
import contextlib, sys
from pagesight.cli.main import COMMANDS, app
for name in ["", *COMMANDS]:
    with contextlib.redirect_stdout(sys.stderr):
        assert app([*name.split(), "--help"], standalone_mode=False) == 0
print(*{"torch", "sklearn", "playwright", "onnxruntime", "fastapi", "scipy"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InvalidInput("Bad \x1b[2J id.", fix="Mend it."), 2, "Error: Bad \\x1b[2J id.\nMend it.\n"),
        (Unavailable("Down."), 3, "Error: Down.\n"),
        (FileNotFoundError(2, "No such file", "a.png"), 3, "Error: a.png: No such file.\n"),
        (ModuleNotFoundError(name="torch"), 3, "pip install '.[train]'\n"),
    ],
)
def test_an_error_is_a_message_and_an_exit_status(monkeypatch, capsys, error, status, message):
    def fail():
        raise error

    monkeypatch.setattr(main, "app", fail)
    with pytest.raises(SystemExit) as ended:
        main.main()
    assert ended.value.code == status
    assert capsys.readouterr().err.endswith(message)


def test_models_and_data_sets_go_into_the_store_and_come_back(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGESIGHT_STORE", str(tmp_path / "store"))
    version = run("models", "push", BUNDLED / "tree").stdout.strip()
    assert [line.split()[2] for line in run("models", "list").stdout.splitlines() if version in line] == [
        "bundled",
        "pushed",
    ]
    run("models", "pull", "tree", version, tmp_path / "model")
    run("datasets", "push", "copy", tmp_path / "model")
    assert run("datasets", "list").stdout.startswith("copy ")
    run("datasets", "pull", "copy", tmp_path / "again")
    assert Model.open(tmp_path / "again", "tree").version == version


def test_check_names_the_part_that_fails(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PAGESIGHT_STORE", str(tmp_path / "file"))
    result = run("check")
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["ok"] * 5 + ["FAILED"]
    assert result.exit_code == 1
