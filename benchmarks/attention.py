"""Whole attention requests to real processes on loopback: time, and the saliency and gaze services' peak memory.

    python benchmarks/attention.py [requests paper capture goals]

Linux. `paper` needs the `train` extra: it times the VGG-16 SalGAN's architecture with untrained weights, which take
as long to run as trained ones.
"""

import io
import json
import re
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from pagesight.models import write_model
from PIL import Image
from serving import CALLS, EXAMPLES, Caller, prepared, screenshot, serving

CAPTURE = (2880, 30_000)


def timed(server, call, repeats):
    """The median in ms, after one call to warm up."""
    caller = Caller(server)
    results = [caller(call) for _ in range(repeats + 1)]
    assert all(status == 200 for status, _ in results)
    return median(ms for _, ms in results[1:])


def peak_megabytes(server):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1.024e-3


@contextmanager
def three():
    with serving("saliency") as saliency, serving("gaze") as gaze:
        urls = {"backends__saliency": saliency.url, "backends__gaze": gaze.url}
        with serving("gateway", preload=False, **urls) as gateway:
            yield {"gateway": gateway, "saliency": saliency, "gaze": gaze}


def memory(servers):
    return ", ".join(f"{name} {peak_megabytes(server):.0f} MB" for name, server in servers.items())


def requests():
    drawn = prepared("/v1/analyses", files={"design": (EXAMPLES / "landing.json").read_bytes()})
    with three() as servers:
        for name, call in (
            ("/v1/saliency, 1280x720", CALLS["saliency"]),
            ("/v1/gaze, 48 paths, with the map that they need", CALLS["gaze"]),
            ("/v1/analyses, screenshot and design", CALLS["analysis"]),
            ("/v1/analyses, design alone", drawn),
            ("/v1/analyses as an HTML report", ("/v1/analyses?format=html", *CALLS["analysis"][1:])),
        ):
            yield name, f"{timed(servers['gateway'], call, 20):.0f} ms"
        yield "Peak memory", memory(servers)


def paper():
    import torch
    from pagesight.attention.saliency import GENERATOR
    from pagesight.training.saliency.networks import PAPER_SIZE, Generator
    from pagesight.training.vision.vgg import VGG16

    screen = torch.zeros((1, *PAPER_SIZE[::-1], 3), dtype=torch.uint8)
    graph = Generator.build(VGG16, PAPER_SIZE, sigmoid=True, pretrained=False).eval().export(screen)
    calls = {kind: prepared("/v1/saliency", files=screenshot((1280, 720), kind)) for kind in ("PNG", "JPEG")}
    with tempfile.TemporaryDirectory() as folder:
        write_model(Path(folder), "saliency", "salgan-untrained", {GENERATOR: graph}, {"input_size": PAPER_SIZE}, "")
        for threads in (1, 2):
            times = []
            for settings in ({}, {"models__saliency": folder}):
                with serving("gateway", preload=False, threads=threads, **settings) as server:
                    times.append([timed(server, call, 20) for call in calls.values()])
            for kind, ours, vgg in zip(calls, *times, strict=True):
                yield (
                    f"/v1/saliency of a {kind}, ours and VGG-16, threads={threads}",
                    f"{ours:.0f} and {vgg:.0f} ms ({vgg / ours:.1f} times)",
                )


def capture():
    screen, page, file = Image.open(EXAMPLES / "page.png").resize((2880, 1800)), Image.new("RGB", CAPTURE), io.BytesIO()
    for top in range(0, page.height, screen.height):
        page.paste(screen, (0, top))
    page.save(file, "PNG", compress_level=1)
    with three() as servers:
        for path in ("/v1/saliency", "/v1/analyses", "/v1/saliency?format=heatmap"):
            call = prepared(f"{path}{'&' if '?' in path else '?'}pixel_ratio=2", files={"image": file.getvalue()})
            yield f"{path}, 2880x30000", f"{timed(servers['gateway'], call, 1) / 1000:.1f} s"
        yield "Peak memory then", memory(servers)


def goals():
    designs = [json.loads((EXAMPLES / f"{name}.json").read_bytes()) for name in ("landing", "pricing", "shop")]
    with serving("gateway") as server:
        for mode in ("tidy", "generate"):
            bodies = [{"design": design, "mode": mode, "goals": {"focus": ["cta"]}} for design in designs]
            times = [timed(server, prepared("/v1/layouts", json=body), 1) for body in bodies]
            yield f"A focus goal in `{mode}` mode, three examples", ", ".join(f"{ms / 1000:.1f} s" for ms in times)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (requests, paper, capture, goals)}
    print("| Measure | Result |\n|---|---|")
    for chosen in sys.argv[1:] or runs:
        for measure, result in runs[chosen]():
            print(f"| {measure} | {result} |", flush=True)
