"""What a search did and achieved, in plain words."""

from collections.abc import Iterator, Sequence

from pagesight.api.goals import Goals, Outcome
from pagesight.api.layouts import Layout
from pagesight.api.variations import Move, Recolour, Scale, Slide, Space
from pagesight.attention.analysis.targets import Target, list_targets
from pagesight.steering.sight import Sight, runs_upwards


def nothing_better(goals: Goals, before: Sight) -> str:
    advice = "A larger `max_change` or `scope`, fewer locks or a `palette` would give the search more to work with."
    if steps := runs_upwards(goals.sequence, before.screens):
        first, then = (f"{name!r} on screen {before.screens[name]}" for name in steps)
        advice = f"The sequence goes from {first} up to {then}, and visitors scroll down: change its order or theirs."
    return f"No layout was found that serves the goals better. {advice}"


def list_changes(base: Layout, layout: Layout, moves: Sequence[Move]) -> list[str]:
    before, after = ({target.id: target for target in list_targets(each.design)} for each in (base, layout))
    return list(dict.fromkeys(text for move in moves for text in _told(move, before, after)))


def summary(best: Outcome) -> str:
    before, after, parts = best.before, best.after, []
    if after.focus_share is not None:
        parts.append(f"the focus gets {after.focus_share:.1%} of attention, against {before.focus_share:.1%} before")
    if after.sequence_followed is not None:
        now, then = after.sequence_followed, before.sequence_followed
        parts.append(f"{now:.0%} of viewers follow the sequence, against {then:.0%} before")
    return f"In the best layout {', and '.join(parts)}."


def _told(move: Move, before: dict[str, Target], after: dict[str, Target]) -> Iterator[str]:
    if isinstance(move, Scale):
        old, new = before[move.elements[0]], after[move.elements[0]]
        fonts = [target.element.font_size for target in (old, new) if target.element and target.element.font_size]
        factor = fonts[1] / fonts[0] if len(fonts) == 2 else new.box.height / old.box.height
        likes = f" and {len(move.elements) - 1} like it" if len(move.elements) > 1 else ""
        yield f"Made {old.name}{likes} {abs(factor - 1):.0%} {'larger' if factor > 1 else 'smaller'}."
    elif isinstance(move, Slide):
        way = "up" if move.down < 0 else "down" if move.down else "left" if move.right < 0 else "right"
        yield f"Moved {before[move.element].name} {way}."
    elif isinstance(move, Space):
        yield f"Left {'more' if move.by > 0 else 'less'} space around {before[move.element].name}."
    elif isinstance(move, Recolour):
        yield f"Coloured {before[move.element].name} {move.colour}."
    else:
        first, second = (
            ("the block with " if len(run) > 1 else "") + before[run[0]].name for run in (move.first, move.second)
        )
        yield f"Swapped {first} and {second}."
