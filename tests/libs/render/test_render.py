import base64
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.design import LABELS, Box, Design, read_design
from pagesight.errors import InvalidInput, LimitExceeded, TooLarge
from pagesight.render import Renderer, render, wireframe
from PIL import Image, ImageOps

LANDING = read_design((Path(__file__).parents[3] / "examples/landing.json").read_bytes())
WHITE, RED, BLUE = (255, 255, 255), (255, 0, 0), (0, 0, 255)


def design(*elements, height=100):
    boxed = [
        {"id": f"e{index}", "label": "container"} | e | {"box": dict(zip(Box.model_fields, e["box"], strict=True))}
        for index, e in enumerate(elements)
    ]
    return Design.model_validate({"canvas": {"width": 200, "height": height}, "elements": boxed})


def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def inked(picture):
    return ImageOps.invert(picture).getbbox()


def test_fill_covers_exactly_its_box():
    assert inked(render(design({"box": [10, 20, 30, 40], "color": "red"}))) == (10, 20, 40, 60)


def test_translucent_fill_blends():
    assert render(design({"box": [0, 0, 50, 50], "color": "#00000080"})).getpixel((5, 5)) == (127, 127, 127)


def test_full_radius_gives_a_disc_with_a_ring_for_its_border():
    style = {"radius": 999, "border_width": 10, "border_color": "blue"}
    picture = render(design({"box": [0, 0, 100, 100], "color": "red", "style": style}))
    assert [picture.getpixel(at) for at in [(5, 5), (4, 50), (50, 50)]] == [WHITE, BLUE, RED]
    assert (1 - np.asarray(picture)[..., 1] / 255).sum() == pytest.approx(np.pi * 50**2, rel=0.01)


def test_stacking_follows_z_index_then_reading_order():
    red = {"box": [0, 0, 60, 60], "color": "red", "order": 1, "parent": "root"}
    blue = {"box": [30, 30, 60, 60], "color": "blue", "order": 0, "parent": "root"}
    assert render(design(red, blue)).getpixel((45, 45)) == RED
    assert render(design(red, blue | {"style": {"z_index": 1}})).getpixel((45, 45)) == BLUE


def test_image_covers_its_box_from_a_data_uri_or_an_asset():
    stripes = Image.new("RGB", (300, 100), "red")
    stripes.paste("blue", (90, 0, 210, 100))
    element = {"label": "image", "box": [0, 0, 100, 100]}
    inline = render(design(element | {"image": f"data:image/png;base64,{base64.b64encode(png(stripes)).decode()}"}))
    assert inline.crop((0, 0, 100, 100)).getcolors() == [(10_000, BLUE)]
    assert render(design(element | {"image": "image_1"}), {"image_1": png(stripes)}) == inline


def test_mean_colour_does_not_show_through_a_transparent_icon():
    icon = {"label": "graphic", "box": [0, 0, 40, 40], "color": "red", "image": "clear"}
    assert inked(render(design(icon), {"clear": png(Image.new("RGBA", (4, 4)))})) is None


@pytest.mark.parametrize("image", ["https://example.com/a.png", "data:image/png;base64,A", "data:image/png,nonsense"])
def test_unusable_image_names_its_element(image):
    with pytest.raises(InvalidInput, match=r"elements\[0\].image"):
        render(design({"label": "image", "box": [0, 0, 10, 10], "image": image}))


def test_pictures_in_and_out_are_bounded():
    files = {name: png(Image.new("RGB", (150, 100), name)) for name in ("red", "blue")}
    with pytest.raises(TooLarge):
        Renderer(files, 25_000).render(design(*({"box": [0, 0, 9, 9], "image": name} for name in files)))
    with pytest.raises(LimitExceeded):
        render(design(height=1_000_000))
    with pytest.raises(LimitExceeded, match="on top of each other"):
        Renderer(most_pixels=20_000).render(design(*[{"box": [0, 0, 200, 100], "color": "red"}] * 5))


@pytest.mark.parametrize(("align", "left"), [("left", 0), ("center", 76), ("right", 152)])
def test_text_is_aligned_in_its_box(align, left):
    style = {"font_family": "monospace", "text_align": align}  # four letters of 12 px
    drawn = inked(
        render(design({"label": "text", "text": "MMMM", "font_size": 20, "box": [0, 30, 200, 30], "style": style}))
    )
    assert (drawn[0], drawn[2]) == pytest.approx((left, left + 48), abs=2)
    assert (drawn[1] + drawn[3]) / 2 == pytest.approx(45, abs=3)


@pytest.mark.parametrize("text", ["Far too many words for so small a box " * 3, "你好世界" * 9, "مرحبا بالعالم " * 5])
def test_long_text_stays_in_its_box(text):
    left, top, right, bottom = inked(
        render(design({"label": "text", "text": text, "font_size": 30, "box": [50, 30, 100, 40]}))
    )
    assert left >= 48 and top >= 27 and right <= 152 and bottom <= 73


def test_text_without_a_colour_is_readable_on_a_dark_parent():
    picture = render(
        design({"box": [0, 0, 200, 100], "color": "black"}, {"label": "text", "text": "Hi", "box": [9, 9, 90, 60]})
    )
    assert picture.getextrema() == ((0, 255),) * 3


def test_small_picture_matches_the_large_one_reduced():
    small, reduced = render(LANDING, scale=0.25), render(LANDING).reduce(4)
    assert np.corrcoef(np.ravel(small.reduce(2)), np.ravel(reduced.reduce(2)))[0, 1] > 0.99


def test_region_is_a_crop_and_a_used_renderer_draws_the_same():
    renderer = Renderer()
    part = renderer.render(LANDING, region=Box(x=300, y=250, width=600, height=300))
    assert renderer.render(LANDING) == render(LANDING)
    assert np.abs(np.asarray(part, int) - np.asarray(render(LANDING).crop((300, 250, 900, 550)))).max() <= 4


def test_wireframe_shows_labels_and_not_content():
    picture = wireframe(design({"label": "button", "box": [20, 20, 80, 40], "color": "red"}), 0.5)
    assert (picture.size, picture.getpixel((30, 20))) == ((100, 50), (0x4F, 0x46, 0xE5))


LENGTHS = st.one_of(st.floats(0.01, 300), st.just(1e6))
ELEMENTS = st.fixed_dictionaries(
    {"label": st.sampled_from(LABELS), "box": st.tuples(st.floats(-300, 300), st.floats(-300, 300), LENGTHS, LENGTHS)},
    optional={
        "text": st.text(max_size=30),
        "font_size": st.floats(0.001, 2000),
        "lines": st.integers(1, 20_000),
        "image": st.just("dot"),
        "style": st.fixed_dictionaries(
            {}, optional={"radius": LENGTHS, "border_width": LENGTHS, "letter_spacing": st.floats(-100, 1000)}
        ),
    },
)


@given(st.lists(ELEMENTS, max_size=4), st.sampled_from([0.05, 0.4, 1]))
def test_any_design_is_drawn_at_the_size_asked_for(elements, scale):
    picture = render(design(*elements), {"dot": png(Image.new("RGB", (1, 3)))}, scale)
    assert picture.size == (round(200 * scale), round(100 * scale))
