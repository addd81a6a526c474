"""Start-up, throughput, the gateway's overhead, scaling, overload and memory, with real processes on loopback.

    python benchmarks/serving.py [start throughput overhead scaling overload soak]

Linux, two cores or more. Without arguments it runs all but `soak`, which makes 20,000 requests.
"""

import http.client
import io
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles

import httpx
from pagesight.settings import BACKENDS
from PIL import Image

EXAMPLES = Path(__file__).parents[1] / "examples"
CORES = sorted(os.sched_getaffinity(0))[:2]
SECONDS = 3


def prepared(path, **options):
    request = httpx.Request("POST", f"http://localhost{path}", **options)
    return path, request.read(), {"content-type": request.headers["content-type"]}


def screenshot(size, kind="PNG"):
    buffer = io.BytesIO()
    Image.open(EXAMPLES / "page.png").crop((0, 0, 1280, 720)).resize(size).save(buffer, kind, quality=90)
    return {"image": buffer.getvalue()}


def design(name):
    """An example without its pictures, as an editor that uses /v1/assets would send it."""
    found = json.loads((EXAMPLES / f"{name}.json").read_bytes())
    return found | {"elements": [{k: v for k, v in it.items() if k != "image"} for it in found["elements"]]}


SCREEN, LANDING = screenshot((1280, 720)), design("landing")
UNNESTED = LANDING | {"elements": [{k: v for k, v in it.items() if k != "parent"} for it in LANDING["elements"]]}
CALLS = {
    "saliency": prepared("/v1/saliency", files=SCREEN),
    "gaze": prepared("/v1/gaze", files=SCREEN),
    "analysis": prepared("/v1/analyses", files=SCREEN | {"design": json.dumps(LANDING).encode()}),
    "tree": prepared("/v1/trees", json={"design": UNNESTED}),
    "tidy": prepared("/v1/layouts", json={"design": design("rough-draft"), "mode": "tidy"}),
    "generate": prepared("/v1/layouts", json={"design": LANDING}),
    "export": prepared("/v1/exports", json={"design": LANDING}),
}


class Caller:
    """One kept-alive connection. http.client, because the load must cost little beside the servers."""

    def __init__(self, server):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)

    def __call__(self, call):
        began = time.perf_counter()
        self.connection.request("POST", *call)
        reply = self.connection.getresponse()
        reply.read()
        assert reply.status in (200, 422) or (reply.status == 503 and reply.headers["retry-after"]), reply.status
        return reply.status, (time.perf_counter() - began) * 1000


