"""Features of elements and of pairs, computed from the table of facts inside the network.

They are part of the exported graph, so training and serving cannot drift apart.
Shapes: B pages, N rows (canvas first).
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from pagesight.tree import columns as c

# What an importance level stands for when no size is given: typical values on the training pages.
FONT_BY_IMPORTANCE_PX = (11.5, 14.0, 17.0, 26.0, 45.0)
AREA_BY_IMPORTANCE_PX2 = (400.0, 4_500.0, 28_000.0, 115_000.0, 550_000.0)
DEFAULT_FONT_PX = 16.0
DEFAULT_AREA_PX2 = 30_000.0
LINE_HEIGHT_EM = 1.5
GLYPH_HEIGHT_EM = 1.15
CHARACTER_WIDTH_EM = 0.5
LUMA = (0.2126, 0.7152, 0.0722)
UNREADABLE_CONTRAST = math.log(1.5)
# Attention stops at about one screen's worth of neighbours, so a long page reads like a short one.
REACH_RANKS = 40
REACH_PX = 900


class Facts(NamedTuple):
    """The table with its gaps filled. Each field is (B, N) unless it says otherwise."""

    value: Tensor  # (B, N, COLUMNS), zero where unknown
    known: Tensor  # (B, N, COLUMNS), 1 or 0
    label: Tensor  # (B, N, 7), one-hot
    width: Tensor  # px, given or guessed
    height: Tensor
    font: Tensor
    light: Tensor  # log of luminance + 0.05: differences are log contrast ratios
    canvas_width: Tensor  # (B, 1)


def read(table: Tensor) -> Facts:
    """Fill the gaps of a (B, N, COLUMNS) table with the best guess that the other columns allow."""
    missing = torch.isnan(table)
    value, known = torch.where(missing, 0.0, table), 1 - missing.float()
    label = _one_hot(value[..., c.LABEL], 7)
    level = _one_hot(value[..., c.IMPORTANCE].round(), 5)

    def given(column: int, otherwise: Tensor | float) -> Tensor:
        return torch.where(missing[..., column], otherwise, value[..., column])

    def by_level(values: tuple[float, ...], default: float) -> Tensor:
        typical = (level * table.new_tensor(values)).sum(-1)
        return torch.where(missing[..., c.IMPORTANCE], default, typical)

    font = given(c.FONT, by_level(FONT_BY_IMPORTANCE_PX, DEFAULT_FONT_PX)).clamp(min=1)
    lines = given(c.LINES, 1.0).clamp(min=1)
    text_height = font * (GLYPH_HEIGHT_EM + LINE_HEIGHT_EM * (lines - 1))
    text_aspect = given(c.CHARACTERS, 12.0) * CHARACTER_WIDTH_EM * font / lines / text_height
    is_text, is_button = label[..., c.TEXT] > 0, label[..., c.BUTTON] > 0
    aspect = given(c.ASPECT, torch.where(is_text, text_aspect, 1.5)).clamp(1e-3, 1e3)
    area = by_level(AREA_BY_IMPORTANCE_PX2, DEFAULT_AREA_PX2)
    height = torch.where(is_text, text_height, torch.where(is_button, 3 * font, (area / aspect).sqrt()))
    canvas_width = value[:, :1, c.WIDTH].clamp(min=1)
    width = given(c.WIDTH, torch.minimum(height * aspect, canvas_width)).clamp(min=1)
    height = given(c.HEIGHT, width / aspect).clamp(min=1)
    light = ((value[..., c.COLOR].clamp(min=1e-3) ** 2.2 * table.new_tensor(LUMA)).sum(-1) + 0.05).log()
    return Facts(value, known, label, width, height, font, light, canvas_width)


def element_features(facts: Facts) -> Tensor:
    """(B, N, F) features of each element alone and against the canvas."""
    value, known = facts.value, facts.known
    color, has_color = value[..., c.COLOR], known[..., c.RED]
    on_canvas = has_color * has_color[:, :1]
    ranked, placed = known[..., c.RANK], known[..., c.X]
    rank = value[..., c.RANK]
    after = rank.amax(1, keepdim=True) - rank
    share = facts.width / facts.canvas_width
    off_centre = (value[..., c.X] + facts.width / 2) / facts.canvas_width - 0.5
    sizes = torch.stack([facts.width, facts.height, facts.width / facts.height * 16], -1).log()
    octaves = torch.arange(1, 8, device=value.device)
    # Sections span the canvas, which gives away their height; a hero also fills the screen.
    spanning = facts.canvas_width * facts.height / facts.width
    screens = (spanning / facts.height[:, :1]).log() * known[:, :1, c.HEIGHT] * known[..., c.ASPECT]
    level_area = (_one_hot(value[..., c.IMPORTANCE].round(), 5) * value.new_tensor(AREA_BY_IMPORTANCE_PX2)).sum(-1)
    scalars = [
        screens.tanh(),
        (-screens.abs() * 60).exp() * known[:, :1, c.HEIGHT] * known[..., c.ASPECT],
        known[..., c.IMPORTANCE] * (facts.canvas_width * spanning / level_area.clamp(min=1)).log().div(2).tanh(),
        (facts.font / DEFAULT_FONT_PX).log() * (facts.label[..., c.TEXT] + facts.label[..., c.BUTTON]),
        value[..., c.LINES].clamp(1, 20).log(),
        value[..., c.CHARACTERS].clamp(1, 1000).log() / 3,
        share.clamp(max=1.5),
        (-(share - 1).abs() * 50).exp(),
        (-(facts.width / facts.height).log().abs() * 20).exp(),
        has_color * (facts.light + 1.5),
        has_color * (color.amax(-1) - color.amin(-1)) * 2,
        on_canvas * (facts.light - facts.light[:, :1]).abs(),
        on_canvas * (-(color - color[:, :1]).abs().sum(-1) * 20).exp(),
        ranked * (-rank).exp(),
        ranked * (-rank / 8).exp(),
        ranked * (-after).exp(),
        ranked * (-after / 8).exp(),
        placed * (off_centre * 3).tanh(),
    ]
    return torch.cat(
        [
            facts.label * 2,
            _one_hot(value[..., c.IMPORTANCE].round(), 5) * known[..., c.IMPORTANCE, None],
            known[..., [c.RED, c.ASPECT, c.FONT, c.CHARACTERS, c.WIDTH, c.X, c.RANK, c.PARENT]],
            (sizes - 4).clamp(-4, 4) / 2,
            (-((sizes[..., None] - octaves) ** 2) * 2).exp().flatten(-2),
            torch.stack(scalars, -1),
        ],
        -1,
    )


def pair_features(facts: Facts) -> tuple[Tensor, Tensor]:
    """(B, P, N, N) features of row i against column j, and (B, N, N) pairs too far apart to attend to."""
    value, known = facts.value, facts.known
    colored, ranked, placed = (_both(known[..., column]) for column in (c.RED, c.RANK, c.X))
    color = value[..., c.COLOR].transpose(1, 2)
    color_gap = _difference(color).abs().sum(1)
    contrast = _difference(facts.light).abs() * colored
    sizes = torch.stack([facts.width, facts.height, facts.width / facts.height, facts.font], 1).log()
    ratios = _difference(sizes)
    same_label = facts.label @ facts.label.transpose(1, 2)
    # Repeated items agree in kind, colour and height; the widths of their texts differ.
    photos = _both(facts.label[..., c.IMAGE])
    twin = same_label * (-color_gap * colored * (1 - photos) * 6 - ratios[:, 1].abs() * 4).exp()
    given = _one_hot(value[..., c.PARENT], value.shape[1]) * known[..., c.PARENT, None]
    steps = _difference(value[..., c.RANK])
    looks = [
        colored,
        contrast / 2,
        colored * (-contrast * 3).exp(),
        colored * (-color_gap * 3).exp(),
        colored * (-color_gap * 60).exp(),
        same_label,
        twin,
        (-ratios[:, 2].abs() * 80).exp(),
        given,
        given.transpose(1, 2),
        given @ given.transpose(1, 2),
    ]
    features = [
        torch.stack(looks, 1),
        (ratios / 2).tanh(),
        (ratios[:, :2] * 6).tanh(),
        (-ratios.abs() * 15).exp(),
        _order_features(facts, steps, ranked, twin, contrast + (1 - colored), ratios) * ranked[:, None],
        _box_features(facts) * placed[:, None],
    ]
    top, bottom = value[..., c.Y], value[..., c.Y] + facts.height
    apart = (top[:, :, None] - bottom[:, None]) * placed > REACH_PX
    return torch.cat(features, 1), (steps.abs() * ranked > REACH_RANKS) | apart | apart.transpose(1, 2)


def _order_features(
    facts: Facts, steps: Tensor, ranked: Tensor, twin: Tensor, contrast: Tensor, ratios: Tensor
) -> Tensor:
    """What lies between j and i in the reading order: the evidence that j's content has ended by i."""
    later = (steps > 0) * ranked
    follows = (steps == 1) * ranked
    area = facts.width * facts.height
    is_text = facts.label[..., c.TEXT, None]
    is_frame = facts.label[..., c.CONTAINER, None] + facts.label[..., c.IMAGE, None]
    shape_twin = twin * (-ratios[:, 2].abs() * 10).exp()
    signs = [  # of k, as content of j
        shape_twin,
        facts.label[..., c.CONTAINER, None].expand_as(twin),
        is_text * (contrast < UNREADABLE_CONTRAST),
        (ratios[:, :2].amax(1) * 4 - 0.5).clamp(0, 1),
        (1 - is_frame) * (area[:, :, None] / area[:, None]).clamp(max=2) * 4,
        is_frame * (area[:, :, None] / area[:, None]).clamp(max=2) * 2,
    ]
    so_far = ((steps >= 0) * ranked)[:, None] @ (torch.stack(signs, 1) * later[:, None])
    share = follows / follows.sum(-1, keepdim=True).clamp(min=1)
    near = [
        torch.ones_like(steps),
        steps.sign(),
        steps.clamp(-REACH_RANKS, REACH_RANKS).div(12).tanh(),
        steps.div(3).tanh(),
        follows,
        follows.transpose(1, 2),
        share @ twin @ share.transpose(1, 2),
        (share.transpose(1, 2) @ twin @ share).clamp(max=1),
    ]
    return torch.cat([torch.stack(near, 1), (so_far / 2).tanh() * 2], 1)


def _box_features(facts: Facts) -> Tensor:
    """How i's box lies in j's: the four margins at two scales, the shared area and centring."""
    size = torch.stack([facts.width, facts.height], 1)
    start = facts.value[..., c.PLACE].transpose(1, 2)
    margins = torch.cat([_difference(start), -_difference(start + size)], 1)
    shared = (size[..., None] + margins[:, :2].clamp(max=0) + margins[:, 2:].clamp(max=0)).clamp(min=0)
    cover = shared[:, 0] * shared[:, 1] / (facts.width * facts.height)[..., None]
    tightest = margins.amin(1)
    summary = [cover, cover.transpose(1, 2), (tightest / 3).tanh(), (tightest / 25).tanh(), torch.ones_like(cover)]
    return torch.cat(
        [(margins / 60).tanh(), (-_difference(start + size / 2).abs() / 15).exp(), torch.stack(summary, 1)], 1
    )


def _one_hot(codes: Tensor, count: int) -> Tensor:
    return (codes[..., None] == torch.arange(count, device=codes.device)).float()


def _difference(values: Tensor) -> Tensor:
    return values[..., :, None] - values[..., None, :]


def _both(flags: Tensor) -> Tensor:
    return flags[..., :, None] * flags[..., None, :]
