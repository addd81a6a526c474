import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.cli.main import app
from pagesight.design import read_design
from pagesight.errors import InvalidInput, LimitExceeded
from pagesight.importers.figma import import_figma, read_figma
from pagesight.layout.placed import contains
from pagesight.limits import Limits
from PIL import Image
from typer.testing import CliRunner

EXAMPLE = Path(__file__).parents[3] / "examples" / "figma.json"


def solid(r, g, b, **more):
    return {"type": "SOLID", "color": {"r": r, "g": g, "b": b, "a": 1}} | more


def layer(name, kind, box, *children, **more):
    rectangle = dict(zip(("x", "y", "width", "height"), box, strict=True))
    return {"id": name, "name": name, "type": kind, "absoluteBoundingBox": rectangle, "children": children} | more


def shape(name, box, **more):
    return layer(name, "RECTANGLE", box, **{"fills": [solid(1, 0, 0)]} | more)


def words(name, box, **more):
    return layer(name, "TEXT", box, characters="Go", fills=[solid(0, 0, 0)], **more)


def frame(*children, name="page"):
    return layer(name, "FRAME", (0, 0, 400, 300), *children)


def convert(document, wanted=None, limits=None):
    return import_figma(read_figma(json.dumps(document).encode()), wanted, limits)


def elements(*children):
    return {element.id: element for element in convert(frame(*children)).design.elements}


def corner_and_size(element):
    return tuple(element.box.model_dump().values())


def test_the_example_becomes_labelled_elements_measured_from_its_frame():
    imported = import_figma(read_figma(EXAMPLE.read_bytes()))
    found = {e.meta["name"]: (e.label, e.parent, corner_and_size(e), e.color, e.text) for e in imported.design.elements}
    assert found.pop("Lead")[3] == "#000000cc"
    assert found == {
        "Bar": ("container", "root", (0, 0, 1280, 72), "#003366", None),
        "Logo": ("graphic", "1:3", (80, 20, 32, 32), "#66ccff", None),
        "Brand": ("text", "1:3", (124, 24, 150, 24), "#ffffff", "TIDEWATER"),
        "Headline": ("text", "root", (80, 200, 480, 134), "#003366", "Learn to sail in one weekend"),
        "Email field": ("input", "root", (80, 444, 280, 52), "#ffffff", "you@example.com"),
        "Button / Primary": ("button", "root", (376, 444, 184, 52), "#cc3300", "Send the dates"),
        "Photo": ("image", "root", (660, 144, 540, 500), None, None),
    }
    assert (imported.design.canvas.color, imported.images) == ("#fffaf0", {"1:13": "5ea1f00d"})


def test_a_file_a_nodes_reply_and_a_bare_node_give_the_same_design():
    page = frame(shape("a", (10, 10, 50, 50)))
    canvas = {"type": "CANVAS", "children": [{"type": "SECTION", "children": [page]}]}
    whole = convert({"document": {"type": "DOCUMENT", "children": [canvas]}})
    assert whole == convert({"nodes": {"9:9": None, "page": {"document": page}}}) == convert(page)
    assert whole == import_figma(read_figma(json.dumps(page, indent=1).replace("\n", "\r\n").encode("utf-8-sig")))


def test_frames_are_chosen_by_name_or_by_the_id_in_a_link():
    pages = [frame(shape(n, (0, 0, 9, 9)), name=n) | {"id": f"1:{i}"} for i, n in enumerate(["Home", "Shop", "Shop"])]
    canvas = {"type": "CANVAS", "children": pages}
    assert "one of 3 frames" in convert(canvas).notes[0]
    assert [convert(canvas, wanted).frame.id for wanted in (None, "Home", "1-2")] == ["1:0", "1:0", "1:2"]
    for wanted, code in [("Shop", "ambiguous_frame"), ("Blog", "unknown_frame")]:
        with pytest.raises(InvalidInput) as refusal:
            convert(canvas, wanted)
        assert refusal.value.code == code


