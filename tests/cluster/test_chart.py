"""The chart as Helm renders it. These need no cluster."""

import base64
import json
import re
import shutil
import subprocess
from pathlib import Path

import kubernetes_validate
import pagesight.kit.metrics  # noqa: F401 (registers the metrics)
import pytest
import yaml
from pagesight.models import BUNDLED
from pagesight.settings import SERVICES, read_settings
from prometheus_client import REGISTRY

CHART = Path(__file__).parents[2] / "charts/pagesight"
KUBERNETES = "1.34"
EVERYTHING = "ingress.enabled=true,ingress.host=a.example,ingress.tlsSecret=tls,training.dataset=d,training.args={tree}"


def tool(name, *arguments):
    program = shutil.which(name) or pytest.skip(f"needs `{name}` on PATH")
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def render(*values, files=()):
    options = [f"--set={value}" for value in values] + [f"--values={CHART}/values-{name}.yaml" for name in files]
    documents = yaml.safe_load_all(tool("helm", "template", "pagesight", CHART, *options))
    return {(it["kind"], it["metadata"]["name"].removeprefix("pagesight-")): it for it in documents if it}


def container(objects, name):
    return objects["Deployment", name]["spec"]["template"]["spec"]["containers"][0]


def settings_of(objects, name):
    """The settings as that service's process would read them."""
    secret = objects["Secret", "pagesight"]["data"]
    with pytest.MonkeyPatch.context() as patch:
        for variable in container(objects, name)["env"]:
            key = variable.get("valueFrom", {}).get("secretKeyRef", {}).get("key")
            patch.setenv(variable["name"], base64.b64decode(secret[key]).decode() if key else variable["value"])
        return read_settings()


def test_with_everything_on_it_is_valid_and_every_pod_is_locked_down():
    objects = render(EVERYTHING, "image.pullSecrets={pull}", files=["production", "gpu"])
    assert {"Ingress", "ServiceMonitor", "PrometheusRule", "Job", "StatefulSet"} <= {kind for kind, _ in objects}
    for kind in ("Deployment", "Service", "HorizontalPodAutoscaler", "PodDisruptionBudget", "NetworkPolicy"):
        assert all((kind, name) in objects for name in SERVICES)
    for (kind, _), it in objects.items():
        if not it["apiVersion"].startswith("monitoring.coreos.com"):
            kubernetes_validate.validate(it, KUBERNETES, strict=True)
        if kind in ("Deployment", "StatefulSet", "Job", "Pod"):
            pod = it["spec"].get("template", it)["spec"]
            assert pod["securityContext"]["runAsNonRoot"]
            assert pod["imagePullSecrets"] == [{"name": "pull"}]
            for each in pod["containers"] + pod.get("initContainers", []):
                assert each["securityContext"]["readOnlyRootFilesystem"]
                assert each["resources"]["requests"]


def test_gpu_values_move_only_the_two_gan_services():
    objects = render(files=["gpu"])
    for name in SERVICES:
        found = container(objects, name)
        signs = ["-cuda:" in found["image"], "nvidia.com/gpu" in found["resources"]["limits"]]
        assert [*signs, settings_of(objects, name).device == "cuda"] == [name in ("saliency", "gaze")] * 3


def test_values_reach_the_services_as_settings():
    values = f"auth.tenants.acme={{{'a' * 16},{'b' * 16}}},env.PAGESIGHT_ASSET_QUOTA_BYTES=10000000000"
    objects = render(values, "store.url=https://s3.example,store.accessKey=id,store.secretKey=secret")
    gateway, tree = settings_of(objects, "gateway"), settings_of(objects, "tree")
    assert [(tenant, key.get_secret_value()[0]) for tenant, key in gateway.api_keys] == [("acme", "a"), ("acme", "b")]
    assert (gateway.store, gateway.store_access_key, gateway.asset_quota_bytes) == ("https://s3.example", "id", 10**10)
    assert gateway.backends["tree"] == f"http://pagesight-tree-pods:{tree.port}"
    assert (tree.service_key, tree.api_keys, tree.store_access_key) == (gateway.service_key, [], "")
    assert not any(name == "minio" for _, name in objects)


def test_every_kind_of_model_can_be_rolled_out_to_the_service_that_loads_it(gateway):
    kinds = [path.parent.name for path in BUNDLED.glob("*/model.json")]
    objects = render(*(f"models.{kind}=v" for kind in kinds))
    for name, state in gateway.get("/v1/models").json()["services"].items():
        assert set(settings_of(objects, name).models) == set(state["models"])


def test_an_existing_secret_replaces_the_generated_one():
    objects = render("auth.existingSecret=ours")
    assert not any(kind == "Secret" for kind, _ in objects)
    assert set(re.findall(r'"secretKeyRef": {"name": "(.*?)"', json.dumps(list(objects.values())))) == {"ours"}


@pytest.mark.parametrize("value", ["services.gaze.replica=2", "auth.tenants.acme={short}", "models.salency=v"])
def test_a_misspelt_or_unsafe_value_is_refused(value):
    with pytest.raises(AssertionError, match="schema"):
        render(value)


def test_alerts_fire_when_they_should():
    assert "SUCCESS" in tool("promtool", "check", "rules", CHART / "files/alerts.yaml")
    assert "SUCCESS" in tool("promtool", "test", "rules", Path(__file__).with_name("alerts.test.yaml"))


def test_the_dashboard_and_alerts_ask_for_metrics_that_exist(tmp_path):
    panels = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
    queries = [target["expr"].replace("$__rate_interval", "5m") for panel in panels for target in panel["targets"]]
    asked = re.findall(r"pagesight_[a-z_]+", " ".join(queries) + (CHART / "files/alerts.yaml").read_text())
    assert {re.sub("_(total|bucket)$", "", name) for name in asked} <= {metric.name for metric in REGISTRY.collect()}
    rules = [{"record": f"panel{index}", "expr": query} for index, query in enumerate(queries)]
    (tmp_path / "panels.yaml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    assert "SUCCESS" in tool("promtool", "check", "rules", tmp_path / "panels.yaml")
