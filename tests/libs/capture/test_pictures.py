from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.capture import pictures
from pagesight.design import Box, Element
from PIL import Image

BOXES = st.builds(Box, x=st.integers(0, 99), y=st.integers(0, 99), width=st.integers(1, 60), height=st.integers(1, 60))


@given(st.lists(BOXES, max_size=12))
def test_every_box_is_in_one_layer_and_shares_no_pixel_there(boxes):
    layers = pictures.pack_layers({str(index): box for index, box in enumerate(boxes)})
    assert sorted(int(name) for layer in layers for name in layer) == list(range(len(boxes)))
    for layer in layers:
        for a, b in combinations((boxes[int(name)] for name in layer), 2):
            assert a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y


def test_a_row_of_cards_with_captions_needs_two_screenshots():
    cards = {f"card{i}": Box(x=100 * i, y=0, width=90, height=90) for i in range(9)}
    captions = {f"text{i}": Box(x=100 * i + 5, y=5, width=50, height=20) for i in range(9)}
    assert pictures.pack_layers(cards | captions) == [list(cards), list(captions)]


def test_the_difference_is_the_share_of_the_area_that_visibly_changed():
    page = Image.new("RGB", (80, 40), "white")
    changed = Image.new("RGB", (80, 40), "#f8f8f8")
    changed.paste("red", (0, 0, 20, 40))
    assert pictures.difference(page, changed) == 0.25
    assert (pictures.is_blank(page), pictures.is_blank(changed)) == (True, False)


def test_a_flat_fill_needs_no_image_and_a_cut_out_gets_no_fill():
    card = Element(id="a", label="container", color="#0000ff")
    assert pictures.with_appearance(card, Image.new("RGBA", (20, 20), "blue"), b"") == card
    logo = Image.new("RGBA", (20, 20))
    logo.paste("red", (0, 0, 10, 20))
    drawn = pictures.with_appearance(Element(id="b", label="graphic"), logo, b"file")
    assert (drawn.color, drawn.image) == ("#ff000000", "data:image/webp;base64,ZmlsZQ==")


@pytest.mark.parametrize(
    ("ground", "patch", "label"),
    [
        ("blue", "red", "image"),
        ("blue", "blue", "container"),
        ("#0000", "red", "graphic"),
        ("#0000", "#0000", "container"),
    ],
)
def test_a_css_background_is_labelled_by_its_pixels_and_never_left_without_a_colour(ground, patch, label):
    image = Image.new("RGBA", (20, 20), ground)
    image.paste(patch, (0, 0, 10, 10))
    drawn = pictures.with_appearance(Element(id="a", label="image"), image, b"", relabel=True)
    assert drawn.label == label
    assert drawn.color is not None
