"""CUDA against the CPU, through the two services that can use a GPU. `make gpu-test` runs these."""

import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from pagesight.kit.inprocess import running
from pagesight.settings import Settings

pytestmark = pytest.mark.gpu
PAGE = {"image": (Path(__file__).parents[2] / "examples/page.png").read_bytes()}
DEVICES = ("cpu", "cuda")
TIMED_CALLS = 100


@pytest.fixture(scope="module")
def services():
    with ExitStack() as stack:
        yield {
            (name, device): stack.enter_context(running(name, Settings(device=device, threads=2)))
            for name in ("saliency", "gaze")
            for device in DEVICES
        }


@pytest.fixture(scope="module")
def calls(services):
    survey = services["saliency", "cpu"].post("/v1/surveys", files=PAGE).raise_for_status().content
    return {
        "saliency": lambda device: services["saliency", device].post("/v1/saliency", files=PAGE).raise_for_status(),
        "gaze": lambda device: services["gaze", device].post("/v1/gaze", content=survey).raise_for_status(),
    }


def test_maps_agree(calls):
    cpu, cuda = (np.array(calls["saliency"](device).json()["map"]) for device in DEVICES)
    assert np.abs(cpu - cuda).sum() < 0.01  # Of a total of 1.


def test_nearly_all_paths_agree(calls):
    """A draw that falls on a boundary can go either way, and that viewer's path then differs from there on."""
    cpu, cuda = (
        [np.array([(it["x"], it["y"], it["duration_ms"]) for it in path["fixations"]]) for path in reply["paths"]]
        for reply in (calls["gaze"](device).json() for device in DEVICES)
    )
    agree = [a.shape == b.shape and np.allclose(a, b, atol=1.5) for a, b in zip(cpu, cuda, strict=True)]
    assert np.mean(agree) >= 0.9


@pytest.mark.parametrize("name", ["saliency", "gaze"])
def test_replies_repeat_exactly_and_throughput_is_reported(calls, name):
    for device in DEVICES:
        first = calls[name](device).content
        began = time.perf_counter()
        assert all(calls[name](device).content == first for _ in range(TIMED_CALLS))
        print(f"\n{name} on {device}: {TIMED_CALLS / (time.perf_counter() - began):.0f} requests a second, one caller")
