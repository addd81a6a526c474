"""Variants measured against the first, with 95% intervals for what the simulated viewers leave uncertain."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pagesight.api.attention import ElementAttention, Finding
from pagesight.api.comparisons import Comparison, Difference, ElementDifferences, Measure, Variant, VariantDifferences
from pagesight.arrays import Floats
from pagesight.attention.analysis.findings import about, percent
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.analysis.targets import boxes_of

Z = 1.959964  # the normal quantile of a two-sided 95% interval
FEWEST_LOOKS = 6  # with fewer, no two order statistics hold a median with 95% confidence
MOST_FINDINGS = 3

Estimate = tuple[float, float, float]
"""A value, and the lower and upper end of its 95% interval."""


def compare(variants: Sequence[Variant]) -> Comparison:
    samples = [_estimates(variant) for variant in variants]
    differences = [_against(variants[0], v, samples[0], s) for v, s in zip(variants[1:], samples[1:], strict=True)]
    return Comparison(models=variants[0].analysis.models, variants=list(variants), differences=differences)


def wilson(share: float, count: int) -> Estimate:
    """The Wilson score interval of a proportion, which stays honest at 0 and 1."""
    spread = Z * math.sqrt(share * (1 - share) / count + (Z / 2 / count) ** 2)
    centre, scale = share + Z**2 / 2 / count, 1 + Z**2 / count
    return share, (centre - spread) / scale, (centre + spread) / scale


def difference(baseline: Estimate, variant: Estimate) -> Difference:
    """Two independent intervals combined by squaring and adding their arms (Newcombe's method, for proportions)."""
    change = variant[0] - baseline[0]
    low = change - math.hypot(variant[0] - variant[1], baseline[2] - baseline[0])
    high = change + math.hypot(variant[2] - variant[0], baseline[0] - baseline[1])
    interval = round(low, 3), round(high, 3)
    return _plain(baseline[0], variant[0]).model_copy(update={"interval": interval, "clear": low > 0 or high < 0})


def _plain(baseline: float, value: float) -> Difference:
    return Difference(baseline=baseline, value=value, difference=round(value - baseline, 5))


def _estimates(variant: Variant) -> dict[str, dict[Measure, Estimate]]:
    """The sampled measures of each element, by id."""
    analysis = variant.analysis
    viewing, count = Viewing.of(analysis), analysis.viewers
    found: dict[str, dict[Measure, Estimate]] = {}
    for element in analysis.elements:
        measures: dict[Measure, Estimate] = {
            "seen_1s": wilson(element.seen_1s, count),
            "seen_3s": wilson(element.seen_3s, count),
            "seen_5s": wilson(element.seen_5s, count),
            "dwell_ms": (0, 0, 0),
        }
        found[element.id] = measures
        if element.screen is not None:
            (first,), (dwell,) = viewing.looks(element.screen, boxes_of([element.box]))
            arm = Z * float(dwell.std(ddof=1)) / math.sqrt(count)
            measures["dwell_ms"] = element.dwell_ms, element.dwell_ms - arm, element.dwell_ms + arm
            if element.first_look_ms is not None and len(times := first[np.isfinite(first)]) >= FEWEST_LOOKS:
                measures["first_look_ms"] = element.first_look_ms, *_median_interval(times)
    return found


def _median_interval(values: Floats) -> tuple[float, float]:
    """The order statistics that hold the true median with 95% confidence."""
    rising = np.sort(values)
    outside = max(0, math.floor((len(rising) - Z * math.sqrt(len(rising)) - 1) / 2))
    return float(rising[outside]), float(rising[-1 - outside])


def _against(
    baseline: Variant,
    variant: Variant,
    old: dict[str, dict[Measure, Estimate]],
    new: dict[str, dict[Measure, Estimate]],
) -> VariantDifferences:
    before = {element.id: element for element in baseline.analysis.elements}
    shared = [element for element in variant.analysis.elements if element.id in before]
    elements = []
    for element in shared:
        was = before[element.id]
        measures: dict[Measure, Difference] = {
            "attention_share": _plain(was.attention_share, element.attention_share),
            "relative_attention": _plain(was.relative_attention, element.relative_attention),
        }
        both = (name for name in new[element.id] if name in old[element.id])
        measures |= {name: difference(old[element.id][name], new[element.id][name]) for name in both}
        elements.append(ElementDifferences(id=element.id, measures=measures))
    scores = baseline.analysis.scores, variant.analysis.scores
    return VariantDifferences(
        variant=variant.name,
        focus=_plain(*(score.focus.value for score in scores)),
        clutter=_plain(*(score.clutter.value for score in scores)),
        elements=elements,
        added=[name for name in new if name not in old],
        removed=[name for name in old if name not in new],
        findings=list(_findings(baseline.name, before, shared, elements)),
    )


def _findings(
    baseline: str,
    before: dict[str, ElementAttention],
    shared: Sequence[ElementAttention],
    differences: Sequence[ElementDifferences],
) -> Iterator[Finding]:
    """Moves between screens, since shares are per screen, then the largest clear changes in being seen."""
    moved = [e for e in shared if e.label != "container" and e.screen != before[e.id].screen]
    for element in moved[:MOST_FINDINGS]:
        text = f"{element.name} is {_place(element)}, and in {baseline} {_place(before[element.id])}."
        yield about("changed_screen", "note", text, element)
    changes = [(d.measures["seen_3s"], e) for e, d in zip(shared, differences, strict=True) if e.label != "container"]
    clear = sorted((pair for pair in changes if pair[0].clear), key=lambda pair: -abs(pair[0].difference))
    for change, element in clear[:MOST_FINDINGS]:
        text = f"{element.name} is seen by {percent(change.value)} within 3 seconds, against {percent(change.baseline)}"
        yield about("seen_more" if change.difference > 0 else "seen_less", "note", f"{text} in {baseline}.", element)
    if changes and not clear:
        yield about("no_clear_difference", "note", f"No element is clearly seen more or less than in {baseline}.")


def _place(element: ElementAttention) -> str:
    return "off the page" if element.screen is None else f"on screen {element.screen + 1}"
