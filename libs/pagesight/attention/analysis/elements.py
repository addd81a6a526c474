"""Each element's and area's figures, on the screen that shows most of it."""

from collections.abc import Sequence

import numpy as np

from pagesight.api.attention import ElementAttention
from pagesight.arrays import Floats, Ints
from pagesight.attention.analysis.looks import Viewing, shares
from pagesight.attention.analysis.targets import Target, boxes_of
from pagesight.attention.survey import Survey

SEEN_WITHIN_MS = {"seen_1s": 1000, "seen_3s": 3000, "seen_5s": 5000}
SHARE_DECIMALS = 5


def measure(targets: Sequence[Target], survey: Survey, viewing: Viewing, seconds: float) -> list[ElementAttention]:
    boxes, scroll = boxes_of([target.box for target in targets]), survey.scroll
    screens = scroll.screen_of(boxes)
    index = {target.id: i for i, target in enumerate(targets)}
    parent = np.array([index.get(target.parent, -1) for target in targets], dtype=np.intp)
    is_leaf = ~np.isin(np.arange(len(targets)), parent)

    share, own, area = np.zeros((3, len(targets)))
    rank = np.zeros(len(targets), dtype=int)
    first = np.full((len(targets), viewing.fixations.shape[1]), np.inf)
    dwell = np.zeros_like(first)
    for screen in np.unique(screens[screens >= 0]).tolist():
        here = screens == screen
        on_screen = shares(survey, screen, boxes)
        share[here] = on_screen[here]
        own[here] = (on_screen - _in_children(survey, screen, boxes, parent))[here].clip(0)
        window = np.array([0, scroll.tops[screen], scroll.width, scroll.screen_height])
        area[here] = _common(boxes[here], window)[:, 2:].prod(1) / window[2:].prod()
        first[here], dwell[here] = viewing.looks(screen, boxes[here])
        rank[here] = _ranks(np.minimum(first[here], 1000 * seconds).mean(1), is_leaf[here])

    measured = []
    for i, target in enumerate(targets):
        times = first[i][np.isfinite(first[i])]
        measured.append(
            ElementAttention(
                id=target.id,
                label=target.label,
                name=target.name,
                box=target.box,
                screen=screens[i] if screens[i] >= 0 else None,
                attention_share=round(share[i], SHARE_DECIMALS),
                own_share=round(own[i], SHARE_DECIMALS),
                relative_attention=round(share[i] / area[i], 2) if area[i] else 0,
                **{name: round((first[i] < ms).mean(), 3) for name, ms in SEEN_WITHIN_MS.items()},
                first_look_ms=round(np.median(times)) if times.size else None,
                dwell_ms=round(dwell[i].mean()),
                rank=rank[i] if times.size else None,
                contrast=target.contrast,
            )
        )
    return measured


def _common(first: Floats, second: Floats) -> Floats:
    """(N, 4) what corresponding boxes have in common; no width or height where they are apart."""
    near = np.maximum(first[..., :2], second[..., :2])
    far = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    return np.concatenate([near, (far - near).clip(0)], axis=-1)


def _in_children(survey: Survey, screen: int, boxes: Floats, parent: Ints) -> Floats:
    """(N,) the attention that each box's children take inside it."""
    nested = parent >= 0
    inside = shares(survey, screen, _common(boxes[nested], boxes[parent[nested]]))
    return np.asarray(np.bincount(parent[nested], inside, len(boxes)), dtype=float)


def _ranks(wait_ms: Floats, is_leaf: np.ndarray) -> Ints:
    """(N,) one more than the number of leaves that are looked at sooner, so holders take no places from content."""
    return np.asarray(1 + (wait_ms[is_leaf] < wait_ms[:, None]).sum(1))
