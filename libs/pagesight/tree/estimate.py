"""The tree estimator: from a design to one or more readings of it."""

from contextlib import nullcontext
from functools import cache, cached_property
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from pagesight.api.trees import Method, Reading
from pagesight.arrays import Floats
from pagesight.design import ROOT, Canvas, Design, Element
from pagesight.limits import Limits
from pagesight.models import Model, Runtime, Session
from pagesight.tree.columns import Table
from pagesight.tree.guess import Guess, guesses
from pagesight.tree.order import reading_order
from pagesight.tree.rules import Rules
from pagesight.tree.table import canonical, forget_piles, tabulate

if TYPE_CHECKING:
    from pagesight.tree.paper.method import PaperMethod

DEPTH = Limits().depth
FORESTS_KIND = "tree-paper"
NETWORK_KIND = "tree"
NETWORK_FILE = "network.onnx"
LONG_PAGE_ROWS = 200  # memory grows with the square, to 300 MB at 500 rows, so long pages take turns
DIGITS = 4  # of a probability in a reply


class TreeEstimator:
    """Safe to share between threads. Without arguments it uses the bundled models."""

    def __init__(
        self,
        network: Model | None = None,
        forests: Model | None = None,
        runtime: Runtime | None = None,
        depth: int = DEPTH,
    ) -> None:
        self.network = network or Model.bundled(NETWORK_KIND)
        self.forests = forests or Model.bundled(FORESTS_KIND)
        self.depth = depth
        self._runtime = runtime
        self._one_long_page = Lock()
        self._session = Session(self.network.read(NETWORK_FILE), runtime)

    @cached_property
    def _paper(self) -> "PaperMethod":
        """Loaded on first use: the forests cost time and memory that most callers never need."""
        from pagesight.tree.paper.method import PaperMethod

        return PaperMethod(self.forests, self._runtime)

    def warm(self) -> None:
        """Run once, so that no request pays for the first run."""
        pair = [Element(id=label, label=label, aspect_ratio=2) for label in ("container", "text")]
        self.readings(Design(canvas=Canvas(width=1000), elements=pair))

    def versions(self, method: Method = "default") -> dict[str, str]:
        """The models behind the readings of `method`, by kind. The network infers orders for both methods."""
        return {NETWORK_KIND: self.network.version} | (
            {FORESTS_KIND: self.forests.version} if method == "paper" else {}
        )

    def readings(self, design: Design, count: int = 1, method: Method = "default", seed: int = 0) -> list[Reading]:
        """Up to `count` ways to nest and order the design, likeliest first. Given parents and orders are kept."""
        elements = canonical(design)
        table = forget_piles(tabulate(design.canvas, elements))
        rules = Rules(table, self.depth, elements)
        relations = cache(lambda: self.relations(table))
        if method == "paper" and not rules.given.all():
            found = [self._paper.guess(design.canvas, elements, rules, seed)]
        elif (evident := rules.evident()) is not None:
            found = [Guess(rules.settle(evident, np.zeros(rules.allowed.shape)), np.ones(len(table)))]
        else:
            found = guesses(relations(), rules, count)
        ids, total = [ROOT, *(element.id for element in elements)], sum(guess.odds for guess in found)
        readings = []
        for parents, confidence, odds in found:
            order = reading_order(table, parents, relations)
            readings.append(
                Reading(
                    parents={ids[row]: ids[parents[row]] for row in order},
                    confidence={ids[row]: round(float(confidence[row]), DIGITS) for row in order},
                    order=[ids[row] for row in order],
                    probability=round(odds / total, DIGITS),
                )
            )
        return readings

    def relations(self, table: Table) -> Floats:
        """The network's (RELATIONS, N, N) logits for a table of facts."""
        with self._one_long_page if len(table) > LONG_PAGE_ROWS else nullcontext():
            return self._session.run(table=table)[0]
