"""Pages of every shape, with stand-in models whose answers can be worked out by hand."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.api.attention import SurveyOptions, ViewingOptions
from pagesight.attention.page_gaze import simulate
from pagesight.attention.page_saliency import survey_page
from pagesight.attention.saliency import GRID
from pagesight.attention.screens import Scroll
from pagesight.attention.survey import Survey
from pagesight.errors import InvalidInput, LimitExceeded
from PIL import Image


class DarkDraws:
    """Looks at whatever is dark, and like real visitors prefers the top of the screen."""

    version, screen_size = "dark", (256, 144)

    def __init__(self):
        self.screens = []

    def predict(self, screen):
        self.screens.append(screen)
        dark = 256.0 - np.asarray(screen.convert("L").resize(GRID[::-1], Image.Resampling.BOX))
        weighted = dark * np.linspace(4, 1, GRID[0])[:, None]
        return weighted / weighted.sum()


class LooksAtThePeak:
    version = "peak"

    def sample(self, saliency, thumbnail, viewers, seconds, rng):
        row, column = np.unravel_index(saliency.argmax(), GRID)
        return np.tile([(column + 0.5) / GRID[1], (row + 0.5) / GRID[0], 200.0], (viewers, 2, 1))


def page(size, *squares, side=40):
    image = Image.new("RGB", size, "white")
    for x, y in squares:
        image.paste("black", (x - side // 2, y - side // 2, x + side // 2, y + side // 2))
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def peak(survey):
    row, column = np.unravel_index(survey.page_map.argmax(), survey.page_map.shape)
    return (np.array([column, row]) + 0.5) / survey.page_map.shape[::-1] * (survey.scroll.width, survey.scroll.height)


@pytest.mark.parametrize(
    ("size", "screens"),
    [
        ((1280, 720), 1),
        ((1280, 1024), 1),
        ((820, 1180), 1),
        ((390, 844), 1),
        ((1170, 2532), 1),
        ((728, 90), 1),
        ((1280, 2160), 3),
        ((1280, 2300), 4),
        ((390, 2500), 3),
    ],
)
def test_one_screen_of_any_device_stays_whole_and_longer_pages_are_cut(size, screens):
    assert Scroll.of(*size).count == screens


@given(st.integers(1, 4000), st.integers(1, 9000), st.integers(100, 2000))
def test_screens_cover_the_page_and_stay_on_it(width, height, viewport):
    scroll = Scroll.of(width, height, viewport)
    starts, ends = np.append(scroll.tops, height), np.append(0, scroll.tops + scroll.screen_height)
    assert starts[0] == 0
    assert ends.max() <= height
    assert (starts - ends).max() <= 0.021 * viewport


@pytest.mark.parametrize(
    ("size", "place"),
    [((1280, 720), (900, 500)), ((390, 844), (300, 700)), ((1200, 200), (100, 150)), ((1280, 3000), (640, 2900))],
)
def test_the_map_and_the_paths_find_a_mark_wherever_it_is(size, place):
    survey = survey_page(page(size, place), SurveyOptions(), DarkDraws())
    assert survey.page_map.sum() == pytest.approx(1)
    assert peak(survey) == pytest.approx(place, abs=20)
    last = simulate(Survey.unpack(survey.pack()), ViewingOptions(viewers=2), LooksAtThePeak())["paths"][-1]
    assert last["screen"] == survey.scroll.count - 1
    assert (last["fixations"][0]["x"], last["fixations"][0]["y"]) == pytest.approx(place, abs=20)


def test_a_phone_screen_keeps_its_shape():
    model = DarkDraws()
    survey_page(page((390, 844), (195, 400), side=200), SurveyOptions(), model)
    rows, columns = np.nonzero(np.asarray(model.screens[0].convert("L")) < 128)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)


def test_a_retina_capture_answers_in_css_pixels():
    retina = page((2560, 1440), (1800, 1000), side=80)
    for options in (SurveyOptions(pixel_ratio=2), SurveyOptions(width=1280)):
        survey = survey_page(retina, options, DarkDraws())
        assert (survey.scroll.width, survey.scroll.height) == (1280, 720)
        assert peak(survey) == pytest.approx((900, 500), abs=20)


def test_a_pixel_ratio_that_contradicts_the_design_is_refused():
    with pytest.raises(InvalidInput, match="ratio of 2 does not fit the design, which is 1280 px wide"):
        survey_page(page((1280, 720)), SurveyOptions(pixel_ratio=2, width=1280), DarkDraws())


def test_a_screenshot_may_be_a_smaller_copy_or_a_part_of_its_design_but_not_another_shape():
    design = SurveyOptions(width=1280, height=2000, blend=False)
    assert [survey_page(page(size), design, DarkDraws()).scroll.height for size in ((427, 667), (1280, 720))] == [
        2000,
        720,
    ]
    with pytest.raises(InvalidInput, match="390x844"):
        survey_page(page((390, 844)), design, DarkDraws())


@pytest.mark.parametrize("height", [2160, 2400, 1300])
def test_a_long_page_has_no_seams(height):
    """Butted together, this model's screens would jump fourfold from one row to the next."""
    rows = survey_page(page((1280, height)), SurveyOptions(), DarkDraws()).page_map.sum(1)
    assert np.abs(np.diff(np.log(rows))).max() < 0.08


def test_a_later_screen_is_predicted_as_if_it_stood_alone():
    long = survey_page(page((1280, 2160), (300, 920)), SurveyOptions(), DarkDraws())
    alone = survey_page(page((1280, 720), (300, 200)), SurveyOptions(), DarkDraws())
    assert np.allclose(long.maps[1], alone.maps[0])


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (1, 200), (17, 33)])
def test_a_degenerate_image_gives_a_finite_map(size):
    survey = Survey.unpack(survey_page(page(size), SurveyOptions(), DarkDraws()).pack())
    assert survey.page_map.sum() == pytest.approx(1)


def test_too_many_screens_or_paths_are_refused():
    with pytest.raises(LimitExceeded, match="101 screens"):
        Scroll.of(390, 10_100, 100)
    survey = survey_page(page((200, 3000)), SurveyOptions(viewport_height=100, blend=False), DarkDraws())
    with pytest.raises(LimitExceeded, match="256 viewers on each of 30 screens"):
        simulate(survey, ViewingOptions(viewers=256), LooksAtThePeak())


def test_a_damaged_survey_is_refused():
    good = survey_page(page((320, 180)), SurveyOptions(), DarkDraws())
    not_a_map = Survey(good.scroll, good.framed_maps * np.nan, good.thumbnails, good.page_map, {})
    for data in (b"", good.pack()[:-5], not_a_map.pack()):
        with pytest.raises(InvalidInput, match="not a survey"):
            Survey.unpack(data)
