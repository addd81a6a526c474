"""Every term against a value worked out on paper. The page is 240 x 160, so a mask's cell is 10 x 10 px."""

from math import hypot, log, sqrt
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.design import LABELS, Design
from pagesight.layout.energies import CATEGORIES, TERMS
from pagesight.layout.energies.masks import page_masks
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style


def element(label, box, parent="root", **more):
    return {
        "label": label,
        "parent": str(parent),
        "box": dict(zip(("x", "y", "width", "height"), box, strict=True)),
    } | more


def page(*elements, height=160):
    numbered = [{"id": str(index), "order": index} | one for index, one in enumerate(elements)]
    return Problem.build(Design(canvas={"width": 240, "height": height}, elements=numbered))


def terms(problem, *references):
    energy = Style(np.ones(44), references or (problem,)).energy(problem)
    return dict(zip(TERMS, energy.terms(problem.boxes[None])[0], strict=True))


def far(*offsets):
    return mean(offset / (offset + 64) for offset in offsets)


def tight(*gaps):
    return mean(16 / (16 + gap) for gap in gaps)


CARD = page(
    element("container", (20, 20, 120, 80)),
    element("text", (40, 30, 80, 20), parent=0, importance=3),
    element("text", (40, 60, 60, 30), parent=0, importance=1, lines=2),
    element("image", (160, 20, 60, 80)),
)
# Offsets of 2 and 4 px in x, and of 8 px or more in y and from the canvas.
NEARLY = page(
    element("image", (10, 10, 40, 20)), element("image", (12, 40, 80, 20)), element("image", (16, 100, 20, 20))
)
# Left, left, then right.
MIXED = page(
    *(element("image", box) for box in [(20, 0, 40, 20), (20, 30, 80, 20), (20, 60, 120, 20), (100, 90, 40, 20)])
)
GAPS = page(*(element("text", (20, top, 100, 10)) for top in (0, 20, 40, 90)))  # 10, 10 and 40 px apart
LOPSIDED = page(element("image", (0, 0, 160, 100)))
BIG_BUT_MINOR = page(element("image", (0, 0, 80, 80), importance=0), element("graphic", (100, 0, 20, 20), importance=4))
UNEVEN = page(*(element("text", (0, 40 * k, 99, h), importance=k) for k, h in enumerate((10, 40, 20))))
PILE = page(element("image", (0, 0, 100, 100)), element("image", (80, 50, 40, 20)))
BACKWARDS = page(
    element("image", (100, 100, 40, 40)), element("image", (20, 88, 40, 40)), element("image", (200, 0, 20, 20))
)
FULL = page(element("image", (0, 0, 240, 160)))
LEFT_HALF = page(element("image", (0, 0, 120, 160)))
CORNER = page(element("image", (0, 0, 24, 16)))
STEPS = (0, 0.2, 0.4, 0.6, 0.8)  # from the corner's edge to each probe

WORKED = [
    ("align_sibling_left", CARD, far(140, 0)),
    ("align_sibling_x_center", CARD, far(110, 10)),
    ("align_sibling_right", CARD, far(80, 20)),
    ("align_sibling_top", CARD, far(0, 30)),
    ("align_sibling_y_center", CARD, far(0, 35)),
    ("align_sibling_bottom", CARD, far(0, 40)),
    ("align_parent_left", CARD, far(20, 20, 20, 160)),
    ("align_parent_x_center", CARD, far(40, 0, 10, 70)),
    ("align_parent_right", CARD, far(100, 20, 40, 20)),
    ("align_parent_top", CARD, far(20, 10, 40, 20)),
    ("align_parent_y_center", CARD, far(20, 20, 15, 20)),
    ("align_parent_bottom", CARD, far(60, 50, 10, 60)),
    ("align_fine_x", CARD, 0),
    ("align_fine_x", NEARLY, (0.75 + 1) / 5),
    ("align_fine_y", NEARLY, 0),
    ("align_fine_y", page(element("image", (50, 4, 20, 20))), 1),
    ("align_consistency", CARD, 0),
    ("align_consistency", MIXED, 1 / 3),
    ("size_text", CARD, mean([20 / 40, 20 / 35])),
    ("size_button", page(element("button", (0, 0, 128, 32))), 0.5),
    ("size_button", CARD, 0),
    ("size_input", page(element("input", (0, 0, 100, 25))), 2 / 3),
    ("size_graphic", page(element("graphic", (0, 0, 96, 96))), 0.25),
    ("size_image", CARD, 250 / (250 + sqrt(4800))),
    ("size_container", CARD, 400 / (400 + sqrt(9600))),
    *(
        (
            f"size_variance_{label}",
            page(element(label, (0, 0, 20, 20)), element(label, (40, 0, 80, 80))),
            log(2) ** 2 / (log(2) ** 2 + 0.25),
        )
        for label in LABELS
    ),
    ("size_variance_text", GAPS, 0),
    ("emphasis_text", CARD, 0),
    ("emphasis_text", UNEVEN, 0.25),  # (0, 2, 1) against (0, 1, 2) correlates at a half
    ("emphasis_other", BIG_BUT_MINOR, 1),
    ("white_space_canvas", CARD, (1600 + 1800 + 4800) / (240 * 160)),
    ("white_space_parent", CARD, (1600 + 1800) / 9600),
    ("distance", CARD, tight(20, 10)),
    ("distance", page(element("image", (0, 0, 10, 10)), element("image", (40, 50, 10, 10))), tight(50)),
    ("spread", FULL, 0),
    ("spread", LEFT_HALF, (0.2 + 0.4) / 5),
    ("spread", CORNER, mean(min(hypot(x, y), 1) for x in STEPS for y in STEPS)),
    ("margin_canvas", CARD, tight(40, 20, 20, 60)),
    ("margin_parent", CARD, tight(20, 10, 20, 10)),
    ("text_spacing", GAPS, (40 / 3) / (40 / 3 + 16)),
    ("text_spacing", CARD, 0),
    ("symmetry_x", LOPSIDED, 0.5),
    ("symmetry_y", LOPSIDED, 0.6),
    ("symmetry_y", LEFT_HALF, 0),
    ("asymmetry_x", LEFT_HALF, 0),
    ("asymmetry_y", LOPSIDED, 0.4),
    ("position_label", CARD, 0),
    ("position_depth", CARD, 0),
    ("overlap", CARD, 0),  # children on their parent don't count
    ("overlap", PILE, 0.5 / (0.5 + 2)),
    ("ordering", CARD, 0),
    ("ordering", BACKWARDS, far(32, 0, 0)),
]


