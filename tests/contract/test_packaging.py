"""The wheel, and the pinned dependencies that each image installs beside it."""

import json
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
import yaml
from pagesight.settings import SERVICES

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
MOST_WEIGHT_BYTES = 40_000_000

# Starts a service from the unpacked wheel, with the network and every module outside its image's reach blocked.
ISOLATED = """
import json, sys
name, wheel, blocked = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
sys.path.insert(0, wheel)
sys.modules.update({module: None for module in blocked if module not in sys.modules})
def offline(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), arguments
sys.addaudithook(offline)
import pagesight.cli.main, pagesight.cli.serve, pagesight.kit.server
from pagesight.settings import Settings
pagesight.kit.server.create_app(name, Settings(preload=False)).state.service.start()
assert all(it.__file__.startswith(wheel) for key, it in sys.modules.items() if it and key.startswith("pagesight"))
"""


def name_of(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def pins(name):
    lines = (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()
    return {name_of(line): line.split()[0] for line in lines if not line.startswith("#")}


def group(name):
    items = PROJECT["dependency-groups"][name]
    return set().union(*({name_of(it)} if isinstance(it, str) else group(it["include-group"]) for it in items))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def test_a_plain_install_has_just_what_the_five_services_need():
    assert set(map(name_of, PROJECT["project"]["dependencies"])) == set().union(*map(group, SERVICES))


@pytest.mark.parametrize("name", [*SERVICES, "cuda", "dev"])
def test_each_group_is_pinned_to_the_versions_that_the_tests_run(name):
    tested = pins("dev")
    assert group(name) <= set(pins(name)), "Run `make lock`."
    assert all(tested.get(package, pin) == pin for package, pin in pins(name).items())


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_starts_from_the_wheel_offline_with_only_its_own_dependencies(wheel, tmp_path, name):
    allowed = {*pins(name), "pagesight"}
    blocked = [module for module, owners in packages_distributions().items() if not allowed & set(map(name_of, owners))]
    command = [sys.executable, "-c", ISOLATED, name, wheel, json.dumps(blocked)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_bundled_weights_stay_small(wheel):
    files = [path for path in (wheel / "pagesight/models/bundled").rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) <= MOST_WEIGHT_BYTES


def test_the_chart_names_this_release():
    assert yaml.safe_load((ROOT / "charts/pagesight/Chart.yaml").read_text())["appVersion"] == version("pagesight")
