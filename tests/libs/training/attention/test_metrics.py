"""Expected values are worked by hand or come from SciPy and scikit-learn."""

import numpy as np
import pytest
from pagesight.evaluation.attention import maps, paths
from scipy.ndimage import gaussian_filter
from scipy.stats import entropy
from sklearn.metrics import roc_auc_score


def test_the_recorded_map_is_a_blur_of_25_px():
    counts = np.zeros((200, 300))
    counts[50, 70] = counts[120, 290] = 1
    expected = gaussian_filter(counts, 25, mode="constant", truncate=6)
    np.testing.assert_allclose(
        maps.density(np.array([[70, 50], [290, 120]]), (300, 200)), expected / expected.sum(), atol=1e-9
    )


def test_scores_of_a_map_that_lights_one_quarter():
    predicted = np.ones((400, 400))
    predicted[:200, :200] = 5
    points = np.array([[100, 100], [100, 100], [100, 100], [300, 300]])
    scores, truth = maps.map_scores(predicted, points), maps.density(points, (400, 400))
    assert scores["NSS"] == pytest.approx((4 - 2) / np.sqrt(3))
    assert scores["AUC-Judd"] == pytest.approx(0.25 * 0.75 / 2 + 0.75 * (0.75 + 1) / 2)
    assert scores["AUC-Borji"] == pytest.approx(0.75, abs=0.04)
    assert scores["CC"] == pytest.approx(np.corrcoef(predicted.ravel(), truth.ravel())[0, 1])
    assert scores["KL"] == pytest.approx(entropy(truth.ravel(), predicted.ravel()), abs=1e-6)


def test_the_recorded_map_itself_is_perfect_and_a_flat_one_is_chance():
    points = np.random.default_rng(0).uniform(0, 200, (30, 2))
    perfect, flat = (maps.map_scores(m, points) for m in (maps.density(points, (200, 200)), np.ones((200, 200))))
    assert [perfect[name] for name in ("CC", "SIM", "KL")] == pytest.approx([1, 1, 0], abs=1e-6)
    assert [flat[name] for name in ("NSS", "CC", "AUC-Judd", "AUC-Borji")] == pytest.approx([0, 0, 0.5, 0.5], abs=1e-3)


def test_both_aucs_agree_with_the_exact_area():
    rng = np.random.default_rng(0)
    values, fixated = rng.random((100, 100)), rng.random(500) ** 0.4
    exact = roc_auc_score([1] * 500 + [0] * 10_000, [*fixated, *values.ravel()])
    assert [auc(values, fixated) for auc in (maps.auc_judd, maps.auc_borji)] == pytest.approx([exact] * 2, abs=0.01)


def test_a_shifted_slower_path_differs_only_in_position_and_duration():
    path = np.array([[0, 0, 100], [100, 0, 100], [100, 200, 100], [300, 100, 100]], float)
    other = path + np.array([30, 40, 100])
    assert paths.multimatch(path, other, (400, 300)) == pytest.approx([1, 1, 1, 1 - 50 / 500, 0.5])
    other[:, 2] = np.nan
    assert np.isnan(paths.multimatch(path, other, (400, 300))).tolist() == [False] * 4 + [True]


def test_one_bland_path_is_further_from_real_viewers_than_other_real_viewers_are():
    real, others = np.random.default_rng(0).normal(300, 100, (2, 200, 8, 3))
    assert abs(paths.energy_distance(others, real)) < 5
    assert paths.energy_distance(np.full((200, 8, 3), 300), real) > 200
