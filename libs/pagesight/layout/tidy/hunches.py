"""Everything that a draft's author may have meant: shared lines, and equal spaces.

Each hunch is one linear equation along one axis: p[a] - p[b] - p[c] + p[d] + constant = 0, where p holds the
positions of the elements and, in row N, of the canvas, which never moves.
"""

from typing import NamedTuple

import numpy as np

from pagesight.arrays import Bools, Floats, Ints
from pagesight.layout.tidy.scene import CENTRE, END, ROUGH_PX, START, Scene

WINDOW_PX = 40.0  # a hunch that is further than this from true is not considered
MOST_PARTNERS = 8  # for each line or space, which keeps the number of hunches linear in the number of elements
SIGNS = np.array([1.0, -1.0, -1.0, 1.0])
SAME_SIZE_PX = 0.5


class Hunches(NamedTuple):
    axis: Ints
    """(C,)"""
    rows: Ints
    """(C, 4) a, b, c and d."""
    error: Floats
    """(C,) how far the draft is from true, in px."""
    features: Floats
    """(C, F) what the prior reads."""


def shared_lines(scene: Scene) -> Hunches:
    """Two elements start, centre or end on one line, or one starts where its neighbour ends."""
    canvas = scene.count
    offset = scene.lines[..., None] - scene.lines[:, :, None]
    is_parent = scene.parent[:, None] == np.arange(canvas + 1)
    framed = is_parent | (np.arange(canvas + 1) == canvas)
    possible = (np.abs(offset) <= WINDOW_PX) & (~scene.nested | framed)
    possible[:, 1:] &= (np.abs(scene.size[:, :, None] - scene.size[:, None]) > SAME_SIZE_PX)[:, None]
    possible[1, 1:, :, canvas] &= not scene.endless
    possible[:, :, canvas] = False
    remoteness = np.where(
        framed, -np.inf, scene.gap[::-1].clip(0) * np.where(scene.siblings, 1, 2) + 200 * (1 - scene.twins)
    )
    axis, line, first, second = np.nonzero(_nearest(possible, remoteness[:, None], framed))
    other_line, kind = line, line

    touch_axis, touching = np.nonzero(scene.before != scene.parent[:-1])
    touched = scene.before[touch_axis, touching]
    axis, first, second = np.append(axis, touch_axis), np.append(first, touching), np.append(second, touched)
    line, other_line, kind = (
        np.append(ours, np.full(len(touching), code)) for ours, code in ((line, START), (other_line, END), (kind, 3))
    )
    error = scene.lines[axis, line, first] - scene.lines[axis, other_line, second]
    rivals = np.exp(-((offset[axis, :, first, second] / ROUGH_PX) ** 2) / 2) * (np.arange(3) != kind[:, None])
    features = [np.eye(8)[4 * axis + kind], rivals, scene.compare(axis, first, second)]
    for row, own_line in ((first, line), (second, other_line)):
        support = scene.support[axis, :, row]
        on_line = support[np.arange(len(row)), own_line]
        features += [scene.own[axis, row], on_line, on_line - support.max(1), support[:, :, 0]]
    features += [np.column_stack([(side[1 - axis, first] == second) for side in (scene.before, scene.after)])]
    rows = np.column_stack([first, second, np.full((len(first), 2), canvas)])
    return _within_window(axis, rows, error, features)


def equal_spaces(scene: Scene) -> Hunches:
    """Two gaps or paddings along one axis are equal."""
    found = [_equal_along(scene, axis) for axis in range(2)]
    return Hunches(*(np.concatenate(parts) for parts in zip(*found, strict=True)))


def _equal_along(scene: Scene, axis: int) -> Hunches:
    elements, parents = np.arange(scene.count), scene.parent[:-1]
    opening = scene.before[axis] == parents
    closing = (scene.after[axis] == parents) & ~(scene.endless & (axis == 1) & (parents == scene.count))
    # A space runs from `near` to `far`; it belongs to the element `owner`.
    near, far = np.append(scene.before[axis], elements[closing]), np.append(elements, parents[closing])
    owner = np.append(elements, elements[closing])
    kind = np.append(np.where(opening, START, CENTRE), np.full(closing.sum(), END))
    lines = scene.lines[axis]
    length = lines[np.where(kind == END, END, START), far] - lines[np.where(kind == START, START, END), near]
    other = near + far - owner

    padding, same_kind = kind != CENTRE, kind[:, None] == kind
    kin = scene.siblings[np.ix_(owner, owner)]
    alike = scene.twins[np.ix_(owner, owner)] * scene.twins[np.ix_(other, other)]
    possible = (np.abs(length[:, None] - length) <= WINDOW_PX) & (owner[:, None] != owner)
    # Two spaces that start or end on one edge are equal when their other edges share a line, which is a hunch already.
    possible &= np.where(same_kind, (near[:, None] != near) & (far[:, None] != far), padding[:, None] & padding & kin)
    remoteness = np.abs(owner[:, None] - owner) + 50 * (1 - alike)
    first, second = np.nonzero(_nearest(possible, remoteness, np.zeros_like(possible)))

    along = np.full(len(first), axis)
    close = np.exp(-(((length[:, None] - length) / (2 * ROUGH_PX)) ** 2)) * alike * same_kind
    features = [
        np.column_stack([along, far[first] == near[second], np.arcsinh((length[first] + length[second]) / 20) / 2]),
        np.exp(
            -np.abs(
                (lines[CENTRE, owner[first]] + lines[CENTRE, owner[second]]) / 2 - lines[CENTRE, parents[owner[first]]]
            )
            / 40
        )[:, None],
        scene.compare(along, owner[first], owner[second]),
        scene.compare(along, other[first], other[second]),
    ]
    for space in (first, second):
        features += [np.eye(3)[kind[space]], np.log1p(close.sum(1))[space, None], scene.own[axis, owner[space]]]
        features += [scene.own[axis, other[space], :10], scene.twins[owner[space], other[space], None]]
    rows = np.column_stack([far[first], near[first], far[second], near[second]])
    return _within_window(along, rows, length[first] - length[second], features)


def _nearest(possible: Bools, remoteness: Floats, directed: Bools) -> Bools:
    """Of the `possible` (..., K, K) pairs, each row's least remote; a pair that is not `directed` appears once."""
    if possible.shape[-1] > MOST_PARTNERS:
        ranked = np.where(possible, remoteness, np.inf)
        chosen = np.zeros_like(possible)
        np.put_along_axis(chosen, np.argpartition(ranked, MOST_PARTNERS, axis=-1)[..., :MOST_PARTNERS], True, -1)
        possible = possible & chosen
    mutual = possible & ~directed
    return np.asarray(np.triu(mutual | mutual.swapaxes(-1, -2), 1) | (possible & directed))


def _within_window(axis: Ints, rows: Ints, error: Floats, features: list[Floats]) -> Hunches:
    keep = np.abs(error) <= WINDOW_PX
    return Hunches(axis[keep], rows[keep], error[keep], np.hstack(features, dtype=np.float32)[keep])
