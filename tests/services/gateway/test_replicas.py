"""Spreading and retries, over a mock network in which a replica's name says how it behaves."""

import asyncio
import socket
from collections import Counter

import httpx
import pytest
from pagesight_gateway import replicas
from pagesight_gateway.replicas import Spreading


class Network:
    def __init__(self, addresses, fallback=None):
        self.addresses, self.seen = addresses, []
        transport = Spreading("tree", httpx.URL("http://tree"), fallback, httpx.MockTransport(self.answer))
        transport.replicas.resolve = self.resolve
        self.http = httpx.AsyncClient(transport=transport, base_url="http://tree")

    async def resolve(self):
        if isinstance(self.addresses, Exception):
            raise self.addresses
        return self.addresses

    async def answer(self, request):
        self.seen.append(name := request.url.host)
        await asyncio.sleep(0)
        if name.startswith("gone"):
            raise httpx.ConnectError("refused")
        if name.startswith("dying"):
            raise httpx.ReadError("reset")
        return httpx.Response(503 if name.startswith("full") else 200, content=request.content)

    async def post(self):
        return await self.http.post("/v1/trees", files={"image": b"pixels"})

    def call(self, times=1):
        async def in_turn():
            return [await self.post() for _ in range(times)]

        return asyncio.run(in_turn())


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(replicas, "BACKOFF_SECONDS", 0)
    monkeypatch.setattr(replicas, "PENALTY_SECONDS", 600)


def test_requests_at_the_same_time_are_shared_evenly():
    network = Network(["a", "b", "c"], fallback="service")

    async def together():
        await asyncio.gather(*(network.post() for _ in range(12)))

    asyncio.run(together())
    assert Counter(network.seen) == {"a": 4, "b": 4, "c": 4}


def test_a_new_replica_gets_work_and_a_removed_one_does_not(monkeypatch):
    monkeypatch.setattr(replicas, "LOOKUP_SECONDS", 0)
    network = Network(["a", "b"])
    network.call()
    network.addresses = ["b", "c"]
    network.call(60)
    assert set(network.seen[5:]) == {"b", "c"}


@pytest.mark.parametrize("fault", ["gone", "dying", "full"])
def test_a_bad_replica_is_hidden_by_a_retry_with_the_whole_body(fault):
    network = Network([fault, "a"])
    assert all(reply.status_code == 200 and b"pixels" in reply.content for reply in network.call(40))
    assert network.seen.count(fault) == 1 or fault == "full"


def test_when_all_are_full_each_is_asked_once():
    network = Network(["full1", "full2"], fallback="service")
    assert network.call()[0].status_code == 503
    assert sorted(network.seen) == ["full1", "full2"]


def test_a_request_that_kills_replicas_gets_two_of_them_at_most():
    network = Network(["dying1", "dying2", "dying3"])
    with pytest.raises(httpx.ReadError):
        network.call()
    assert len(network.seen) == 2


def test_stale_dns_falls_back_to_the_other_host():
    assert Network([f"gone{n}" for n in range(8)], fallback="service").call()[0].status_code == 200


def test_known_replicas_outlive_a_fault_in_dns(monkeypatch):
    monkeypatch.setattr(replicas, "LOOKUP_SECONDS", 0)
    network = Network(["a"])
    network.call()
    network.addresses = socket.gaierror(socket.EAI_AGAIN, "timed out")
    assert [reply.status_code for reply in network.call(5)] == [200] * 5


def test_with_a_service_and_the_store_down_the_rest_answer(serve):
    element = {"id": "a", "label": "text", "text": "Hi", "box": {"x": 0, "y": 0, "width": 90, "height": 20}}
    body = {"design": {"canvas": {"width": 200, "height": 200}, "elements": [element]}}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        http = serve(
            backends=dict.fromkeys(["layout", "saliency", "gaze"], url),
            store=url,
            store_access_key="a",
            store_secret_key="b",
        )
        assert [http.post(path, json=body).status_code for path in ("/v1/trees", "/v1/exports")] == [200, 200]
        missing = http.post("/v1/saliency", files={"image": b"never read"})
        assert (missing.status_code, missing.json()["detail"]) == (503, "The saliency service is not answering.")
        assert http.get("/v1/assets").json()["code"] == "store_unavailable"
        served = http.get("/v1/models").json()
    assert [name for name, state in served["services"].items() if state["status"] == "ready"] == ["tree"]
    assert "tree" in served["models"]
