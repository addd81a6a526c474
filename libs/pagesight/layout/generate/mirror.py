"""The same page with its large pictures on the other side of their words."""

from dataclasses import replace

from pagesight.layout.generate.place import Plan
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.structure import CANVAS_NODE, NONE, ROW, Block, Run, Structure, X
from pagesight.layout.problem import IMAGE, NO_GROUP

LARGE_PICTURE = 0.25  # of the page's width


def mirrored(plan: Plan, prior: Prior) -> Plan | None:
    """None if no row is a large picture beside one other block, or if the caller has fixed anything in place."""
    structure, problem = plan.structure, plan.problem

    def is_picture(node: int) -> bool:
        large = structure.kind[node] == IMAGE and node not in structure.parts
        return bool(large and plan.shapes[structure.element[node]].width >= LARGE_PICTURE * structure.facts.width)

    rows = {
        n for n, axis, parts in structure.runs if axis == X and len(parts) == 2 and sum(map(is_picture, parts)) == 1
    }
    if not rows or problem.position_locked.any() or (problem.group != NO_GROUP).any():
        return None

    def block(node: int) -> Block:
        if structure.element[node] != NONE:
            return int(structure.element[node])
        parts = tuple(map(block, structure.parts[node]))
        return Run(int(structure.kind[node]) - ROW, parts[::-1] if node in rows else parts)

    frames = [CANVAS_NODE, *(node for node in structure.node_of.tolist() if node in structure.parts)]
    blocks = {int(structure.element[frame]): block(structure.parts[frame][0]) for frame in frames}
    flipped = Structure.build(structure.facts, blocks)
    return replace(plan, structure=flipped, prediction=prior.predict(flipped))
