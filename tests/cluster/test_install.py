"""`make cluster-test`: the chart installs, and every call works through it."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from pagesight.settings import BACKENDS

pytestmark = pytest.mark.cluster
CONTRACTS = Path(__file__).parents[1] / "contract"


@pytest.fixture(scope="module")
def release(install):
    with install() as release:
        yield release


def test_helm_test_passes(release):
    assert release.run("helm", "test", "pagesight", "--logs").count(" ok ") == 6


def test_the_install_notes_find_the_key(release):
    line = next(line for line in release.notes.splitlines() if "KEY=" in line)
    assert subprocess.check_output(["sh", "-c", f'{line}; printf %s "$KEY"'], text=True) == release.secret("api-keys")


def test_every_service_keeps_its_contract_and_every_call_works(release):
    keys = {"PAGESIGHT_API_KEY": release.secret("api-keys"), "PAGESIGHT_SERVICE_KEY": release.secret("service-key")}
    with ExitStack() as stack:
        urls = [f"--url={stack.enter_context(release.forward('gateway'))}"]
        urls += [f"--service-url={name}={stack.enter_context(release.forward(name))}" for name in BACKENDS]
        command = [sys.executable, "-m", "pytest", "-q", "--no-skips", CONTRACTS / "test_deployment.py", *urls]
        assert subprocess.run(command, env=os.environ | keys).returncode == 0, release.report()


def test_generated_secrets_survive_an_upgrade(release):
    names = ("api-keys", "service-key", "store-secret-key")
    before = [release.secret(name) for name in names]
    release.upgrade("monitoring.dashboard=true")
    assert [release.secret(name) for name in names] == before
    assert len(set(before)) == len(names)


def test_the_api_server_takes_the_production_autoscalers(release):
    autoscalers = release.template("autoscalers.yaml", "defaults.autoscaling.enabled=true")
    assert release.kubectl("apply", "--dry-run=server", "-f-", stdin=autoscalers).count("created") == 5
