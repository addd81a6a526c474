"""Walks over a `{id: parent}` mapping. An element missing from the mapping counts as a child of the root."""

from collections.abc import Mapping

ROOT = "root"


class Cycle(ValueError):
    def __init__(self, members: list[str]) -> None:
        super().__init__(members)
        self.members = members


def depths(parents: Mapping[str, str]) -> dict[str, int]:
    """Each element's level, 1 for the root's children. Linear in the number of elements; raises `Cycle`."""
    found = {ROOT: 0}
    for start in parents:
        trail: dict[str, None] = {}
        node = start
        while node not in found:
            if node in trail:
                walked = list(trail)
                raise Cycle(walked[walked.index(node) :])
            trail[node] = None
            node = parents.get(node, ROOT)
        found.update((step, found[node] + down) for down, step in enumerate(reversed(trail), 1))
    del found[ROOT]
    return found


def depth_first(order: list[str], parents: Mapping[str, str]) -> list[str]:
    """`order` rearranged so that each element is followed by its descendants; siblings keep their order."""
    children: dict[str, list[str]] = {}
    for name in order:
        children.setdefault(parents.get(name, ROOT), []).append(name)
    walked, pending = [], children.get(ROOT, [])[::-1]
    while pending:
        walked.append(pending.pop())
        pending += children.get(walked[-1], [])[::-1]
    return walked
