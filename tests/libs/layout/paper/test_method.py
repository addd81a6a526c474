from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.api.layouts import LayoutOptions
from pagesight.design import LABELS, Design
from pagesight.errors import CannotFit
from pagesight.layout.energies import TERMS
from pagesight.layout.paper.evolution import Runs
from pagesight.layout.paper.method import optimise
from pagesight.layout.problem import Problem
from pagesight.layout.styles import Style
from pagesight.layout.validity import corners, is_valid
from pagesight.models import Model

STYLE = Style.load(Model.bundled("style"))


def placed(name, label, x, y, width, height, parent="root", **more):
    return {
        "id": name,
        "label": label,
        "parent": parent,
        "box": {"x": x, "y": y, "width": width, "height": height},
    } | more


def draft(**changes):
    elements = [
        placed("bar", "container", 0, 0, 1000, 80),
        placed("logo", "graphic", 30, 20, 40, 40, "bar"),
        placed("title", "text", 104, 150, 400, 50, font_size=40, text="Fresh bread"),
        placed("go", "button", 100, 240, 120, 40),
        placed("photo", "image", 600, 140, 300, 300),
    ]
    return [one | changes.get(one["id"], {}) for one in elements]


def solve(elements, canvas=None, style=STYLE, generations=25, **options):
    design = Design(canvas=canvas or {"width": 1000, "height": 600}, elements=elements)
    problem = Problem.build(design)
    return problem, optimise(problem, style, LayoutOptions(design=design, **options), generations=generations)


def test_runs_find_a_minimum_inside_the_cube_and_on_its_face():
    runs = Runs(np.full((2, 3), 0.5), np.full(2, 0.2), np.random.default_rng(0))
    for _ in range(200):
        if not runs.converged:
            runs.step(lambda points: 1 + np.square(points - [0.3, 0.8, 1.5]).sum(axis=1))
    assert runs.converged
    np.testing.assert_allclose(runs.best, [[0.3, 0.8, 1]] * 2, atol=2e-3)


def test_the_weights_decide_the_layout():
    weights = np.array(
        [name in ("align_parent_x_center", "align_parent_bottom", "size_image") for name in TERMS], float
    )
    photo = {"id": "photo", "label": "image", "size": {"width": 200, "height": 100}}
    _, found = solve([photo], style=Style(weights, STYLE.references[:1]), generations=80)
    assert [one.boxes.tolist() for one in found] == [[[300, 400, 400, 200]]]


def test_the_same_seed_gives_the_same_layouts_on_any_thread_and_leaves_numpy_alone():
    before = np.random.get_state()[1].tolist()  # noqa: NPY002
    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(lambda seed: solve(draft(), seed=seed)[1][0].boxes.tolist(), [0, 1, 0])
    assert first == again != other
    assert np.random.get_state()[1].tolist() == before  # noqa: NPY002


def test_text_scales_with_its_box():
    _, found = solve(draft())
    for one in found:
        assert one.font_sizes[2] == pytest.approx(40 * one.boxes[2, 3] / 50, abs=0.9)
        assert np.isnan(one.font_sizes[4])


def test_only_the_scope_is_rearranged():
    problem, found = solve(draft(), scope=["logo"])
    moved = (found[0].boxes != problem.boxes).any(axis=1)
    assert moved.tolist() == [False, True, False, False, False]


def test_local_exploration_stays_nearer_than_a_fresh_search():
    def strays(**options):
        problem, found = solve(draft(), generations=60, **options)
        return np.abs(corners(found[0].boxes) - corners(problem.boxes))

    assert 0 < strays(max_change=0.01).max() <= 10
    assert strays(max_change=0).max() == 0
    assert strays(mode="tidy").mean() < strays().mean() / 2


def test_a_page_with_nothing_free_comes_back_as_it_is():
    problem, found = solve([one | {"lock": "both"} for one in draft()])
    assert [one.boxes.tolist() for one in found] == [problem.boxes.tolist()]


def test_what_cannot_fit_is_named():
    with pytest.raises(CannotFit) as refusal:
        solve([placed(name, "image", 0, 0, 900, 500, lock="size") for name in "ab"], generations=3)
    assert set(refusal.value.elements) & {"a", "b"}


def test_it_stops_when_asked():
    calls = []

    def check():
        calls.append(None)
        if len(calls) == 3:
            raise InterruptedError

    design = Design(canvas={"width": 1000}, elements=draft())
    with pytest.raises(InterruptedError):
        optimise(Problem.build(design), STYLE, LayoutOptions(design=design), check)
    assert len(calls) == 3


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_any_design_is_valid_in_whole_pixels_with_its_locks_or_refused(seed):
    rng, elements = np.random.default_rng(seed), []
    for index in range(rng.integers(1, 9)):
        width, height = rng.integers(5, 300, 2).tolist()
        facts = [
            {"size": {"width": width, "height": height}},
            {"size": {"width": width, "height": height}, "lock": "size"},
            {"aspect_ratio": width / height, "importance": int(rng.integers(5))},
            {"text": "word " * int(rng.integers(1, 40))},
        ]
        parent = str(rng.choice(["root", "wrap", *map(str, range(index))][: rng.choice([2, 99])]))
        elements.append({"id": str(index), "label": rng.choice(LABELS), "parent": parent} | facts[rng.integers(4)])
    elements += [
        {"id": "wrap", "label": "container", "parent": "root"},
        placed("pin", "graphic", 30, 40, 20, 20, "wrap", lock="both"),
    ]
    canvas = {"width": int(rng.choice([390, 1366, 1920])), "height": [None, 768][rng.integers(2)]}
    try:
        problem, found = solve(elements, canvas, generations=3)
    except CannotFit as refusal:
        assert refusal.elements
        assert any(one.get("lock") == "size" for one in elements) or canvas["height"]
        return
    for one in found:
        assert is_valid(Problem.build(problem.design(one.boxes, one.font_sizes, one.height)), one.boxes)
        assert (one.boxes == one.boxes.round()).all()
        assert one.boxes[problem.ids.index("pin")].tolist() == [30, 40, 20, 20]
        assert (one.boxes[:, 2:] == problem.sizes)[problem.size_locked].all()
