"""The deployment under test, its contracts, and a tour of every call.

With `--url`, these tests call a deployment of yours. They delete only what they stored, and never call the purge.
"""

import json
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest
import schemathesis
from pagesight.client import Client, Page
from pagesight.design import Design
from pagesight.kit.inprocess import running
from pagesight.settings import SERVICES, Settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def contracts():
    documents = {name: json.loads((ROOT / "proto" / f"{name}.json").read_text("utf-8")) for name in SERVICES}
    return {name: schemathesis.openapi.from_dict(document) for name, document in documents.items()}


@pytest.fixture(scope="session")
def deployment(request, outer_environment, gateway):
    """An httpx client for each service that can be reached: those named on the command line, or else all, locally."""
    urls = dict(pair.split("=", 1) for pair in request.config.getoption("--service-url"))
    urls |= {"gateway": url} if (url := request.config.getoption("--url")) else {}
    with ExitStack() as stack:
        if not urls:
            others = {name: stack.enter_context(running(name, Settings())) for name in SERVICES[1:]}
            yield {"gateway": gateway} | others
            return
        clients = {}
        for name, url in urls.items():
            key = outer_environment.get("PAGESIGHT_API_KEY" if name == "gateway" else "PAGESIGHT_SERVICE_KEY")
            clients[name] = stack.enter_context(Client(url, key)).http
        yield clients


@contextmanager
def recording(http: httpx.Client):
    replies = []

    def keep(reply):
        reply.read()
        reply.request.read()
        replies.append(reply)

    http.event_hooks["response"].append(keep)
    try:
        yield replies
    finally:
        http.event_hooks["response"].remove(keep)


def _tour(http):
    image = ROOT / "examples/page.png"
    design = Design.model_validate_json((ROOT / "examples/landing.json").read_bytes())
    draft = Design.model_validate_json((ROOT / "examples/rough-draft.json").read_bytes())
    client = Client(http=http)
    with recording(http) as replies:
        assert {state.status for state in client.models().services.values()} == {"ready"}
        assert client.token(seconds=60).token

        assert sum(map(sum, client.saliency(image).map)) == pytest.approx(1, abs=1e-3)
        assert client.saliency_file(design, format="overlay").startswith(b"\x89PNG")
        assert len(client.gaze(image, viewers=3, seed=1).paths) == 3
        assert client.gaze_file(image, viewers=3, format="gaze")
        assert "cta" in {element.id for element in client.analysis(Page(image, design)).elements}
        assert b"<html" in client.analysis_file(design, format="html")
        assert [it.name for it in client.comparison({"A": design, "B": draft}, viewers=8).variants] == ["A", "B"]

        assert set(client.tree(design=design).parents) == {element.id for element in design.elements}
        layout = client.layouts(design=design, count=2, seed=1).layouts[0]
        assert client.layouts(design=draft, mode="tidy").layouts
        assert list(client.stream_layouts(design=design, mode="tidy", count=1, goals={"focus": ["cta"]}))[-1].layouts
        assert b'data-id="cta"' in client.export(design=layout.design, format="html")
        assert b"<svg" in client.export(design=design, format="svg")
        assert client.import_figma(ROOT / "examples/figma.json").design.elements

        asset = client.upload_asset(client.export(design=layout.design, format="png", scale=0.1))
        assert asset.id in {listed.id for listed in client.assets().assets}
        assert client.asset(asset.id).startswith(b"\x89PNG")
        client.delete_asset(asset.id)

        match = client.search_references(design=design, count=2, source="library").references[0]
        assert client.reference(match.id).design.elements
        assert client.references(count=2).total > 2
        http.get(match.preview).raise_for_status()
        client.delete_reference(client.add_reference(design=draft, name="Contract test").id)

        style = client.learn_style(references=[match.id], name="Contract test")
        assert client.style(style.id).weights == style.weights
        assert style.id in {listed.id for listed in client.styles().styles}
        assert client.layouts(design=design, count=1, style=style.id).layouts
        client.delete_style(style.id)
    return replies


@pytest.fixture(scope="session")
def tour():
    """`tour(http)` makes every call through the typed client, checks what comes back, and returns the replies."""
    return _tour
