"""Mean scores of several methods over pages, and over each class of page."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from pagesight.training.eyetracking import Page

ALL = "all"

Scores = dict[str, float]
Method = Callable[[Page], Iterator[Scores]]
"""Scores a page once, once for each viewer, or not at all."""


class Row(NamedTuple):
    method: str
    page_class: str
    pages: int
    scores: Scores


def mean_scores(scores: Iterable[Scores]) -> Scores:
    """A score is left out where it is NaN everywhere."""
    values: dict[str, list[float]] = {}
    for each in scores:
        for name, value in each.items():
            values.setdefault(name, []).extend([] if math.isnan(value) else [value])
    return {name: fmean(known) for name, known in values.items() if known}


def measure(
    methods: Mapping[str, Method], pages: Sequence[Page], by_class: bool, on_page: Callable[[], None] = lambda: None
) -> list[Row]:
    classes = sorted({page.page_class for page in pages}) if by_class else []
    groups = [(ALL, pages), *((name or "none", [p for p in pages if p.page_class == name]) for name in classes)]
    rows = []
    for name, method in methods.items():
        scored = {}
        for page in pages:
            scored[page] = mean_scores(method(page))
            on_page()
        for page_class, members in groups:
            if known := [scored[page] for page in members if scored[page]]:
                rows.append(Row(name, page_class, len(known), mean_scores(known)))
    return rows
