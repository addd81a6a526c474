import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[4] / "examples"


@pytest.fixture
def example():
    return lambda name: json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def suggest(gateway):
    """The layouts for a design, each as its canvas and its elements by id."""

    def ask(design, **options):
        reply = gateway.post("/v1/layouts", json={"design": design, **options})
        assert reply.status_code == 200, reply.text
        return [{"root": lay["canvas"]} | {e["id"]: e for e in lay["elements"]} for lay in reply.json()["layouts"]]

    return ask
