"""Figures, findings, comparisons and pictures from maps and paths that are written by hand."""

import csv
import io

import numpy as np
import pytest
from pagesight.api.attention import GazeReply, Region
from pagesight.api.comparisons import Variant
from pagesight.attention.analysis.comparison import compare, difference, wilson
from pagesight.attention.analysis.expectations import Expectation
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.analysis.page import analyse
from pagesight.attention.analysis.scores import Percentiles, clutter, focus
from pagesight.attention.analysis.targets import list_targets, read_areas
from pagesight.attention.display.maps import layer, viewed_map
from pagesight.attention.display.report import VIEWS, html_report
from pagesight.attention.display.table import elements_csv
from pagesight.attention.screens import Scroll
from pagesight.attention.survey import Survey
from pagesight.design import Design
from pagesight.errors import InvalidInput

EVEN = np.ones((72, 128))
NOWHERE = (1270, 10)


def surveyed(*maps, thumbnail=0):
    maps = np.array([grid / grid.sum() for grid in maps], np.float32)
    thumbnails = np.zeros((len(maps), 180, 320, 3), np.uint8) + np.uint8(thumbnail)
    return Survey(Scroll(1280, 720 * len(maps), 720), maps, thumbnails, np.vstack(maps) / len(maps), {"saliency": "x"})


def viewed(survey, paths):
    """`paths` are lists of (x, y), one a second and 400 ms long, for each viewer of each screen in turn."""
    each = len(paths) // survey.scroll.count
    return GazeReply(
        **survey.page_fields,
        paths=[
            {
                "screen": index // each,
                "fixations": [{"x": x, "y": y, "start_ms": 1000 * n, "duration_ms": 400} for n, (x, y) in enumerate(p)],
            }
            for index, p in enumerate(paths)
        ],
    )


def element(name, label, x, y, width, height, **fields):
    return {"id": name, "label": label, "box": {"x": x, "y": y, "width": width, "height": height}, **fields}


def analysed(elements, survey=None, paths=([NOWHERE],), canvas=None):
    survey = survey or surveyed(EVEN)
    design = Design(canvas={"width": 1280, **(canvas or {})}, elements=elements)
    return analyse(list_targets(design), survey, viewed(survey, paths), 5)


def test_shares_count_parts_of_cells_and_only_what_is_on_the_page():
    left_heavy = EVEN * np.where(np.arange(128) < 64, 3, 1)
    boxes = [(0, 0, 640, 720), (635, 3, 10, 72), (1120, 0, 999, 720), (-500, 0, 100, 100)]
    found = analysed([element(i, "text", *box, parent="root") for i, box in enumerate(boxes)], surveyed(left_heavy))
    assert [e.attention_share for e in found.elements] == pytest.approx([0.75, 1 / 1280, 1 / 16, 0], abs=1e-5)
    assert [e.relative_attention for e in found.elements] == [1.5, 1, 0.5, 0]
    assert [e.screen for e in found.elements] == [0, 0, 0, None]


def test_own_share_leaves_out_what_lies_on_an_element():
    hero, _ = analysed([element("hero", "image", 0, 0, 1280, 360), element("t", "text", 0, 0, 640, 180)]).elements
    assert (hero.attention_share, hero.own_share) == (0.5, 0.375)


def test_looks_give_chances_times_dwell_and_order():
    title, button = (150, 120), (650, 420)
    paths = [[title, button, button], [title, NOWHERE, NOWHERE, NOWHERE, button], [NOWHERE, title], [(715, 420)]]
    elements = [
        element("cta", "button", 600, 400, 100, 40),
        element("title", "text", 100, 100, 200, 40),
        element("small", "text", 100, 600, 200, 40),
        element("card", "container", 50, 50, 700, 450),
    ]
    cta, title, small, card = analysed(elements, paths=paths).elements
    assert (cta.seen_1s, cta.seen_3s, cta.seen_5s, cta.first_look_ms, cta.dwell_ms) == (0.25, 0.5, 0.75, 1000, 400)
    assert (small.seen_5s, small.first_look_ms, small.dwell_ms) == (0, None, 0)
    assert (card.rank, title.rank, cta.rank, small.rank) == (1, 1, 2, None)