@pytest.mark.parametrize(("name", "problem", "expected"), WORKED, ids=[case[0] for case in WORKED])
def test_term_has_its_worked_value(name, problem, expected):
    assert terms(problem)[name] == pytest.approx(expected, abs=1e-5)


def test_all_terms_of_table_2_have_a_worked_case():
    counts = {"alignment": 15, "scale": 14, "spacing": 7, "symmetry": 4, "position": 2, "overlap": 1, "ordering": 1}
    assert {category: len(names) for category, names in CATEGORIES.items()} == counts
    assert {name for name, _, _ in WORKED} == set(TERMS)


def test_position_is_one_minus_f1_against_the_mean_of_the_references():
    text = page(element("text", (0, 0, 240, 160)))
    assert terms(LEFT_HALF, FULL)["position_label"] == pytest.approx(1 - 2 * 0.5 / 1.5)
    assert terms(LEFT_HALF, text)["position_label"] == pytest.approx(1)
    assert terms(LEFT_HALF, text)["position_depth"] == pytest.approx(1 - 2 * 0.5 / 1.5)
    assert terms(LEFT_HALF, FULL, text)["position_label"] == pytest.approx(1 - 2 * 0.25 / 1.5)


def test_masks_are_the_cell_means_of_pixel_masks():
    boxes = [(3, 5, 200, 141), (14, 17, 111, 93), (21, 33, 47, 12), (131, 22, 55, 57), (207, 9, 28, 31)]
    labels, parents = ["container", "container", "text", "image", "button"], ["root", 0, 1, 0, "root"]
    pixels = np.zeros((7, 160, 240))
    for (x, y, width, height), label, depth in zip(boxes, labels, [1 / 3, 2 / 3, 1, 1, 1], strict=True):
        pixels[LABELS.index(label), y : y + height, x : x + width] = 1
        pixels[6, y : y + height, x : x + width] = depth
    masks = page_masks(page(*map(element, labels, boxes, parents)))
    np.testing.assert_allclose(masks, pixels.reshape(7, 16, 10, 24, 10).mean(axis=(2, 4)), atol=1e-5)


def test_font_sizes_stand_for_line_heights_of_rewrapped_text():
    energy = Style(np.ones(44), (CARD,)).energy(CARD)
    scored = energy.terms(CARD.boxes[None], font_sizes=np.array([[np.nan, 50, np.nan, np.nan]]))
    assert scored[0, TERMS.index("size_text")] == pytest.approx(mean([20 / 80, 20 / 35]))


def test_each_candidate_of_a_growing_page_has_its_own_height():
    problem = page(element("image", (0, 0, 120, 100)), height=None)
    energy, boxes = Style(np.ones(44), (CARD,)).energy(problem), np.repeat(problem.boxes[None], 2, axis=0)
    covered = energy.terms(boxes, np.array([100, 400]))[:, TERMS.index("white_space_canvas")]
    assert covered == pytest.approx([0.5, 0.125])


@given(st.integers(0, 2**32), st.integers(1, 60))
def test_a_population_scores_as_its_members_do_alone_and_within_0_and_1(seed, count):
    rng = np.random.default_rng(seed)
    parents = [rng.choice(["root", "root", *map(str, range(index))][: rng.choice([1, 99])]) for index in range(count)]
    problem = page(*(element(rng.choice(LABELS), (0, 0, *rng.integers(1, 200, 2)), parent) for parent in parents))
    boxes = np.concatenate([rng.uniform(-50, 250, (40, count, 2)), rng.uniform(0.01, 300, (40, count, 2))], axis=2)
    energy = Style(np.ones(44), (CARD,)).energy(problem)
    together = energy.terms(boxes)
    assert ((together >= 0) & (together <= 1)).all()
    np.testing.assert_allclose(together[7], energy.terms(boxes[7:8])[0], atol=1e-4)
