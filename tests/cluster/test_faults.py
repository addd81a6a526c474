"""`make cluster-faults`: with two replicas under load, pods come and go and no request is lost."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from pagesight.api.example import PAGE
from pagesight.settings import BACKENDS, SERVICES
from prometheus_client.parser import text_string_to_metric_families

pytestmark = pytest.mark.faults
LOAD = Path(__file__).with_name("steady_load.py").read_text()
# Run in a pod that shares its process namespace, since nothing inside a container can kill its first process.
KILL_THE_SERVICE = """
import os, pathlib
for path in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
    if b"serve" in path.read_bytes().split(b"\\0"):
        os.kill(int(path.parent.name), 9)
        break
"""


@pytest.fixture(scope="module")
def release(install):
    with install("defaults.replicas=2,env.PAGESIGHT_RATE_LIMIT=0") as release:
        image = release.pods("gateway")[0]["spec"]["containers"][0]["image"]
        key = f"--env=PAGESIGHT_API_KEY={release.secret('api-keys')}"
        release.kubectl("run", "load", f"--image={image}", key, "--restart=Never", "--command", "--", "sleep", 3600)
        release.kubectl("wait", "--for=condition=Ready", "pod/load", "--timeout=120s")
        yield release


@contextmanager
def losing_no_request(release):
    command = release.command("kubectl", "exec", "-i", "load", "--", "python", "-c", LOAD)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as load:
        assert load.stdout.readline() == "started\n"
        yield
        outcomes = json.loads(load.communicate()[0])
    print(outcomes)
    assert set(outcomes) == {"ok"}
    assert outcomes["ok"] >= 2_000


def names(release, component):
    return [pod["metadata"]["name"] for pod in release.pods(component)]


def answered(release, pod):
    port = pod["spec"]["containers"][0]["ports"][0]["containerPort"]
    path = f"/api/v1/namespaces/{release.namespace}/pods/{pod['metadata']['name']}:{port}/proxy/metrics"
    samples = [
        it for family in text_string_to_metric_families(release.kubectl("get", "--raw", path)) for it in family.samples
    ]
    return sum(it.value for it in samples if it.name == "pagesight_requests_total" and "/v1/" in it.labels["route"])


def test_load_spreads_over_the_replicas_and_deleting_a_pod_of_each_service_loses_nothing(release):
    with losing_no_request(release):
        for name in SERVICES:
            release.kubectl("delete", "pod", names(release, name)[0])
        release.settle()
        before = {name: [answered(release, pod) for pod in release.pods(name)] for name in BACKENDS}
    # All on one kept-alive connection, which by itself would reach one pod.
    with release.client() as client:
        image = client.export(design=PAGE, format="png", scale=0.5)
        for _ in range(100):
            client.layouts(design=PAGE, mode="tidy", count=1)
            client.gaze(image, viewers=1, seconds=1)
    for name in BACKENDS:
        counts = [answered(release, pod) - count for pod, count in zip(release.pods(name), before[name], strict=True)]
        print(name, counts)
        assert min(counts) > 0.3 * sum(counts)


def test_a_rolling_upgrade_loses_nothing(release):
    old = {pod for name in SERVICES for pod in names(release, name)}
    with losing_no_request(release):
        release.upgrade("defaults.podAnnotations.release=next")
        release.settle()
    assert not old & {pod for name in SERVICES for pod in names(release, name)}


def test_retries_hide_a_backend_that_is_killed(release):
    shared = json.dumps({"spec": {"template": {"spec": {"shareProcessNamespace": True}}}})
    for name in BACKENDS:
        release.kubectl("patch", "deployment", f"pagesight-{name}", "--patch", shared)
    release.settle()
    with losing_no_request(release):
        for name in BACKENDS:
            pod = names(release, name)[0]
            release.kubectl("exec", pod, "--", "python", "-c", KILL_THE_SERVICE, check=False)
            killed = "--for=jsonpath={.status.containerStatuses[0].lastState.terminated.exitCode}=137"
            release.kubectl("wait", killed, f"pod/{pod}", "--timeout=120s")
        release.settle()
