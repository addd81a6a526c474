from pathlib import Path

import pytest

PICTURE = Path(__file__).parents[3] / "examples/page.png"
CTA = [80, 464, 188, 54]


def test_drag_moves_and_undo_and_redo_retrace_it(studio):
    studio.page.keyboard.down("Alt")
    studio.drag("cta", 57, 63)
    studio.page.keyboard.up("Alt")
    moved = studio.boxes()["cta"]
    assert moved == pytest.approx([137, 527, 188, 54], abs=2)
    studio.press("Control+z")
    assert studio.boxes()["cta"] == CTA
    studio.button("Redo").click()
    assert studio.boxes()["cta"] == moved


def test_drag_snaps_to_a_neighbours_edge_and_escape_calls_it_off(studio):
    studio.drag("how", -200, 62, release=False)  # 4 px short of the margin at 80
    assert studio.boxes()["how"][0] == 80
    assert studio.page.locator(".guide").count() > 0
    studio.press("Escape")
    studio.page.mouse.up()
    assert studio.boxes()["how"][:2] == [284, 464]
    assert studio.button("Undo").is_disabled()


def test_handle_resizes_and_keeps_the_far_corner(studio):
    studio.click("hero")
    studio.drag((658, 130), 100, 100)
    x, y, width, height = studio.boxes()["hero"]
    assert (x + width, y + height) == (1200, 552)
    assert (width, height) == pytest.approx((440, 320), abs=10)


def test_rectangle_and_shift_select_several_and_a_group_moves_as_one(studio):
    studio.drag((40, 450), 430, 90)
    assert studio.selection() == ["cta", "how"]
    studio.press("Control+g", "Escape")
    studio.click("how")
    assert studio.selection() == ["cta", "how"]
    studio.press("Shift+ArrowDown")
    assert [studio.boxes()[name][1] for name in ("cta", "how")] == [474, 474]
    studio.press("Control+g", "Escape")
    studio.click("how")
    studio.page.keyboard.down("Shift")
    studio.click("hero")
    assert studio.selection() == ["how", "hero"]


def test_locked_element_stays_and_so_does_its_parent(studio):
    before = studio.boxes()
    studio.click("inns-title")
    studio.button("Lock").click()
    studio.drag("inns-title", 40, 40)
    studio.press("ArrowRight", "Alt+ArrowRight")
    studio.drag((790, 620), 0, 30)
    assert studio.boxes() == before
    studio.expect(studio.page.locator(".toast")).to_contain_text("press L to unlock")


def test_stacking_order_decides_what_is_on_top(studio):
    studio.drag("how", -192, 0)
    studio.press("]", "Escape")
    studio.click("cta")
    assert studio.selection() == ["how"]
    studio.button("Send to back").click()
    studio.click("cta")
    assert studio.selection() == ["cta"]


def test_dragging_on_the_canvas_or_in_the_tree_changes_the_parent(studio):
    studio.drag("how", 100, -451)
    order = [name for name, parent in studio.parents().items() if parent == "header"]
    assert order[:4] == ["logo", "brand", "how", "menu-routes"]

    studio.row("cta").drag_to(studio.row("routes"))
    assert studio.parents()["cta"] == "routes"
    x, y, width, height = studio.boxes()["cta"]
    assert x >= 80 and y >= 608 and x + width <= 436 and y + height <= 744

    studio.row("header").drag_to(studio.row("brand"))  # into its own child
    assert studio.parents()["header"] == "root"
    studio.row("hero").drag_to(studio.row("eyebrow"), target_position={"x": 60, "y": 2})
    assert [name for name, parent in studio.parents().items() if parent == "root"][:3] == ["header", "hero", "eyebrow"]


def test_keyboard_alone_selects_moves_resizes_nests_and_deletes(studio):
    studio.page.locator("#stage").focus()
    studio.press("Enter", "Enter", "ArrowRight", "Shift+ArrowDown", "Alt+ArrowRight")
    assert (studio.selection(), studio.boxes()["logo"]) == (["logo"], [81, 32, 37, 36])
    studio.press("Control+d")
    assert studio.selection() == ["graphic-1"]
    studio.press("Delete")
    assert "graphic-1" not in studio.boxes()

    studio.row("root").focus()
    studio.press("ArrowDown", "ArrowLeft", "ArrowDown", "Alt+ArrowRight")
    assert studio.parents()["eyebrow"] == "header"
    studio.press("Alt+ArrowLeft")
    assert studio.parents()["eyebrow"] == "root"


def test_new_elements_land_clear_of_each_other_and_can_be_reworded(studio):
    studio.pick("Open", "Blank page")
    with studio.page.expect_file_chooser() as chooser:
        studio.button("Add image").click()
    chooser.value.set_files(PICTURE)
    studio.expect(studio.element("image-1").locator("img")).to_be_visible()
    for label in ("input", "container", "button", "text"):
        studio.button(f"Add {label}").click()
        if label == "button":
            assert studio.parents()["button-1"] == "container-1"
    assert studio.boxes()["image-1"][2:] == [320, 200]
    assert [studio.parents()[name] for name in ("image-1", "input-1", "container-1", "text-1")] == ["root"] * 4

    wording = "<b>Sale</b> ends on Friday at midnight"
    studio.press("F2")
    studio.page.keyboard.type(wording)
    studio.expect(studio.element("text-1")).to_have_text(wording)
    assert studio.boxes()["text-1"][2] > 300
    studio.field("Y").fill("40")
    studio.click("input-1")  # leaving the field commits it to the text, not to what is clicked
    assert studio.boxes()["text-1"][1] == 40
