"""Algorithm 1: anneal under the forests' probabilities, then take the best tree that breaks no bound."""

import gzip
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pagesight.design import Canvas, Element
from pagesight.layout.paper.bounds import LARGEST_SCALE, Bounds
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.models import Model, Runtime, Session
from pagesight.tree import shape
from pagesight.tree.columns import ROOT, Parents, Table
from pagesight.tree.guess import Guess
from pagesight.tree.paper.annealing import Tree, anneal
from pagesight.tree.paper.energy import Chances, Weights, prices
from pagesight.tree.paper.features import element_features, pair_features
from pagesight.tree.rules import ROUNDING_PX, Rules

FILES = tuple(f"{relation}.onnx.gz" for relation in Chances._fields)
ITERATIONS = 100_000
KEEP = 200
FINAL_TEMPERATURE_SHARE = 1e-3


class Tuning(NamedTuple):
    weights: Weights
    temperature: float
    """At the start, in units of 2 N² E_T: about the price of one wrong pair."""


class Forests:
    """The three calibrated classifiers, from their ONNX graphs."""

    def __init__(self, graphs: Sequence[bytes], runtime: Runtime | None = None) -> None:
        self._sessions = [Session(graph, runtime) for graph in graphs]

    def chances(self, table: Table) -> Chances:
        features = element_features(table)
        pairs, count = pair_features(features), len(features)
        ancestor, sibling, leaf = (
            session.run(features=inputs)[1][:, 1]
            for session, inputs in zip(self._sessions, (pairs, pairs, features), strict=True)
        )
        other = 1 - np.eye(count)
        return Chances(ancestor.reshape(count, count) * other, sibling.reshape(count, count) * other, leaf)


class PaperMethod:
    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self.forests = Forests([gzip.decompress(model.read(name)) for name in FILES], runtime)
        settings = model.manifest.settings
        self.tuning = Tuning(Weights(**settings["weights"]), settings["temperature"])

    def guess(self, canvas: Canvas, elements: Sequence[Element], rules: Rules, seed: int) -> Guess:
        """The best tree within the bounds. If all that were kept break one, the starting tree stands."""
        chances = self.forests.chances(rules.table)
        trees = best_trees(chances, rules, self.tuning, ITERATIONS, seed)
        feasible = (tree for tree in trees if not violates_bounds(canvas, elements, tree))
        parents = next(feasible, rules.stated).copy()
        rules.limit_depth(parents)
        above = np.pad(chances.ancestor, (1, 0))
        above[ROOT] = 1 - above.max(0)
        return Guess(parents, np.where(rules.given, 1, above[parents, np.arange(len(parents))]).clip(0, 1))


def best_trees(chances: Chances, rules: Rules, tuning: Tuning, iterations: int, seed: int) -> list[Parents]:
    """The history of Algorithm 1, lowest energy first. It starts from the flat tree with the given parents."""
    temperatures = np.linspace(tuning.temperature, tuning.temperature * FINAL_TEMPERATURE_SHARE, iterations)
    start = Tree(rules.stated, rules.given, prices(chances, tuning.weights))
    return [tree for _, tree in anneal(start, temperatures, KEEP, np.random.default_rng(seed))]


def violates_bounds(canvas: Canvas, elements: Sequence[Element], parents: Parents) -> bool:
    """Whether an element, to hold its descendants at their smallest, must outgrow its upper bound or the page."""
    walk = shape.depth_first(shape.children(parents))[1:]
    place = np.full(len(parents), NO_PARENT)
    place[walk] = np.arange(len(walk))
    problem = Problem(canvas, tuple(elements[row - 1] for row in walk), place[parents[walk]])
    bounds = Bounds(problem)
    holders = ~problem.is_leaf
    largest = np.fmin(np.where(bounds.sized[:, None], 1, LARGEST_SCALE) * bounds.original, bounds.page)
    too_small = problem.with_canvas(np.tile(bounds.least, 2))[problem.parent, 2:] + ROUNDING_PX < bounds.least
    return bool((bounds.least > largest + ROUNDING_PX)[holders].any() or too_small[problem.parent != NO_PARENT].any())
