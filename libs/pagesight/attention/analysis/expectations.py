"""Checks such as `cta.seen_3s>=0.5`, with which CI guards a page."""

import operator
import re
from dataclasses import dataclass
from typing import Self, get_args

from pagesight.api.attention import Analysis
from pagesight.api.comparisons import Measure
from pagesight.errors import InvalidInput, name_ids

OPERATORS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
ELEMENT_MEASURES = (*get_args(Measure), "own_share", "rank", "screen", "contrast")
PAGE_MEASURES = ("focus", "clutter", "focus_percentile", "clutter_percentile")
SHARES = ("attention_share", "own_share", "seen_1s", "seen_3s", "seen_5s", "focus", "clutter")
_FORM = re.compile(rf"\s*(?:(.+)\.)?(\w+)\s*({'|'.join(OPERATORS)})\s*(\d*\.?\d+)\s*(%?)\s*", re.DOTALL)


@dataclass(frozen=True)
class Verdict:
    page: str
    expectation: str
    holds: bool
    found: str
    """The value, or why there is none."""


@dataclass(frozen=True)
class Expectation:
    text: str
    element: str | None
    measure: str
    comparison: str
    bound: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """`ID.MEASURE>=NUMBER` for an element or area, and `MEASURE>=NUMBER` for the first screen."""
        match = _FORM.fullmatch(text)
        if not match:
            raise _unclear(text, "is not an expectation", "Write it as 'cta.seen_3s>=0.5', in quotes.")
        element, measure, comparison, number, per_cent = match.groups()
        known = ELEMENT_MEASURES if element else PAGE_MEASURES
        if measure not in known:
            raise _unclear(text, "names an unknown measure", f"Known for {element or 'a page'}: {', '.join(known)}.")
        bound = float(number) / (100 if per_cent and measure in SHARES else 1)
        if measure in SHARES and bound > 1:
            raise _unclear(text, "compares a share with more than 1", "Write a half as 0.5 or 50%.")
        return cls(text.strip(), element, measure, comparison, bound)

    def check(self, page: str, analysis: Analysis) -> Verdict:
        """A missing element or value fails: a guard must not pass because its button was renamed or never seen."""
        elements = {element.id: element for element in analysis.elements}
        if self.element is None:
            name, _, part = self.measure.partition("_")
            value = getattr(getattr(analysis.scores, name), part or "value")
        elif self.element in elements:
            value = getattr(elements[self.element], self.measure)
            value = value.ratio if value and self.measure == "contrast" else value
        else:
            has = f"only {name_ids(list(elements))}" if elements else "no design or areas"
            return Verdict(page, self.text, False, f"no {self.element!r}; the page has {has}")
        if value is None:
            return Verdict(page, self.text, False, "no value")
        return Verdict(page, self.text, OPERATORS[self.comparison](value, self.bound), f"{value:g}")


def _unclear(text: str, problem: str, fix: str) -> InvalidInput:
    return InvalidInput(f"{text!r} {problem}.", code="bad_expectation", field="--expect", fix=fix)
