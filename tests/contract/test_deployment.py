"""A deployment keeps the contracts in proto/."""

import json
from pathlib import Path

import pytest
import requests
from hypothesis import HealthCheck, Phase, given, settings
from pagesight.settings import SERVICES
from schemathesis import GenerationMode

PROTO = Path(__file__).parents[2] / "proto"
PURGE = "DELETE /v1/tenant"
EXAMPLES = 6  # For each call and mode. Few, since making up a design takes far longer than answering it.


def calls(service):
    paths = json.loads((PROTO / f"{service}.json").read_text("utf-8"))["paths"]
    return {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods} - {PURGE}


def pytest_generate_tests(metafunc):
    if "call" in metafunc.fixturenames:
        named = [pair.partition("=")[0] for pair in metafunc.config.getoption("--service-url")]
        named += ["gateway"] if metafunc.config.getoption("--url") else []
        pairs = [(service, call) for service in named or SERVICES for call in sorted(calls(service))]
        metafunc.parametrize(("service", "call"), pairs)


def test_every_call_answers_as_documented(deployment, contracts, tour):
    made = set()
    for reply in tour(deployment["gateway"]):
        operation = contracts["gateway"].find_operation_by_path(reply.request.method, reply.request.url.path)
        documented = operation.definition.raw["responses"][str(reply.status_code)].get("content", {})
        media_type = reply.headers.get("content-type", "").partition(";")[0]
        assert not reply.content or {media_type, media_type.split("/")[0] + "/*"} & set(documented), operation.label
        if media_type == "application/json":
            operation.validate_response(reply)
        made.add(operation.label)
    assert made == {call for call in calls("gateway") if " /v1/" in call}


@pytest.mark.parametrize("mode", GenerationMode, ids=lambda mode: mode.value)
def test_made_up_requests_get_documented_replies_and_no_server_error(deployment, contracts, service, call, mode):
    method, path = call.split()
    operation, http = contracts[service][path][method], deployment[service]
    if mode is GenerationMode.NEGATIVE and not (operation.query or operation.body):
        mode = GenerationMode.POSITIVE

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode))
    def holds(case):
        if isinstance(case.body, dict) and case.body.get("method") == "paper":
            del case.body["method"]  # It takes many seconds by design.
        reply = send(http, case)
        if reply.status_code == 201:
            http.delete(f"{path}/{reply.json()['id']}")
        assert reply.status_code < 500, reply.text
        assert reply.status_code not in (401, 403), reply.text
        if not reply.is_success:
            assert reply.headers["content-type"] == "application/problem+json"
        if "json" in reply.headers.get("content-type", ""):
            operation.validate_response(reply)

    holds()


def send(http, case):
    """Send with our own client, which holds the key and may be in-process."""
    options = case.as_transport_kwargs(base_url="http://localhost")
    made = requests.Request(**options).prepare()
    headers = {"content-type": made.headers["content-type"]} if "content-type" in made.headers else {}
    return http.request(made.method, made.path_url, content=made.body, headers=headers)
