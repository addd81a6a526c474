"""A release of the chart, in a namespace of its own in the cluster that kubectl points at."""

import base64
import json
import re
import shutil
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from pagesight.client import Client

CHART = Path(__file__).parents[2] / "charts/pagesight"
WAIT = "--timeout=300s"


class Release:
    def __init__(self, values):
        self.namespace = f"pagesight-test-{uuid.uuid4().hex[:6]}"
        self.values = [f"--values={CHART}/values-dev.yaml", *(f"--set={value}" for value in values)]

    def command(self, program, *arguments):
        return [program, f"--namespace={self.namespace}", *map(str, arguments)]

    def run(self, program, *arguments, stdin=None, check=True):
        done = subprocess.run(self.command(program, *arguments), input=stdin, capture_output=True, text=True)
        assert done.returncode == 0 or not check, f"{done.stdout}{done.stderr}{self.report()}"
        return done.stdout

    def kubectl(self, *arguments, **options):
        return self.run("kubectl", *arguments, **options)

    def report(self):
        logs = ["logs", "--selector=app.kubernetes.io/name=pagesight", "--all-containers", "--prefix", "--tail=15"]
        return "".join(self.kubectl(*ask, check=False) for ask in (["get", "pods"], logs))

    def upgrade(self, *values, wait=True):
        options = [*self.values, *(f"--set={value}" for value in values), *(["--wait", WAIT] if wait else [])]
        return self.run("helm", "upgrade", "--install", "--create-namespace", "pagesight", CHART, *options)

    def template(self, name, *values):
        options = [*self.values, *(f"--set={value}" for value in values), f"--show-only=templates/{name}"]
        return self.run("helm", "template", "pagesight", CHART, *options)

    def settle(self):
        """Wait until every rollout is complete, and the pods that it replaced are gone."""
        self.kubectl("rollout", "status", "deployment,statefulset", WAIT)
        for pod in json.loads(self.kubectl("get", "pods", "-ojson"))["items"]:
            if "deletionTimestamp" in pod["metadata"]:
                self.kubectl("wait", "--for=delete", f"pod/{pod['metadata']['name']}", WAIT)

    def secret(self, key):
        return base64.b64decode(json.loads(self.kubectl("get", "secret", "pagesight", "-ojson"))["data"][key]).decode()

    def pods(self, component):
        """The component's pods, less those on their way out."""
        found = json.loads(self.kubectl("get", "pods", f"-lapp.kubernetes.io/component={component}", "-ojson"))
        return [pod for pod in found["items"] if "deletionTimestamp" not in pod["metadata"]]

    @contextmanager
    def forward(self, component):
        """A loopback URL for the component's oldest pod."""
        pod = min(self.pods(component), key=lambda pod: pod["metadata"]["creationTimestamp"])
        port = pod["spec"]["containers"][0]["ports"][0]["containerPort"]
        command = self.command("kubectl", "port-forward", "--address=127.0.0.1", pod["metadata"]["name"], f":{port}")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield "http://" + re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0]
            finally:
                process.terminate()

    @contextmanager
    def client(self):
        with self.forward("gateway") as url, Client(url, self.secret("api-keys"), retries=0) as client:
            yield client


@pytest.fixture(scope="session")
def install(request):
    """`with install(*values) as release:` installs the chart, and removes its namespace afterwards."""
    if not (shutil.which("kubectl") and shutil.which("helm")):
        pytest.skip("needs kubectl, helm and a cluster")

    @contextmanager
    def installed(*values):
        release = Release([*request.config.getoption("--helm-set"), *values])
        try:
            release.notes = release.upgrade()
            yield release
        finally:
            release.kubectl("delete", "namespace", release.namespace, "--wait=false", check=False)

    return installed