def test_what_is_hidden_clipped_or_masked_is_not_imported():
    found = elements(
        shape("hidden", (0, 0, 50, 50), visible=False),
        shape("unfilled", (0, 0, 50, 50), fills=[solid(1, 0, 0, visible=False)]),
        shape("off the page", (500, 0, 50, 50)),
        layer("window", "FRAME", (0, 100, 100, 100), shape("clipped", (50, 150, 200, 200)), clipsContent=True),
        layer(
            "g", "GROUP", (200, 0, 80, 80), shape("m", (200, 0, 80, 80), isMask=True), shape("masked", (0, 0, 400, 40))
        ),
    )
    assert {name: corner_and_size(e) for name, e in found.items()} == {
        "clipped": (50, 150, 50, 50),
        "masked": (200, 0, 80, 40),
    }


def test_fills_are_mixed_and_faded_by_their_ancestors():
    fills = [solid(1, 0, 0), solid(0, 0, 1, opacity=0.2)]
    found = elements(layer("g", "GROUP", (0, 0, 99, 99), shape("a", (0, 0, 99, 99), fills=fills), opacity=0.6))
    assert found["a"].color == "#cc003399"


def test_a_rectangle_with_a_centred_label_is_a_button_but_a_card_is_not():
    found = elements(
        layer("Group 7", "GROUP", (0, 0, 120, 40), shape("fill", (0, 0, 120, 40)), words("label", (50, 10, 20, 20))),
        layer("Group 8", "GROUP", (0, 99, 200, 200), shape("card", (0, 99, 200, 200)), words("t", (90, 110, 20, 20))),
    )
    assert {name: (e.label, e.parent) for name, e in found.items()} == {
        "Group 7": ("button", "root"),
        "card": ("container", "root"),
        "t": ("text", "card"),
    }


def test_overlapping_layers_keep_figmas_stacking():
    found = elements(shape("small", (0, 0, 50, 50)), shape("large", (40, 40, 200, 200)), shape("apart", (300, 0, 9, 9)))
    assert found["small"].style.z_index < found["large"].style.z_index
    assert found["apart"].style is None


def test_other_json_and_oversized_frames_are_refused():
    with pytest.raises(InvalidInput, match="no Figma frame"):
        convert({"status": 403, "err": "Invalid token"})
    with pytest.raises(InvalidInput, match="used twice"):
        convert(frame(shape("a", (0, 0, 9, 9)), shape("a", (20, 0, 9, 9))))
    with pytest.raises(LimitExceeded):
        convert(frame(shape("a", (0, 0, 9, 9)), shape("b", (20, 0, 9, 9))), limits=Limits(elements=1))


@settings(max_examples=50)
@given(st.lists(st.tuples(*[st.floats(-200, 600)] * 2, *[st.floats(0, 500)] * 2), min_size=1, max_size=8))
def test_every_element_lies_on_the_canvas_and_in_its_parent(boxes):
    found = elements(*(shape(str(i), box) for i, box in enumerate(boxes)))
    for element in found.values():
        assert min(element.box.x, element.box.y, 400.01 - element.box.right, 300.01 - element.box.bottom) >= 0
        assert element.parent == "root" or contains(found[element.parent].box, element.box)


def test_the_command_embeds_pictures_and_never_overwrites_its_input(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "5ea1f00d.png")
    printed = CliRunner().invoke(app, ["figma", str(EXAMPLE), "--images", str(tmp_path)])
    assert read_design(printed.stdout_bytes).elements[-1].image.startswith("data:image/png;base64,")
    source = tmp_path / "figma.json"
    source.write_bytes(EXAMPLE.read_bytes())
    assert isinstance(CliRunner().invoke(app, ["figma", str(source), "-o", str(source)]).exception, InvalidInput)
    assert source.read_bytes() == EXAMPLE.read_bytes()
