"""The `pagesight` command. A command's module is imported only when it runs or its help is shown."""

import importlib
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pagesight.errors import PageSightError

# Each command, as "module:attribute" under pagesight.cli. The attribute is a function or a Typer.
COMMANDS = {
    "serve": "serve:serve",
    "analyze": "analyze:analyze",
    "layout": "layout:layout",
    "export": "export:export",
    "train saliency": "train_attention:saliency",
    "train gaze": "train_attention:gaze",
    "evaluate saliency": "evaluate_attention:saliency",
    "evaluate gaze": "evaluate_attention:gaze",
    "train tree": "train_tree:tree",
    "train tree-paper": "train_tree:tree_paper",
    "train tidy": "train_tree:tidy",
    "train layout": "train_layout:train",
    "train percentiles": "train_percentiles:percentiles",
    "evaluate sheet": "train_layout:sheet",
    "evaluate exports": "evaluate_output:exports",
    "evaluate render": "evaluate_output:render",
    "evaluate goals": "evaluate_goals:goals",
    "train style": "styles:train_style",
    "train references": "styles:train_references",
    "evaluate trees": "evaluate_layouts:trees",
    "evaluate tidy": "evaluate_layouts:tidy",
    "evaluate layouts": "evaluate_layouts:layouts",
    "evaluate references": "evaluate_layouts:references",
    "evaluate optimisers": "evaluate_layouts:optimisers",
    "check": "check:check",
    "models": "models:app",
    "datasets": "datasets:app",
    "capture": "capture:capture",
    "figma": "figma:figma",
}
GROUPS = {
    "train": "Train a model from a data folder.",
    "evaluate": "Measure the methods on a data folder.",
}
# What to install when a command needs a package that a plain install leaves out.
EXTRAS = {
    "train": ("torch", "sklearn", "skl2onnx", "onnx", "onnxscript", "multimatch_gaze"),
    "encoders": ("timm", "torchvision"),
    "capture": ("playwright",),
}
BAD_INPUT, FAILURE = 2, 3  # 1 is left for a check that ran and did not hold.


class LazyGroup(TyperGroup):
    """Finds commands in COMMANDS, where a group's are written with its name first, as in "train tree"."""

    def list_commands(self, ctx: Any) -> list[str]:
        prefix = self._prefix(ctx)
        words = (name.removeprefix(prefix).split()[0] for name in COMMANDS if name.startswith(prefix))
        return list(dict.fromkeys(words))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        name = self._prefix(ctx) + cmd_name
        if name in GROUPS:
            return LazyGroup(name=name, help=GROUPS[name], no_args_is_help=True, rich_markup_mode="markdown")
        if name not in COMMANDS:
            return None
        module, _, attribute = COMMANDS[name].partition(":")
        found = getattr(importlib.import_module(f"pagesight.cli.{module}"), attribute)
        holder = typer.Typer(rich_markup_mode="markdown")
        if isinstance(found, typer.Typer):
            holder.add_typer(found, name=cmd_name)
        else:
            holder.command(cmd_name)(found)
        return typer.main.get_group(holder).commands[cmd_name]

    def _prefix(self, ctx: Any) -> str:
        return f"{self.name} " if ctx.parent else ""


app = typer.Typer(cls=LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(version("pagesight"))
        raise typer.Exit


@app.callback()
def root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Layouts that look designed, and where visitors will look."""


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a file's content cannot drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def _fail(status: int, detail: str, fix: str | None = None) -> None:
    typer.echo(printable(f"Error: {detail}" + (f"\n{fix}" if fix else "")), err=True)
    sys.exit(status)


def main() -> None:
    try:
        app()
    except PageSightError as error:
        _fail(BAD_INPUT if error.status < 500 else FAILURE, error.detail, error.fix)
    except OSError as error:
        _fail(FAILURE, f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except ModuleNotFoundError as error:
        extra = next((extra for extra, modules in EXTRAS.items() if error.name in modules), None)
        if extra is None:
            raise
        _fail(FAILURE, f"This command needs {error.name}.", f"In PageSight's folder, run: pip install '.[{extra}]'")
