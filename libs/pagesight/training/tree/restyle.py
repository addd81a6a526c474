"""Change a page's colours, labels and sizes, in place, without touching its tree."""

import numpy as np

from pagesight.tree import columns as c
from pagesight.tree import shape
from pagesight.tree.columns import Table
from pagesight.tree.table import parents_of

SHADES = 64  # each colour of a page drifts by its own amount, drawn from this many


def restyle(page: Table, rng: np.random.Generator) -> None:
    """Apply a random selection of the changes below."""
    changes = ((_invert_block, 0.25), (_relabel_frames, 0.25), (_open_controls, 0.12), (_recolor, 0.85))
    for change, chance in (*changes, (_reword, 0.8), (_rescale, 0.8)):
        if rng.random() < chance:
            change(page, rng)


def _invert_block(page: Table, rng: np.random.Generator) -> None:
    """Turn one frame, its twins and all that they hold from light to dark, or back."""
    parents = parents_of(page)
    frames = np.unique(parents)[1:]
    if len(frames):
        twins = frames[np.abs(page[frames, c.SIZE] - page[rng.choice(frames), c.SIZE]).max(1) < 2]
        block = shape.ancestors(parents)[:, twins].any(1) | np.isin(np.arange(len(page)), twins)
        page[block, c.COLOR] = 1 - page[block, c.COLOR]


def _relabel_frames(page: Table, rng: np.random.Generator) -> None:
    """A fill and a background picture hold the same things, and a small picture passes for an icon."""
    label, holds = page[:, c.LABEL], np.isin(np.arange(len(page)), parents_of(page))
    chosen = rng.random(SHADES)[page[:, c.WIDTH].astype(int) % SHADES] < 0.5
    label[holds & chosen & (label == c.CONTAINER)] = c.IMAGE
    label[holds & ~chosen & (label == c.IMAGE)] = c.CONTAINER
    label[~holds & chosen & (label == c.GRAPHIC) & (page[:, c.WIDTH] > 24)] = c.IMAGE


def _open_controls(page: Table, rng: np.random.Generator) -> None:
    """Call small filled boxes buttons or inputs: builders send a control's caption and icon as its children."""
    holds = np.bincount(parents_of(page)[1:], minlength=len(page))
    small = (page[:, c.LABEL] == c.CONTAINER) & (page[:, c.HEIGHT] < 70) & (page[:, c.WIDTH] < 320)
    page[small & (holds > 0) & (holds < 3), c.LABEL] = c.BUTTON if rng.random() < 0.8 else c.INPUT


def _recolor(page: Table, rng: np.random.Generator) -> None:
    """Another palette with about the same contrasts. Equal colours stay equal, and black and white stay pure."""
    color = page[:, c.COLOR][:, rng.permutation(3)]
    shade = np.nan_to_num(color @ (7919, 104_729, 15_485)).astype(int) % SHADES
    grey = color.mean(1, keepdims=True)
    color = (grey + (color - grey) * rng.uniform(0.4, 1.5)).clip(0, 1)
    drift = rng.normal(0, 0.2) + rng.normal(0, 0.25, (SHADES, 1)) + rng.normal(0, 0.08, (SHADES, 3))
    color **= np.exp(drift[shade])
    page[:, c.COLOR] = 1 - color if rng.random() < 0.05 else color


def _reword(page: Table, rng: np.random.Generator) -> None:
    """Other wording: texts get shorter, or longer where their parent has room, and each font size drifts."""
    texts = np.flatnonzero(page[:, c.LABEL] == c.TEXT)
    frames = page[parents_of(page)[texts]]
    room = (np.nan_to_num(frames[:, c.X]) + frames[:, c.WIDTH] - page[texts, c.X]) / page[texts, c.WIDTH]
    font = np.exp(rng.normal(0, 0.07, SHADES))[np.nan_to_num(page[texts, c.FONT] * 7).astype(int) % SHADES]
    one_line = ~(page[texts, c.LINES] > 1)
    length = np.minimum(np.exp(rng.normal(-0.05, np.where(one_line, 0.2, 0.03))), np.maximum(room, 1))
    page[texts, c.WIDTH] *= length
    page[texts, c.CHARACTERS] *= length / font
    page[texts, c.FONT] *= font
    page[texts, c.HEIGHT] *= np.fmin(font, np.maximum(frames[:, c.HEIGHT] / page[texts, c.HEIGHT], 1))


def _rescale(page: Table, rng: np.random.Generator) -> None:
    """Zoom the page and stretch its width; squares stay square."""
    zoom, stretch = np.exp(rng.normal(0, (0.1, 0.1)))
    square = np.abs(page[:, c.WIDTH] / page[:, c.HEIGHT] - 1) < 0.05
    page[:, [c.WIDTH, c.HEIGHT, c.X, c.Y, c.FONT]] *= zoom
    page[:, [c.WIDTH, c.X]] *= stretch
    page[square, c.HEIGHT] *= stretch