class Server:
    def __init__(self, name, core, settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        environment = {f"PAGESIGHT_{key.upper()}": str(value) for key, value in settings.items()}
        pinned = [] if core is None else ["taskset", "-c", str(core)]
        command = [*pinned, sys.executable, "-m", "pagesight", "serve", name, "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL)
        self.url = f"http://127.0.0.1:{self.port}"

    def ready(self):
        probe = http.client.HTTPConnection("127.0.0.1", self.port, timeout=3)  # The chart's probes wait this long.
        try:
            probe.request("GET", "/readyz")
            return probe.getresponse().status == 200
        except OSError:
            return False
        finally:
            probe.close()

    def cpu_ms(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) * 1000 / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def serving(name, core=None, **settings):
    with tempfile.TemporaryDirectory() as store:
        server = Server(name, core, {"store": store} | settings)
        try:
            while not server.ready():
                assert server.process.poll() is None, f"The {name} service did not start."
                time.sleep(0.02)
            yield server
        finally:
            server.process.kill()
            server.process.wait()


@contextmanager
def five(**settings):
    """Five processes with one thread a model call, as in pods limited to one core."""
    with ExitStack() as stack:
        servers = {name: stack.enter_context(serving(name, threads=1, **settings)) for name in BACKENDS}
        urls = {f"backends__{name}": server.url for name, server in servers.items()}
        yield {"gateway": stack.enter_context(serving("gateway", max_requests=128, **urls))} | servers


def per_second(servers, call):
    """Replies a second, with two callers on each server."""

    def count(server):
        caller, end = Caller(server), time.monotonic() + SECONDS
        return sum(caller(call)[0] == 200 for _ in itertools.takewhile(lambda _: time.monotonic() < end, range(10**5)))

    began = time.monotonic()
    with ThreadPoolExecutor(2 * len(servers)) as pool:
        return sum(pool.map(count, servers * 2)) / (time.monotonic() - began)


def start():
    began = time.perf_counter()
    with serving("gateway") as server:
        yield "`pagesight serve` is ready after", f"{time.perf_counter() - began:.1f} s"
        first = {name: Caller(server)(call)[1] for name, call in CALLS.items()}
        yield "Its first calls", ", ".join(f"{name} {ms:.0f} ms" for name, ms in first.items())
        yield "Its memory then", f"{server.megabytes():.0f} MB"


def throughput():
    with five() as servers:
        caller = Caller(servers["gateway"])
        for name, call in CALLS.items():
            caller(call)
            before, end, done = {it: server.cpu_ms() for it, server in servers.items()}, time.monotonic() + SECONDS, 0
            while time.monotonic() < end:
                done += caller(call)[0] == 200
            spent = {it: (server.cpu_ms() - before[it]) / done for it, server in servers.items()}
            yield f"CPU for one {name} call", ", ".join(f"{it} {ms:.1f} ms" for it, ms in spent.items() if ms > 1)


def overhead():
    with serving("saliency") as direct, serving("gateway", backends__saliency=direct.url, preload=False) as gateway:
        callers = Caller(direct), Caller(gateway)
        pairs = [[caller(CALLS["saliency"])[1] for caller in callers] for _ in range(60)][10:]
    added = median(through - alone for alone, through in pairs)
    yield "The gateway adds to a saliency call", f"{added:.1f} ms, on {median(alone for alone, _ in pairs):.1f} ms"


def scaling():
    with serving("saliency", CORES[0]) as first, serving("saliency", CORES[1]) as second:
        one, two = (per_second(servers, CALLS["saliency"]) for servers in ([first], [first, second]))
    yield "Saliency on one pinned process, and on two", f"{one:.1f} and {two:.1f} a second ({two / one:.2f} times)"


def overload():
    """Requests arrive on a fixed schedule, whatever happens to the earlier ones."""
    call, seconds = CALLS["saliency"], 10
    with (
        serving("saliency", CORES[0], max_requests=16) as backend,
        serving("gateway", CORES[1], backends__saliency=backend.url, preload=False, max_requests=128) as gateway,
        ThreadPoolExecutor(256) as pool,
    ):
        rate = 10 * per_second([gateway], call)
        began, sent, probes, memory = time.monotonic(), [], [], []
        for index in range(int(rate * seconds)):
            time.sleep(max(0, began + index / rate - time.monotonic()))
            sent.append(pool.submit(Caller(gateway), call))
            if index % int(rate) == 0:
                probes += [pool.submit(server.ready) for server in (backend, gateway)]
                memory.append(backend.megabytes() + gateway.megabytes())
        refused = [ms for status, ms in (future.result() for future in sent) if status == 503]
        took = time.monotonic() - began
    yield f"At ten times capacity ({rate:.0f} a second), served", f"{(len(sent) - len(refused)) / took:.1f} a second"
    spread = f"median {median(refused):.0f} ms, p99 {quantiles(refused, n=100)[98]:.0f} ms, most {max(refused):.0f} ms"
    yield "The others got 503 in", spread
    yield "Probes that passed meanwhile", f"{sum(probe.result() for probe in probes)} of {len(probes)}"
    yield "Memory after 3 s, and at the end", f"{memory[3]:.0f} and {memory[-1]:.0f} MB"


def soak():
    """Mostly quick calls, with texts and sizes that keep changing, so that an unbounded cache would show."""
    small = [prepared("/v1/saliency", files=screenshot((320 + 16 * n, 180 + 9 * n))) for n in range(8)]

    def call(index):
        page = LANDING | {
            "elements": [it | {"text": f"Go {index}"} if "text" in it else it for it in LANDING["elements"]]
        }
        if index % 50 < 4:
            return CALLS[("analysis", "gaze", "saliency", "generate" if index % 200 == 3 else "tidy")[index % 50]]
        return [
            lambda: prepared("/v1/exports", json={"design": page}),
            lambda: prepared("/v1/layouts", json={"design": page, "mode": "tidy", "count": 1}),
            lambda: prepared("/v1/trees", json={"design": page}),
            lambda: prepared("/v1/trees", json={"design": page, "misspelt": index}),
            lambda: small[index % len(small)] if index % 10 == 4 else CALLS["tree"],
        ][index % 5]()

    def work(indices):
        caller = Caller(servers["gateway"])
        assert all(caller(call(index))[0] != 503 for index in indices)

    with five() as servers, ThreadPoolExecutor(2) as pool:
        levels = []
        for first, last in ((0, 2_000), (2_000, 20_000)):
            list(pool.map(work, [range(first, (first + last) // 2), range((first + last) // 2, last)]))
            levels.append({name: server.megabytes() for name, server in servers.items()})
    for name in servers:
        before, after = levels[0][name], levels[1][name]
        yield f"Memory of {name} after 2,000 and 20,000", f"{before:.0f} and {after:.0f} MB ({after / before - 1:+.1%})"


if __name__ == "__main__":
    runs = {run.__name__: run for run in (start, throughput, overhead, scaling, overload, soak)}
    print("| Measure | Result |\n|---|---|")
    for chosen in sys.argv[1:] or list(runs)[:-1]:
        for measure, result in runs[chosen]():
            print(f"| {measure} | {result} |", flush=True)
