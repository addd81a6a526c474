"""An analysis in plain sentences, the warnings first."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pagesight.api.attention import ElementAttention, Finding, Hotspot, Scores
from pagesight.attention.analysis.targets import Target
from pagesight.attention.screens import Scroll

Level = Literal["good", "note", "warning"]
LEVELS: tuple[Level, ...] = ("warning", "good", "note")
MOST_VISITORS = 0.5
OVERLOOKED = 0.25  # seen by fewer visitors than this in 5 s
IMPORTANT = 3
BLANK = 0.0005  # of a screen on an edge: less than one short word makes
UNUSUAL_PERCENTILE = 20  # the lowest and the highest fifth of real pages
MOST_OF_A_KIND = 3
THIRDS = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)

Measured = Sequence[tuple[Target, ElementAttention]]


def list_findings(measured: Measured, scores: Scores, hotspots: Sequence[Hotspot], scroll: Scroll) -> list[Finding]:
    """`scores` are the first screen's, as are the findings about the page as a whole."""
    shown = [pair for pair in measured if pair[1].screen is not None]
    findings = [
        *_main_button(shown),
        *_headline(shown),
        *_leaders(shown),
        *_overlooked(shown),
        *_contrast(shown),
        *_page(scores, hotspots, scroll),
    ]
    return sorted(findings, key=lambda finding: LEVELS.index(finding.level))


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def about(code: str, level: Level, text: str, *elements: ElementAttention) -> Finding:
    screen = elements[0].screen or 0 if elements else 0
    ids = [element.id for element in elements]
    return Finding(code=code, level=level, text=text[0].upper() + text[1:], screen=screen, elements=ids)


def _most_prominent(shown: Measured, label: str) -> ElementAttention | None:
    """On the first screen that has any element with this label."""
    pairs = [pair for pair in shown if pair[0].label == label]
    return max(pairs, key=lambda pair: (-(pair[1].screen or 0), pair[0].prominence))[1] if pairs else None


def _main_button(shown: Measured) -> Iterator[Finding]:
    if button := _most_prominent(shown, "button"):
        name = button.name.replace("the button", "the main button", 1)
        if button.screen:
            text = f"{name} is below the first screen. Of those who scroll there, {percent(button.seen_5s)} see it."
            yield about("main_button_below_fold", "warning", text, button)
        else:
            text = f"{name} is seen by {percent(button.seen_5s)} of visitors within 5 seconds"
            level: Level = "good" if button.seen_5s >= MOST_VISITORS else "warning"
            yield about("main_button", level, f"{text}, and by {percent(button.seen_3s)} within 3.", button)


def _headline(shown: Measured) -> Iterator[Finding]:
    text = _most_prominent(shown, "text")
    if text and text.screen == 0 and text.name.startswith("the heading"):
        level: Level = "good" if text.seen_3s >= MOST_VISITORS else "warning"
        yield about(
            "headline", level, f"{text.name} is seen by {percent(text.seen_3s)} of visitors within 3 seconds.", text
        )


def _leaders(shown: Measured) -> Iterator[Finding]:
    holders = {target.parent for target, _ in shown}
    first_screen = [element for _, element in shown if element.screen == 0]
    if content := [e for e in first_screen if e.label != "container"]:
        top = max(content, key=lambda element: element.own_share)
        rest = ", not counting what lies on it" if top.id in holders else ""
        text = f"{top.name} takes the most attention: {percent(top.own_share)}{rest}."
        yield about("most_attention", "note", text, top)
    order = sorted((e for e in first_screen if e.rank and e.id not in holders), key=lambda e: e.rank or 0)
    if len(opening := order[:MOST_OF_A_KIND]) > 1:
        text = f"Visitors tend to look first at {', then '.join(element.name for element in opening)}."
        yield about("viewing_order", "note", text, *opening)


def _overlooked(shown: Measured) -> Iterator[Finding]:
    """Only what the caller singled out: small print is meant to be missed."""
    named = (
        e
        for t, e in shown
        if t.element is None or ((t.element.importance or 0) >= IMPORTANT and t.label != "container")
    )
    main_button = _most_prominent(shown, "button")
    missed = sorted((e for e in named if e.seen_5s < OVERLOOKED and e is not main_button), key=lambda e: e.seen_5s)
    for element in missed[:MOST_OF_A_KIND]:
        text = f"{element.name} is overlooked: {percent(1 - element.seen_5s)} of visitors miss it within 5 seconds."
        yield about("overlooked", "warning", text, element)


def _contrast(shown: Measured) -> Iterator[Finding]:
    failing = [(e.contrast, e) for _, e in shown if e.contrast and not e.contrast.passes]
    if failing:
        failing.sort(key=lambda pair: pair[0].ratio)
        contrast, worst = failing[0]
        text = f"{worst.name} has a contrast of {contrast.ratio:g}:1, where WCAG AA asks for {contrast.required:g}:1."
        if others := len(failing) - 1:
            text += f" {others} more {'text falls' if others == 1 else 'texts fall'} short too."
        yield about("low_contrast", "warning", text, *(element for _, element in failing))


def _page(scores: Scores, hotspots: Sequence[Hotspot], scroll: Scroll) -> Iterator[Finding]:
    if scores.clutter.value < BLANK:
        yield about("blank", "warning", "The first screen is blank, so its map shows only where people look by habit.")
        return
    for spot in [spot for spot in hotspots if spot.screen == 0][:1]:
        place = THIRDS[min(int(3 * spot.y / scroll.screen_height), 2)][min(int(3 * spot.x / scroll.width), 2)]
        text = (
            f"The strongest hotspot is {place} of the first screen, with {percent(spot.attention_share)} of attention."
        )
        yield about("hotspot", "note", text)
    focus, clutter = (min(max(score.percentile, 1), 99) for score in (scores.focus, scores.clutter))
    if focus <= UNUSUAL_PERCENTILE:
        yield about("scattered", "warning", f"Attention is more scattered than on {100 - focus}% of real pages.")
    elif focus >= 100 - UNUSUAL_PERCENTILE:
        yield about("focused", "good", f"Attention is more focused than on {focus}% of real pages.")
    if clutter >= 100 - UNUSUAL_PERCENTILE:
        yield about("cluttered", "warning", f"The first screen is busier than {clutter}% of real pages.")
    elif clutter <= UNUSUAL_PERCENTILE:
        yield about("calm", "good", f"The first screen is calmer than {100 - clutter}% of real pages.")
