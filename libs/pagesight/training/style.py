"""Training the default style: inverse optimisation over a sample of the training pages."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rich.progress import track

from pagesight.api.references import Credit
from pagesight.datasets import Page
from pagesight.layout.energies import TERMS
from pagesight.layout.problem import Problem
from pagesight.layout.styles.learning import ROUNDS, rounds
from pagesight.layout.styles.style import STYLE_FILE, Style, geometry
from pagesight.models import Model, write_model
from pagesight.training.references.credits import credit_table, read_credited

# Where learning starts: equal weights, but for the two terms that are averaged over all pairs or elements, where
# one bad pair barely shows.
HEAD_START = {"overlap": 30.0, "ordering": 10.0}

CARD = """# Default style

The weights of the 44 layout energies, with the geometry of the {count} pages that they were learned from by nonlinear
inverse optimisation (Kikuchi et al. 2021, equations 7 and 8; seed {seed}). Layouts are ranked by it when a request
names no style, and it is the prior of every style that callers learn. `pagesight train style` makes it.

The pages are screens of public website templates, taken one family at a time. Their labels and trees come from
rules, so some are wrong. Only boxes, labels, font sizes and trees are kept. docs/styles.md has the figures.

## Credits

{credits}"""


def starting_weights() -> np.ndarray:
    """(44,) the untrained weights, adding up to 1."""
    weights = np.array([HEAD_START.get(name, 1.0) for name in TERMS])
    return np.asarray(weights / weights.sum())


def train_style(data: Sequence[Path], out: Path, pages: int, seed: int, own: bool = False) -> Model:
    """Learn a style from `pages` training pages, and write it to the model folder `out`."""
    chosen = _across_families(read_credited(data, own)[1], pages, np.random.default_rng(seed))
    start = Style(starting_weights(), tuple(geometry(Problem.build(page.design)) for page, _ in chosen))
    *_, weights = track(rounds([start.energy(page) for page in start.references], seed), "style", ROUNDS)
    content = Style(weights, start.references).to_wire().model_dump_json(exclude_none=True) + "\n"
    card = CARD.format(count=len(chosen), seed=seed, credits=credit_table(credit for _, credit in chosen))
    return write_model(out, "style", "energies44", {STYLE_FILE: content.encode()}, {"seed": seed}, card)


def _across_families(
    credited: Sequence[tuple[Page, Credit]], count: int, rng: np.random.Generator
) -> list[tuple[Page, Credit]]:
    """A random sample that takes a second page of any family only when every family has given one."""
    taken: dict[str, int] = {}
    turns = {}
    for index in rng.permutation(len(credited)).tolist():
        family = credited[index][0].family
        turns[index] = taken[family] = taken.get(family, 0) + 1
    return [credited[index] for index in sorted(turns, key=turns.__getitem__)[:count]]
