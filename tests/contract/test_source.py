"""This checkout's code keeps the contracts, and gives the same replies however it is deployed."""

import json
import re
from contextlib import ExitStack
from pathlib import Path

import httpx
import jsonschema_rs
import pytest
from pagesight.kit.compatibility import breaking_changes
from pagesight.kit.inprocess import InProcess
from pagesight.kit.proto import document
from pagesight.settings import BACKENDS, SERVICES

PROTO = Path(__file__).parents[2] / "proto"
TIMES_AND_TOKENS = re.compile(rb'"(created|expires_at|token)":"[^"]*"')


@pytest.mark.parametrize("name", SERVICES)
def test_proto_is_what_the_code_generates(name):
    assert json.loads((PROTO / f"{name}.json").read_text("utf-8")) == json.loads(document(name)), "Run `make proto`."


def test_nothing_breaks_a_caller_of_the_last_release():
    assert breaking_changes(json.loads((PROTO / "promised.json").read_bytes()), json.loads(document("gateway"))) == []


@pytest.fixture(scope="module")
def one_process(gateway, tour):
    """The tour's replies from a single process, and what its gateway exchanged with each service on the way."""
    exchanges, send = [], InProcess.handle_async_request

    async def recorded(transport, request):
        await request.aread()
        reply = await send(transport, request)
        await reply.aread()
        exchanges.append((transport.name, request, reply))
        return reply

    gateway.delete("/v1/tenant")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(InProcess, "handle_async_request", recorded)
        return tour(gateway), exchanges


@pytest.mark.parametrize("service", BACKENDS)
def test_the_gateway_and_each_service_keep_that_services_contract(one_process, contracts, service):
    exchanges = [(request, reply) for name, request, reply in one_process[1] if name == service]
    assert any(request.method == "POST" for request, _ in exchanges)
    components = contracts[service].raw_schema["components"]
    for request, reply in exchanges:
        operation = contracts[service].find_operation_by_path(request.method, request.url.path)
        described = operation.definition.raw
        assert set(request.url.params) <= {parameter["name"] for parameter in described.get("parameters", [])}
        if media_type := request.headers.get("content-type", "").partition(";")[0]:
            schema = described["requestBody"]["content"][media_type]["schema"]
            if media_type == "application/json":
                jsonschema_rs.validate(schema | {"components": components}, json.loads(request.content))
        documented = described["responses"][str(reply.status_code)]["content"][reply.headers["content-type"]]
        if reply.headers["content-type"] == "application/json":
            jsonschema_rs.validate(documented["schema"] | {"components": components}, reply.json())


def test_five_processes_with_minio_answer_byte_for_byte_as_one_does(one_process, spawn, minio, tour):
    key = {"service_key": "a-key-for-this-test"}
    with ExitStack() as stack:
        backends = {f"backends__{name}": stack.enter_context(spawn(name, **key)).url for name in BACKENDS}
        gateway = stack.enter_context(spawn(store_bucket="five", **backends, **minio, **key))
        five = tour(stack.enter_context(httpx.Client(base_url=gateway.url, timeout=120, trust_env=False)))
    for ours, theirs in zip(one_process[0], five, strict=True):
        told = [
            (reply.status_code, reply.headers.get("content-type"), TIMES_AND_TOKENS.sub(b"", reply.content))
            for reply in (ours, theirs)
        ]
        same = told[0] == told[1]  # Apart, since pytest takes minutes to explain a difference between megabytes.
        assert same, ours.request
