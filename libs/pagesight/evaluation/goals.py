"""What attention goals gain on real pages, measured apart from the search's own figures."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pagesight.api.attention import Analysis
from pagesight.api.goals import Goals
from pagesight.api.layouts import Layout
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.analysis.targets import boxes_of
from pagesight.client import Client
from pagesight.datasets import Page
from pagesight.design import Design
from pagesight.evaluation.layouts.questions import sample
from pagesight.evaluation.layouts.sheet import unplaced
from pagesight.layout.problem import Problem
from pagesight.steering.craft import IN_LINE_PX, Craft
from pagesight.steering.sight import followed

Task = Literal["generate", "tidy", "sequence", "shuffled"]
Judge = Callable[[Design], Analysis]
UNSEEN_VIEWERS: dict[str, Any] = {"viewers": 256, "seed": 1000}  # the searches use seeds 0 and 1


@dataclass(frozen=True)
class Trial:
    goals: Goals
    before: Design
    after: Design
    scores: dict[str, float]


def pick(pages: Sequence[Page], count: int, seed: int) -> list[Page]:
    """Pages with a button and two texts outside buttons, picked by the seed."""
    return sample([page for page in pages if _buttons(page) and len(_texts(page)) >= 2], count, seed)


def goals_for(page: Page, task: Task) -> Goals:
    """A button drawn by lot. A sequence is the largest text, another and the button, or those three shuffled."""
    rng = np.random.default_rng(list(page.name.encode()))
    button, (headline, *others) = str(rng.choice(_buttons(page))), _texts(page)
    if task in ("generate", "tidy"):
        return Goals(focus=[button])
    sequence = [headline, str(rng.choice(others)), button]
    return Goals(sequence=rng.permutation(sequence).tolist() if task == "shuffled" else sequence)


def run_trial(client: Client, page: Page, task: Task, judge: Judge | None = None) -> Trial:
    """Against the real page for `tidy`, and otherwise against the same request without goals."""
    goals = goals_for(page, task)
    asked: dict[str, Any] = {"design": page.design, "mode": "tidy"} if task == "tidy" else {"design": unplaced(page)}
    plain = client.layouts(**asked).layouts
    start, cpu = time.perf_counter(), time.process_time()
    steered = client.layouts(**asked, goals=goals).layouts
    scores = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu}
    before, after = page.design if task == "tidy" else plain[0].design, steered[0].design
    for side, design, layouts in (("before", before, plain), ("after", after, steered)):
        found = _craft(layouts) | _attention(client.analysis(design, **UNSEEN_VIEWERS), goals)
        if judge and goals.focus:
            found["judged_share"] = _attention(judge(design), goals)["share"]
        scores |= {f"{name}_{side}": value for name, value in found.items()}
    return Trial(goals, before, after, scores)


def summarise(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    """Medians of times and of each page's gain in share, and means of the rest."""
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    summary = {name: (np.median if "seconds" in name else np.mean)(values) for name, values in columns.items()}
    for name in ("share", "judged_share", "density"):
        if f"{name}_after" in columns:
            gains = columns[f"{name}_after"] / columns[f"{name}_before"].clip(1e-5)
            summary |= {f"{name}_gain": np.median(gains), f"{name}_rose_on": np.mean(gains > 1)}
    if "followed_after" in summary:
        after, before = columns["followed_after"], columns["followed_before"]
        summary["followed_doubled_on"] = np.mean((after >= 2 * before) & (after > 0))
        summary["followed_gain"] = summary["followed_after"] / max(summary["followed_before"], 1e-5)
    return {name: round(float(value), 4) for name, value in sorted(summary.items())} | {"pages": len(rows)}


def _attention(analysis: Analysis, goals: Goals) -> dict[str, float]:
    elements = {element.id: element for element in analysis.elements}
    if goals.focus:
        focus = elements[goals.focus[0]]
        return {"share": focus.attention_share, "density": focus.relative_attention, "seen_3s": focus.seen_3s}
    times, _ = Viewing.of(analysis).looks(0, boxes_of([elements[name].box for name in goals.sequence]))
    return {"followed": followed(times)}


def _craft(layouts: Sequence[Layout]) -> dict[str, float]:
    rows = []
    for layout in layouts:
        problem = Problem.build(layout.design)
        craft, worded = Craft.of(problem, problem.boxes), sum(e.label in ("text", "button") for e in layout.elements)
        rows.append((craft.trespass.max() <= IN_LINE_PX, craft.aligned.mean(), craft.cramped.sum() / worded))
    return dict(zip(("valid", "aligned", "cramped"), np.mean(rows, axis=0).tolist(), strict=True))


def _buttons(page: Page) -> list[str]:
    return [element.id for element in page.elements if element.label == "button"]


def _texts(page: Page) -> list[str]:
    """The largest type first."""
    buttons = _buttons(page)
    texts = [element for element in page.elements if element.label == "text" and element.parent not in buttons]
    return [element.id for element in sorted(texts, key=lambda element: -(element.font_size or 0))]
