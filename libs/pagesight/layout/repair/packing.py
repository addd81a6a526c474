"""Find room for a heap of siblings, by keeping the largest free rectangles of their parent (MaxRects).

The result only says who is left of or above whom. The least movement that respects it is found afterwards.
"""

import numpy as np

from pagesight.arrays import Bools, Floats
from pagesight.layout.problem import NO_PARENT, Problem
from pagesight.layout.repair.bonds import Bonds
from pagesight.layout.validity import corners

ENDLESS_PX = 1e8


def pack(problem: Problem, boxes: Floats, least: Floats, bonds: Bonds, scale: float, *, tight: bool) -> Floats:
    """(N, 4) boxes whose siblings do not overlap, if room can be found with sizes times `scale`, but at `least` (N, 2).

    Each goes to the free place nearest its own or, if `tight`, to the one nearest the top left.
    """
    packed = boxes.copy()
    packed[:, 2:] = np.maximum(boxes[:, 2:] * scale, least)
    fixed = bonds.pinned | (problem.ancestors & bonds.pinned).any(1)
    for parent, children in reversed(problem.children.items()):
        if parent == NO_PARENT:
            frame = np.array([0, 0, problem.canvas.width, problem.canvas.height or ENDLESS_PX], dtype=float)
        else:
            frame = corners(packed[parent])
        family = np.array(children, dtype=np.intp)
        leaders, member_of = np.unique(bonds.leader[family], return_inverse=True)
        edges = corners(packed[family])
        bodies = np.array([_hull(edges[member_of == body]) for body in range(len(leaders))])
        held = np.isin(leaders, bonds.leader[family[fixed[family]]])
        if parent != NO_PARENT and not bonds.rigid[parent]:
            frame[2:] = np.maximum(frame[2:], frame[:2] + (bodies[:, 2:] - bodies[:, :2]).max(0))
        moved = _place(bodies, held, frame, tight=tight)
        packed[family, :2] += (moved - bodies)[member_of, :2]
        if parent != NO_PARENT and not bonds.rigid[parent]:
            grown = _hull(np.vstack([moved, frame]))
            packed[parent] = *grown[:2], *(grown[2:] - grown[:2])
    return packed


def _place(bodies: Floats, held: Bools, frame: Floats, *, tight: bool) -> Floats:
    """(K, 4) corners of `bodies` moved apart, largest first. What has no room in `frame` goes below it."""
    placed, sizes = bodies.copy(), bodies[:, 2:] - bodies[:, :2]
    free = np.array([[*frame[:3], 2 * ENDLESS_PX]])
    for body in np.lexsort((-sizes.prod(1), ~held)):
        fitting = free[(free[:, 2:] - free[:, :2] >= sizes[body]).all(1)]
        if len(fitting) and not held[body]:
            wanted = frame[:2] if tight else np.minimum(bodies[body, :2], frame[2:] - sizes[body])
            places = wanted.clip(fitting[:, :2], fitting[:, 2:] - sizes[body])
            distance = np.abs(places - wanted) @ ((1e-3, 1) if tight else (1, 1))
            best = places[np.lexsort((distance, (places[:, 1] + sizes[body, 1] - frame[3]).clip(0)))[0]]
            placed[body] = *best, *(best + sizes[body])
        free = _carve(free, placed[body])
    return placed


def _carve(free: Floats, taken: Floats) -> Floats:
    """The maximal free rectangles (F, 4) that remain once `taken` is occupied."""
    hit = ((free[:, :2] < taken[2:]) & (free[:, 2:] > taken[:2])).all(1)
    parts = np.tile(free[hit], (4, 1, 1))
    for side in range(4):
        parts[side, :, side] = taken[(side + 2) % 4]
    new = parts[(parts[..., 2:] > parts[..., :2]).all(2)]
    every = np.vstack([new, free[~hit]])
    covered = ((every[:, :2] <= new[:, None, :2]) & (every[:, 2:] >= new[:, None, 2:])).all(2)
    same = (every == new[:, None]).all(2) & (np.arange(len(every)) >= np.arange(len(new))[:, None])
    return np.vstack([new[~(covered & ~same).any(1)], free[~hit]])


def _hull(edges: Floats) -> Floats:
    return np.concatenate([edges[:, :2].min(0), edges[:, 2:].max(0)])