def test_an_element_is_measured_on_the_screen_that_shows_most_of_it():
    found = analysed(
        [element("cta", "button", 0, 700, 1280, 92)], surveyed(EVEN, EVEN), paths=[[NOWHERE], [(600, 760)]]
    )
    assert (found.elements[0].screen, found.elements[0].attention_share, found.elements[0].seen_1s) == (1, 0.1, 1)
    assert found.findings[0].code == "main_button_below_fold"


def test_findings_name_the_main_button_and_what_takes_the_attention():
    elements = [
        element("hero", "image", 0, 0, 1280, 317, alt="Hero"),
        element("login", "button", 1000, 600, 60, 24, text="Log in", font_size=12),
        element("cta", "button", 600, 400, 200, 60, text="Start free", font_size=20),
    ]
    texts = [f.text for f in analysed(elements, paths=[[(650, 420)], [NOWHERE], [NOWHERE], [NOWHERE]]).findings]
    assert texts[0] == "The main button “Start free” is seen by 25% of visitors within 5 seconds, and by 25% within 3."
    assert "The image “Hero” takes the most attention: 44%." in texts


def test_hotspots_are_the_peaks_in_order_and_an_even_map_has_none():
    rows, columns = np.indices(EVEN.shape)
    bumps = sum(h * np.exp(-((rows - r) ** 2 + (columns - c) ** 2) / 8) for h, r, c in [(1, 10, 20), (3, 50, 100)])
    spots = analysed([element("cta", "button", 990, 490, 40, 40)], surveyed(bumps)).hotspots
    assert [(s.x, s.y, s.element) for s in spots] == [(1005, 505, "cta"), (205, 105, None)]
    assert [s.attention_share for s in spots] == pytest.approx([0.75, 0.25], abs=0.001)
    assert analysed([]).hotspots == []


def test_focus_and_clutter_run_from_even_and_blank_to_sharp_and_busy():
    stripes = 255 * (np.arange(320) // 4 % 2)[:, None]
    plain, busy = surveyed(EVEN), surveyed(np.eye(72, 128), thumbnail=stripes)
    assert (focus(plain, 0), clutter(plain, 0)) == pytest.approx((0.1, 0), abs=0.001)
    assert (focus(busy, 0), clutter(busy, 0)) == pytest.approx((1, 0.25), abs=0.005)
    low, high = analysed([], plain).scores, analysed([], busy).scores
    assert (low.focus.percentile, low.clutter.percentile, high.focus.percentile) == (0, 0, 100)
    assert [finding.code for finding in analysed([], plain).findings] == ["blank"]
    assert Percentiles.of([plain, busy]).focus[50] == pytest.approx(0.555, abs=0.001)


@pytest.mark.parametrize(
    ("under", "text", "expected"),
    [
        ({}, {"color": "#777"}, (4.47, 4.5, False)),
        ({}, {"color": "#767676"}, (4.54, 4.5, True)),
        ({}, {"color": "#777", "font_size": 24}, (4.47, 3, True)),
        ({}, {"color": "#777", "font_size": 19, "style": {"font_weight": 700}}, (4.47, 3, True)),
        ({"color": "black"}, {"color": "white"}, (21, 4.5, True)),
        ({"color": "#00000080"}, {"color": "white"}, (4.0, 4.5, False)),
        ({}, {"label": "button", "text": "Go", "color": "blue", "style": {"ink": "white"}}, (8.59, 4.5, True)),
        ({"label": "image", "color": "black"}, {"color": "white"}, None),
        ({}, {}, None),
    ],
)
def test_contrast_follows_wcag_where_colours_are_known(under, text, expected):
    layers = [element("card", "container", 0, 0, 400, 400) | under, element("t", "text", 50, 50, 200, 30) | text]
    contrast = analysed(layers).elements[1].contrast
    assert (contrast and (contrast.ratio, contrast.required, contrast.passes)) == expected


def test_areas_are_checked():
    with pytest.raises(InvalidInput) as caught:
        read_areas(b'\xef\xbb\xbf[{"id": 1, "box": {"x": 0, "y": 0, "width": 5, "heigth": 5}}]')
    assert caught.value.field == "areas[0].box.heigth"
    area = Region(id="a", box={"x": 0, "y": 0, "width": 5, "height": 5})
    with pytest.raises(InvalidInput, match="already in use"):
        list_targets(None, [area, area])


def test_the_interval_of_two_proportions_is_newcombes():
    """The first example of Newcombe (1998), method 10: 56 of 70 against 48 of 80."""
    assert difference(wilson(48 / 80, 80), wilson(56 / 70, 70)).interval == (0.052, 0.334)


def test_a_comparison_matches_by_id_and_tells_a_change_from_noise():
    def variant(name, seeing, other):
        paths = [[(650, 420)]] * seeing + [[NOWHERE]] * (40 - seeing)
        elements = [element(other, "text", 0, 600, 90, 20), element("cta", "button", 600, 400, 100, 40)]
        return Variant(name=name, analysis=analysed(elements[:: 1 if name == "A" else -1], paths=paths))

    near, far = compare([variant("A", 10, "old"), variant("B", 12, "new"), variant("C", 30, "old")]).differences
    assert (near.added, near.removed, [e.id for e in near.elements]) == (["new"], ["old"], ["cta"])
    for measure in ("seen_3s", "dwell_ms"):
        assert [d.elements[0].measures[measure].clear for d in (near, far)] == [False, True]
    assert far.elements[0].measures["first_look_ms"].interval == (0, 0)
    assert [near.findings[0].code, far.findings[0].code] == ["no_clear_difference", "seen_more"]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("hero.cta.seen_3s>=0.5", True),
        (" hero.cta.seen_3s > 50% ", False),
        ("hero.cta.rank==1", True),
        ("unseen.first_look_ms<9000", False),
        ("renamed.seen_3s>=0", False),
        ("clutter_percentile<=0", True),
        ("focus>.2", False),
    ],
)
def test_expectations_hold_or_fail(text, holds):
    elements = [element("hero.cta", "button", 600, 400, 100, 40), element("unseen", "text", 0, 600, 90, 20)]
    assert Expectation.parse(text).check("home", analysed(elements, paths=[[(650, 420)], [NOWHERE]])).holds is holds


