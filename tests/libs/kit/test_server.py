"""`pagesight serve` as a real process."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from pagesight.cpus import usable_cpus
from pagesight.errors import InvalidInput
from pagesight.kit.server import serve as run_server
from pagesight.limits import Limits
from pagesight.models import BUNDLED
from pagesight.settings import Settings, read_settings


def failure(service, **settings):
    environment = {f"PAGESIGHT_{name.upper()}": str(value) for name, value in ({"port": 0} | settings).items()}
    command = [sys.executable, "-m", "pagesight", "serve", service]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
    assert done.returncode in (2, 3)
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(("name", "setting"), [("gateway", "API_KEYS"), ("tree", "SERVICE_KEY")])
def test_it_stays_on_loopback_without_a_key(name, setting):
    with pytest.raises(InvalidInput) as raised:
        run_server(name, Settings(host="0.0.0.0"), pytest.fail)
    assert setting in raised.value.fix


def test_a_taken_port_is_a_plain_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in failure("gateway", port=taken.getsockname()[1])


def test_cuda_without_a_gpu_fails_to_start_and_says_why():
    assert "CUDA was asked for" in failure("gaze", device="cuda")


def test_a_corrupt_or_mismatched_model_never_becomes_ready(tmp_path):
    copy = shutil.copytree(BUNDLED / "gaze", tmp_path / "gaze")
    next(copy.glob("*.onnx")).write_bytes(b"cut")
    assert "checksum" in failure("gaze", models__gaze=copy)
    assert "not a gaze model" in failure("gaze", models__gaze=BUNDLED / "saliency")
    assert "no kind of model" in failure("gaze", models__gaez="anything")


def test_shutdown_fails_readiness_first_and_finishes_what_it_holds(spawn):
    with spawn(preload=False, drain_seconds=600) as server, httpx.Client(base_url=server.url, trust_env=False) as http:
        held = socket.create_connection((http.base_url.host, http.base_url.port))
        held.sendall(b"POST /v1/tokens HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n")
        held.sendall(b"content-length: 2\r\n\r\n{")
        assert http.get("/readyz").status_code == 200
        server.process.send_signal(signal.SIGTERM)
        assert any(http.get("/readyz").status_code == 503 for _ in range(2000))
        draining = http.post("/v1/tokens")
        assert (draining.status_code, draining.headers["connection"]) == (200, "close")
        server.process.send_signal(signal.SIGTERM)  # A second signal ends the wait.
        with held:
            held.sendall(b"}")
            assert held.recv(100).startswith(b"HTTP/1.1 200")
        server.process.wait(60)
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert [line["status"] for line in lines if line["message"] == "request"] == [200, 200]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu.max": "250000 100000\n"}, 2),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_threads_follow_the_containers_cpu_limit(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == expected


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("PAGESIGHT_API_KEYS", f"acme:{'a' * 16},\r\n {'b' * 16}\n")
    monkeypatch.setenv("PAGESIGHT_ORIGINS", "https://a.example/, http://b.example:3000")
    monkeypatch.setenv("PAGESIGHT_LIMITS__ELEMENTS", "7")
    settings = read_settings()
    keys = [(tenant, key.get_secret_value()) for tenant, key in settings.api_keys]
    assert keys == [("acme", "a" * 16), ("default", "b" * 16)]
    assert settings.origins == ["https://a.example", "http://b.example:3000"]
    assert (settings.limits.elements, settings.limits.depth) == (7, 32)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEYS", "acme:hunter2"),
        ("API_KEYS", f"../x:hunter2{'a' * 16}"),
        ("API_KEYS", f"a:hunter2{'a' * 16},b:hunter2{'a' * 16}"),
        ("SERVICE_KEY", "hunter2"),
        ("LIMITS__ELEMNTS", "3"),
        ("BACKENDS__TREE", "tree:8000"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(monkeypatch, name, value):
    monkeypatch.setenv(f"PAGESIGHT_{name}", value)
    with pytest.raises(InvalidInput, match=f"PAGESIGHT_{name}") as raised:
        read_settings()
    assert "hunter2" not in raised.value.detail


def test_every_setting_is_documented():
    page = (Path(__file__).parents[3] / "docs/configuration.md").read_text("utf-8")
    names = [*Settings.model_fields, *(f"limits__{name}" for name in Limits.model_fields)]
    assert [name for name in names if f"PAGESIGHT_{name.upper()}" not in page] == []
