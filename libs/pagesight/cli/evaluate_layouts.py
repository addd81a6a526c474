"""`pagesight evaluate trees`, `layouts`, `references` and `optimisers`: the experiments of Kikuchi et al. (2021)."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING, Annotated

import typer

from pagesight.cli.connection import connect
from pagesight.errors import InvalidInput

if TYPE_CHECKING:
    from pagesight.datasets import Page

Data = Annotated[Path, typer.Option(exists=True, help="A layout data set, whose `val` split is used, or one file.")]
Pages = Annotated[int | None, typer.Option(min=1, help="How many pages, picked by the seed.")]
Seed = Annotated[int, typer.Option(min=0)]
Rows = Annotated[list[str] | None, typer.Option("--row", help="Only this row. Repeat it for several.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="Where results are kept, so that a run resumes.")]
Again = Annotated[bool, typer.Option("--again", help="Measure the rows afresh, as after a change to the code.")]
Seconds = Annotated[float | None, typer.Option(min=0, help="Start no new page after this long.")]


def trees(data: Data, pages: Pages = None, seed: Seed = 0, row: Rows = None) -> None:
    """Table 3: the F1 scores of a flat tree, the paper's forests and the default estimator."""
    from pagesight.evaluation.layouts import trees as table

    rows, chosen = _rows(row, table.ROWS), _pages(data, pages, seed)
    with connect(None) as client:
        _print({name: [table.measure(client, name, chosen, seed)] * len(chosen) for name in rows}, len(chosen))


def tidy(data: Data, pages: Pages = None, seed: Seed = 0) -> None:
    """Move every box of real pages a little, and measure how near `tidy` brings them back."""
    from pagesight.evaluation.layouts import drafts

    chosen = _pages(data, pages, seed)
    with connect(None) as client:
        _print(drafts.measure(client, chosen, seed), len(chosen))


def layouts(
    data: Data,
    out: Out = Path("evaluation"),
    pages: Pages = 30,
    seed: Seed = 0,
    row: Rows = None,
    again: Again = False,
    seconds: Seconds = None,
) -> None:
    """Table 4: how nearly the flat baseline, the paper's method, its oracle and ours rebuild real pages."""
    from pagesight.evaluation.layouts import reconstruction as table
    from pagesight.evaluation.layouts.journal import Journal

    rows, chosen, journal = _rows(row, table.ROWS), _pages(data, pages, seed), Journal(out, seconds)
    results = {}
    with connect(None) as client:
        versions = client.models().models
        for name in rows:
            recipe = [seed, [versions[kind] for kind in table.ROWS[name]]]
            results[name] = journal.scores(name, recipe, chosen, partial(table.measure, client, name, seed=seed), again)
    _print(results, len(chosen))


def optimisers(
    data: Data,
    out: Out = Path("evaluation"),
    pages: Pages = 10,
    seed: Seed = 0,
    row: Rows = None,
    again: Again = False,
    seconds: Seconds = None,
) -> None:
    """Section 5.4: the energies that CMA-ES and simulated annealing reach in about the same time."""
    from pagesight.evaluation.layouts import optimisers as table
    from pagesight.evaluation.layouts.journal import Journal
    from pagesight.layout.styles import Style
    from pagesight.models import Model

    rows, chosen, journal = _rows(row, table.ROWS), _pages(data, pages, seed), Journal(out, seconds)
    model = Model.bundled("style")
    measure = partial(table.measure, style=Style.load(model), seed=seed)
    recipe = [seed, model.version]
    _print({name: journal.scores(name, recipe, chosen, partial(measure, name), again) for name in rows}, len(chosen))


def references(
    data: Data, model: Annotated[Path | None, typer.Option(help="A model folder; by default, the bundled one.")] = None
) -> None:
    """Section 5.1: how well the masks of the reference search's first answer match the query's."""
    from pagesight.evaluation.layouts import retrieval
    from pagesight.layout.references import Library
    from pagesight.models import Model

    library = Library(Model.open(model, "references") if model else Model.bundled("references"))
    chosen = _pages(data, None, seed=0)
    _print(retrieval.measure(library, chosen), len(chosen))


def _pages(data: Path, count: int | None, seed: int) -> list["Page"]:
    from pagesight.datasets import read_designs
    from pagesight.evaluation.layouts.questions import sample

    return sample([page for page in read_designs(data, "val") if page.elements], count, seed)


def _rows(asked: Sequence[str] | None, known: Collection[str]) -> list[str]:
    for name in asked or ():
        if name not in known:
            raise InvalidInput(f"There is no row {name!r}.", field="--row", fix=f"Choose from {', '.join(known)}.")
    return list(asked or known)


def _print(results: Mapping[str, Sequence[Mapping[str, float]]], wanted: int) -> None:
    """A Markdown table of means over the pages, and of the median time."""
    columns = next((list(scores[0]) for scores in results.values() if scores), [])
    typer.echo(f"| row | pages | {' | '.join(columns)} |\n|---|---|{'---|' * len(columns)}")
    for name, scores in results.items():
        averages = [(median if key == "seconds" else fmean)(s[key] for s in scores) for key in columns if scores]
        typer.echo(f"| {name} | {len(scores)} | {' | '.join(f'{value:.4f}' for value in averages)} |")
    if any(len(scores) < wanted for scores in results.values()):
        typer.echo(f"Some rows have fewer than {wanted} pages. Run the command again to go on.", err=True)