@pytest.mark.parametrize("text", ["cta.seen_3s", "cta.seen_2s>0", "cta.seen_3s>=50", "seen_3s>0", "cta.rank=1"])
def test_an_unclear_expectation_is_refused(text):
    with pytest.raises(InvalidInput):
        Expectation.parse(text)


def test_a_colour_means_the_same_density_on_every_page():
    def colour_of_triple(grid):
        grid = grid.copy()
        grid[:8, :8] = 0
        grid[:8, :8] = 3 * grid.sum() / (grid.size - 3 * 64)
        return layer(grid, grid.shape[::-1]).getpixel((2, 2))

    peaked = EVEN.copy()
    peaked[40:44, 40:44] = 500
    assert colour_of_triple(EVEN) == colour_of_triple(peaked) == colour_of_triple(np.ones((300, 128)))
    assert layer(peaked * (peaked > 1), (128, 72)).getpixel((100, 10))[3] == 0


def test_the_first_seconds_hold_only_the_early_looks():
    survey = surveyed(EVEN)
    viewing = Viewing.of(viewed(survey, [[(300, 300), (300, 300), (900, 300)]]))
    left = [viewed_map(viewing, survey.scroll, EVEN.shape, seconds)[:, :64].sum() for seconds in (1, 2.2, 5)]
    assert left == pytest.approx([1, 0.8, 2 / 3])


def test_callers_text_stays_text_in_reports_and_tables():
    analysis = analysed([element("=1+1", "button", -5, 0, 99, 40, text="</style><script>x")])
    report = html_report({"<img src=x>": analysis.model_copy(update={"pictures": dict.fromkeys(VIEWS, "data:,")})})
    assert b"<script" not in report
    assert b"<img src=x" not in report
    assert b"&lt;/style&gt;&lt;script&gt;x" in report
    (row,) = csv.DictReader(io.StringIO(elements_csv({"@home": analysis}).decode("utf-8-sig")))
    assert (row["page"], row["id"], row["x"]) == ("'@home", "'=1+1", "-5.0")
