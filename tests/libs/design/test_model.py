import json

import pytest
from pagesight.design import read_design
from pagesight.design.colour import contrast, normalise, over
from pagesight.errors import InvalidInput, LimitExceeded
from pagesight.limits import Limits

BOX = {"x": -20, "y": 5000, "width": 10, "height": 10}


def design(*elements):
    return json.dumps({"canvas": {"width": 800}, "elements": elements}).encode()


def element(name, **fields):
    return {"id": name, "label": "image", "box": BOX, **fields}


def test_ordinary_variations_read_as_the_clean_file_does():
    clean = read_design(design(element("7", color="#ff0000"), element("b", parent="7")))
    varied = design(element(7, label=" Image", color="RED"), element("b", parent=7))
    assert read_design(b"\xef\xbb\xbf" + varied.replace(b", ", b",\r\n")) == clean


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("teal", "#008080"),
        ("#ABC", "#aabbcc"),
        ("rgb(255 0 0 / 50%)", "#ff000080"),
        ("rgba(0, 0, 255, 1)", "#0000ff"),
        ("hsl(120deg 100% 25%)", "#008000"),
        ("oklch(1 0 0)", "#ffffff"),
        ("transparent", "#00000000"),
    ],
)
def test_css_colours_become_hex(css, expected):
    assert normalise(css) == expected


def test_contrast_follows_wcag():
    assert contrast(over("#000000"), over("#ffffff")) == pytest.approx(21)
    assert contrast(over("#767676"), over("#00000000")) == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize(
    ("elements", "code", "field"),
    [
        ([element("a"), element("a")], "repeated_id", "elements[1].id"),
        ([{}] * 5001, "limit_exceeded", "elements"),
        ([element("root")], "reserved_id", "elements[0].id"),
        ([element("a", parent="{b}")], "unknown_parent", "elements[0].parent"),
        ([element("a", parent="b"), element("b", parent="a")], "parent_cycle", "elements[0].parent"),
        ([element("a", parent="a")], "parent_cycle", "elements[0].parent"),
        ([element("a", box=None)], "missing_size", "elements[0].size"),
        ([element("a", box=None, aspect_ratio=1, lock="position")], "missing_box", "elements[0].box"),
        ([element("a", box=None, aspect_ratio=1, lock="size")], "missing_size", "elements[0].size"),
        ([{"id": "a", "lable": "text"}], "unknown_field", "elements[0].lable"),
        ([element("a", box=BOX | {"x": float("nan")})], "invalid_input", "elements[0].box.x"),
        ([element("a", color='red" onload="x')], "invalid_input", "elements[0].color"),
    ],
)
def test_bad_design_is_refused_with_its_cause(elements, code, field):
    with pytest.raises(InvalidInput) as caught:
        read_design(design(*elements))
    assert (caught.value.code, caught.value.field) == (code, field)
    assert caught.value.fix


def test_container_needs_no_size_if_something_may_go_in_it():
    assert len(read_design(design({"id": "card", "label": "container"}, element("a"))).elements) == 2


def test_limits_count_elements_and_levels():
    chain = read_design(design(element("0"), *(element(str(n), parent=str(n - 1)) for n in range(1, 4))))
    Limits(elements=4, depth=4).check_design(chain)
    for limits in (Limits(elements=3), Limits(depth=3)):
        with pytest.raises(LimitExceeded):
            limits.check_design(chain)
