"""The bundled saliency and gaze models, one screen at a time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.attention.gaze import GazeModel, onsets, stratified
from pagesight.attention.saliency import GRID, SaliencyModel
from pagesight.models import Model
from PIL import Image, ImageDraw, ImageFont


@pytest.fixture(scope="module")
def saliency():
    return SaliencyModel(Model.bundled("saliency"))


@pytest.fixture(scope="module")
def gaze():
    return GazeModel(Model.bundled("gaze"))


def headline_at(x, y):
    screen = Image.new("RGB", (1280, 720), "white")
    ImageDraw.Draw(screen).text((x, y), "Summer sale", "black", ImageFont.load_default(56), "mm")
    return screen


@pytest.mark.parametrize(("x", "y"), [(300, 150), (950, 250), (640, 550)])
def test_a_lone_headline_draws_the_map_and_the_viewers(saliency, gaze, x, y):
    screen = headline_at(x, y)
    predicted = saliency.predict(screen)
    assert predicted[y // 10 - 8 : y // 10 + 8, x // 10 - 22 : x // 10 + 22].sum() > 0.4  # of 8% of the screen
    places = gaze.sample(predicted, screen, 32, 3, np.random.default_rng(0))[..., :2] * (1280, 720)
    assert (np.abs(places - (x, y)) < (220, 80)).all(axis=2).any(axis=1).mean() > 0.8


@pytest.mark.parametrize("colour", ["white", "black", "red"])
def test_a_blank_screen_has_a_positive_map_that_sums_to_one(saliency, colour):
    predicted = saliency.predict(Image.new("RGB", (1000, 563), colour))
    assert predicted.shape == GRID and predicted.min() > 0 and predicted.sum() == pytest.approx(1, abs=1e-4)


def test_viewers_differ_but_a_seed_repeats_them_and_more_time_only_adds(saliency, gaze):
    screen = headline_at(400, 300)
    short, again, long = (
        gaze.sample(saliency.predict(screen), screen, 16, s, np.random.default_rng(3)) for s in (2, 2, 5)
    )
    np.testing.assert_array_equal(short, again)
    assert len(np.unique(short[:, 1], axis=0)) == 16
    made = np.isfinite(short[..., 0])
    np.testing.assert_allclose(long[:, : short.shape[1], :2][made], short[..., :2][made], atol=1e-6)
    assert 17 < np.isfinite(long[..., 0]).sum(axis=1).mean() < 25


def test_a_group_covers_the_range_evenly_while_each_viewer_draws_at_random():
    rng = np.random.default_rng(0)
    draws = np.array([stratified(8, rng) for _ in range(2000)])
    assert (np.sort(np.floor(8 * draws), axis=1) == np.arange(8)[:, None]).all()
    np.testing.assert_allclose(np.cov(draws[:, 0].T), np.eye(6) / 12, atol=0.008)


@settings(max_examples=25)
@given(st.integers(1, 72), st.integers(1, 128), st.integers(1, 6), st.floats(0.001, 10), st.integers(0, 99))
def test_paths_stay_within_their_time_and_off_the_bars(gaze, rows, columns, viewers, seconds, seed):
    rng, left, predicted = np.random.default_rng(seed), (128 - columns) // 2, np.zeros(GRID)
    predicted[:rows, left : left + columns] = rng.random((rows, columns)) ** 8 + 1e-9
    paths = gaze.sample(predicted / predicted.sum(), Image.new("RGB", (320, 180)), viewers, seconds, rng)
    made = np.isfinite(paths[..., 0])
    assert made[:, 0].all() and (made[:, :-1] >= made[:, 1:]).all()
    x, y, duration = paths[made].T
    assert (predicted[(y * 72).astype(int), (x * 128).astype(int)] > 0).all()
    assert duration.min() > 0 and (onsets(paths)[made] + duration).max() <= 1000 * seconds + 1e-6
