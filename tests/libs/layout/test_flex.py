import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.api.structure import Node
from pagesight.design import Design
from pagesight.errors import InvalidInput
from pagesight.layout.flex import structure


def design(boxes, **fields):
    elements = [
        {"id": name, "label": "image", "box": dict(zip(("x", "y", "width", "height"), box, strict=True))}
        | {field: values[name] for field, values in fields.items() if name in values}
        for name, box in boxes.items()
    ]
    return Design.model_validate({"canvas": {"width": 1000, "height": 600}, "elements": elements})


def outline(node):
    return {node.flow.direction: [outline(child) for child in node.children]} if node.children else node.id


def lay_out(node, x, y):
    """Flexbox, worked out from the CSS specification: where each element lands if `node` starts at x, y."""
    found = {node.id: (x, y)} if node.id else {}
    for overlay in node.overlays or []:
        found |= lay_out(overlay, x + overlay.box.x - node.box.x, y + overlay.box.y - node.box.y)
    if not node.flow:
        return found
    top, right, bottom, left = node.flow.padding
    start, room = (x + left, y + top), (node.box.width - left - right, node.box.height - top - bottom)
    main = int(node.flow.direction == "column")
    margins = [child.margin or (0, 0, 0, 0) for child in node.children]
    outer = [
        (c.box.width + m[1] + m[3], c.box.height + m[0] + m[2]) for c, m in zip(node.children, margins, strict=True)
    ]
    free = room[main] - sum(size[main] for size in outer) - node.flow.gap * (len(outer) - 1)
    shares = {"start": 0, "center": 0.5, "end": 1, "space-between": 0}
    gap = node.flow.gap + (free / (len(outer) - 1) if node.flow.justify == "space-between" else 0)
    pen = start[main] + shares[node.flow.justify] * free
    for child, margin, size in zip(node.children, margins, outer, strict=True):
        across = start[1 - main] + shares[child.align_self or node.flow.align] * (room[1 - main] - size[1 - main])
        at = (across, pen) if main else (pen, across)
        found |= lay_out(child, at[0] + margin[3], at[1] + margin[0])
        pen += size[main] + gap
    return found


def test_heading_over_three_cards_is_a_column_holding_a_row():
    cards = {name: (50 + 310 * index, 140, 280, 300) for index, name in enumerate("abc")}
    page = structure(design({"title": (300, 40, 400, 60)} | cards))
    assert outline(page) == {"column": ["title", {"row": ["a", "b", "c"]}]}
    assert (page.flow.gap, page.flow.padding, page.flow.align) == (40, (40, 50, 160, 50), "center")
    assert page.children[1].flow.gap == 30


def test_logo_and_menu_are_pushed_apart():
    menu = {name: (700 + 90 * index, 20, 70, 20) for index, name in enumerate("abc")}
    page = structure(design({"logo": (50, 10, 100, 40)} | menu))
    assert outline(page) == {"row": ["logo", {"row": ["a", "b", "c"]}]}
    assert (page.flow.justify, page.flow.align) == ("space-between", "center")


def test_reading_order_decides_between_rows_and_columns():
    grid = {"a": (0, 0, 90, 90), "b": (100, 0, 90, 90), "c": (0, 100, 90, 90), "d": (100, 100, 90, 90)}
    across = structure(design(grid, order={"a": 0, "b": 1, "c": 2, "d": 3}))
    down = structure(design(grid, order={"a": 0, "c": 1, "b": 2, "d": 3}))
    assert outline(across) == {"column": [{"row": ["a", "b"]}, {"row": ["c", "d"]}]}
    assert outline(down) == {"row": [{"column": ["a", "c"]}, {"column": ["b", "d"]}]}


def test_only_the_badge_on_a_corner_leaves_the_flow():
    page = structure(design({"card": (100, 100, 300, 200), "badge": (380, 80, 40, 40), "note": (100, 320, 300, 40)}))
    assert outline(page) == {"column": ["card", "note"]}
    assert [node.id for node in page.overlays] == ["badge"]


def test_missing_parents_come_from_containment_and_given_ones_stand():
    boxes = {"outer": (0, 0, 500, 500), "inner": (10, 10, 200, 200), "dot": (20, 20, 10, 10)}
    assert outline(structure(design(boxes))) == {"column": [{"column": [{"column": ["dot"]}]}]}
    assert structure(design(boxes, parent={"outer": "inner"})).children[0].id == "inner"


def test_element_without_a_box_is_named():
    unplaced = Design.model_validate(
        {"canvas": {"width": 100}, "elements": [{"id": "t", "label": "text", "text": "a"}]}
    )
    with pytest.raises(InvalidInput) as refusal:
        structure(unplaced)
    assert (refusal.value.code, refusal.value.elements) == ("missing_box", ["t"])


def test_five_hundred_nested_boxes_still_give_a_reply_that_parses():
    page = structure(design({f"e{i}": (i / 2, i / 2, 1000 - i, 600 - i) for i in range(500)}))
    assert len(lay_out(Node.model_validate_json(page.model_dump_json()), 0, 0)) == 501


@given(st.lists(st.tuples(*[st.integers(-20, 900), st.integers(-20, 500)], *[st.integers(1, 300)] * 2), max_size=25))
def test_flexbox_puts_every_element_back_on_its_box(boxes):
    named = {f"e{index}": box for index, box in enumerate(boxes)}
    found = lay_out(structure(design(named)), 0, 0)
    for name, box in named.items():
        assert found[name] == pytest.approx(box[:2], abs=1.5)
