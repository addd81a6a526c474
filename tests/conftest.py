"""Fixtures for every suite: services inside the test's process, real processes, MinIO and Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from pagesight.kit.inprocess import running
from pagesight.settings import Settings

START_SECONDS = 90
MINIO_USER, MINIO_PASSWORD = "pagesight", "pagesight-test-password"

# The same examples on every run, and no verdict that depends on how busy the machine is.
hypothesis_settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail the run if any test is skipped.")
    parser.addoption("--url", help="The gateway that the contract tests call, with the key in PAGESIGHT_API_KEY.")
    parser.addoption(
        "--service-url",
        action="append",
        default=[],
        metavar="NAME=URL",
        help="Another service of that deployment to test, with the key in PAGESIGHT_SERVICE_KEY.",
    )
    parser.addoption("--helm-set", action="append", default=[], help="A chart value for the cluster tests.")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, and --no-skips was given.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def outer_environment(tmp_path_factory):
    """Hides the developer's settings and store from every test, and gives the environment as it was."""
    outer = dict(os.environ)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PAGESIGHT_")]:
            if name != "PAGESIGHT_CHROMIUM":
                patch.delenv(name)
        patch.setenv("PAGESIGHT_STORE", str(tmp_path_factory.mktemp("store")))
        yield outer


@pytest.fixture(scope="session")
def gateway():
    """An httpx client on the whole product. Each service loads when it is first called."""
    with running("gateway", Settings(preload=False)) as client:
        yield client


@pytest.fixture
def serve(tmp_path):
    """`serve("tree", max_requests=1)` gives an httpx client on one app, with its own settings and store."""
    with ExitStack() as stack:

        def start(name="gateway", **settings):
            defaults = {"preload": False, "store": str(tmp_path / "store")}
            return stack.enter_context(running(name, Settings(**defaults | settings)))

        yield start


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def _process(command, log, environment):
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def _wait_for(find, process, log):
    deadline = time.monotonic() + START_SECONDS
    while not (found := find()):
        assert process.poll() is None and time.monotonic() < deadline, f"It did not start:\n{log.read_text()}"
        time.sleep(0.05)
    return found


@pytest.fixture(scope="session")
def spawn(tmp_path_factory):
    """`with spawn("tree", port=0, drain_seconds=1) as server:` runs `pagesight serve` as a process on loopback."""

    @contextmanager
    def start(name="gateway", **settings):
        log = tmp_path_factory.mktemp(name) / "log"
        environment = {f"PAGESIGHT_{key.upper()}": str(value) for key, value in ({"port": 0} | settings).items()}

        def announced():
            lines = log.read_text().split("\n")[:-1]
            return next((json.loads(line)["url"] for line in lines if '"message": "ready"' in line), None)

        with _process([sys.executable, "-m", "pagesight", "serve", name], log, environment) as process:
            yield Server(_wait_for(announced, process, log), process, log)

    return start


@pytest.fixture(scope="session")
def live_url(spawn, tmp_path_factory):
    """The URL of a real `pagesight serve`, for browsers and other callers that need a socket."""
    with spawn(store=tmp_path_factory.mktemp("live-store")) as server:
        yield server.url


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    """The store settings of a real MinIO."""
    program = shutil.which("minio") or pytest.skip("needs the `minio` server on PATH")
    folder = tmp_path_factory.mktemp("minio")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = {"MINIO_ROOT_USER": MINIO_USER, "MINIO_ROOT_PASSWORD": MINIO_PASSWORD}
    environment |= {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}

    def healthy():
        try:
            return httpx.get(f"http://{address}/minio/health/cluster", trust_env=False).is_success
        except httpx.TransportError:
            return False

    command = [program, "server", folder / "data", "--address", address, "--certs-dir", folder / "certs"]
    with _process(command, folder / "log", environment) as process:
        _wait_for(healthy, process, folder / "log")
        yield {"store": f"http://{address}", "store_access_key": MINIO_USER, "store_secret_key": MINIO_PASSWORD}
