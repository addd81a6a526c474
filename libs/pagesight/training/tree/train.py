"""From data folders to a tree model: fit, export, check, score and describe."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pagesight.limits import Limits
from pagesight.models import Model, Session, write_model
from pagesight.training.export import to_onnx
from pagesight.training.tree.fit import Recipe, fit
from pagesight.training.tree.network import Served, TreeNetwork
from pagesight.training.tree.pages import read_tables
from pagesight.training.tree.questions import as_in_paper, ask
from pagesight.tree.columns import Table
from pagesight.tree.estimate import NETWORK_FILE, NETWORK_KIND
from pagesight.tree.guess import guesses
from pagesight.tree.rules import Rules
from pagesight.tree.scores import TreeScores, f1_scores
from pagesight.tree.table import parents_of

CHECKED_PAGES = 8
CARD = """\
# Tree network

Estimates each element's parent and the reading order from labels, colours, sizes, text lengths and, where they are
given, order, boxes and some parents. It reads no wording and no pixels.

- **Architecture:** {recipe.members} x a transformer of {recipe.depth} layers and {recipe.width} channels whose
  attention reads pair features; {parameters:,} parameters, stored in 16 bits.
- **Training:** {steps:,} steps of {recipe.batch} pages, seed {recipe.seed}, drawn from {pages:,}
  measured screens (a data set named twice counts twice) and varied by recolouring, rescaling, regrouping and splicing.
  Fields are hidden as different callers would leave them out.
- **Data:** {credit}
- **Limits:** it has seen what its data holds. Without order or boxes it cannot know which of several like cards a text
  belongs to, and says so in its confidences.

{scores}
"""


def train_network(
    data: Sequence[Path], out: Path, recipe: Recipe, credit: str, held_out: Sequence[Table] = ()
) -> Model:
    """Write the model into `out`, resuming from the checkpoint beside it. `held_out` pages are only scored."""
    pages = read_tables(data, "train")
    network = fit(pages, recipe, out.with_name(f"{out.name}.checkpoint.pt"))
    graph = export(network, pages)
    rows = {"With order": True, "Without order": False} if held_out else {}
    scores = {name: score(Session(graph), held_out, ordered=ordered) for name, ordered in rows.items()}
    card = CARD.format(
        recipe=recipe,
        parameters=sum(parameter.numel() for parameter in network.parameters()),
        steps=recipe.epochs * recipe.steps,
        pages=len(pages),
        credit=credit,
        scores=score_table(scores, len(held_out)),
    )
    return write_model(out, NETWORK_KIND, "pair-transformer", {NETWORK_FILE: graph}, {}, card)


def export(network: TreeNetwork, pages: Sequence[Table]) -> bytes:
    """The network as ONNX, checked on pages of several lengths and callers."""
    rng = np.random.default_rng(0)
    examples = [{"table": torch.from_numpy(ask(page, rng))} for page in pages[:CHECKED_PAGES]]
    axes = {"table": {0: "rows"}, "relations": {1: "rows", 2: "rows"}}
    return to_onnx(Served(network), examples, ["relations"], axes, half=True)


def score(session: Session, pages: Sequence[Table], *, ordered: bool) -> TreeScores:
    """F1 when given only what the paper's method is given."""
    trees, rng = [], np.random.default_rng(0)
    for page in pages:
        # Ties are broken by row, so rows left in their true order would give the answer away.
        rows = np.arange(len(page)) if ordered else np.append(0, 1 + rng.permutation(len(page) - 1))
        table = as_in_paper(page, ordered=ordered)[rows]
        best = guesses(session.run(table=table)[0], Rules(table, Limits().depth), 1)[0]
        trees.append((best.parents, np.argsort(rows)[parents_of(page)[rows]]))
    return f1_scores(trees)


def score_table(scores: dict[str, TreeScores], pages: int) -> str:
    """The card's Markdown table."""
    if not scores:
        return "It has not been scored on held-out pages."
    lines = [f"| F1 on {pages} held-out screens | Ancestor | Sibling | Leaf |", "|---|---|---|---|"]
    lines += [f"| {name} | {s.ancestor:.3f} | {s.sibling:.3f} | {s.leaf:.3f} |" for name, s in scores.items()]
    return "\n".join(lines)
