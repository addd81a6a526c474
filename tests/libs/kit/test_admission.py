import asyncio

from pagesight.kit import admission
from prometheus_client import REGISTRY


def gauge(name):
    return REGISTRY.get_sample_value(f"pagesight_{name}", {"service": "gateway"})


def test_a_full_service_refuses_at_once_stays_healthy_and_recovers(toy):
    async def scenario():
        async with toy(max_requests=3, workers=1) as it:
            held = [asyncio.create_task(it.http.post(f"/v1/work/{n}")) for n in range(3)]
            await it.until(lambda: it.started and gauge("queue_depth") == 2)
            refused = await it.http.post("/v1/work/late")
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert refused.json()["code"] == "overloaded"
            assert (await it.http.get("/readyz")).status_code == 200
            it.release.set()
            assert [reply.status_code for reply in await asyncio.gather(*held)] == [200] * 3
            assert (await it.http.post("/v1/work/again")).status_code == 200
            assert (gauge("queue_depth"), gauge("requests_in_flight")) == (0, 0)

    asyncio.run(scenario())


def test_a_body_past_the_limit_is_refused_while_it_streams(toy):
    async def scenario():
        taken = []

        async def endless():
            while True:
                taken.append(100)
                yield b"x" * 100

        async with toy(limits={"body_bytes": 1000}) as it:
            declared = await it.http.post("/v1/size", content=endless(), headers={"content-length": "1001"})
            assert (declared.status_code, taken) == (413, [])
            assert (await it.http.post("/v1/size", content=endless())).json()["code"] == "too_large"
            assert sum(taken) == 1100
            for _ in range(admission.FULL_BODIES_HELD + 1):  # Each gives its memory back.
                assert (await it.http.post("/v1/size", content=b"x" * 1000)).json() == 1000

    asyncio.run(scenario())


def test_a_flood_of_json_values_is_refused_but_commas_in_text_are_not_values(toy):
    async def scenario():
        async with toy(limits={"json_values": 10}) as it:
            bodies = ([0] * 10, ['a\\", b, \\' * 50] * 10, [0] * 12, [{"a": 0, "b": ""}] * 6)
            assert [(await it.http.post("/v1/size", json=body)).status_code for body in bodies] == [200, 200, 413, 413]

    asyncio.run(scenario())


def test_waiting_bodies_are_bounded_in_all(toy):
    async def scenario():
        async with toy(limits={"body_bytes": 1000}, workers=4) as it:
            held = [asyncio.create_task(it.http.post(f"/v1/work/{n}", content=b"x" * 1000)) for n in range(4)]
            await it.until(lambda: len(it.started) == 4)
            assert (await it.http.post("/v1/size", content=b"x")).status_code == 503
            it.release.set()
            await asyncio.gather(*held)

    asyncio.run(scenario())


def test_a_stalled_upload_gives_up_its_place(toy, monkeypatch):
    async def stalling():
        yield b"x"
        await asyncio.Event().wait()

    async def scenario():
        async with toy() as it:
            assert (await it.http.post("/v1/size", content=stalling())).json()["code"] == "upload_stalled"

    monkeypatch.setattr(admission, "STALL_SECONDS", 0.01)
    asyncio.run(scenario())


def test_a_job_still_waiting_at_its_deadline_never_runs(toy):
    async def scenario():
        async with toy(workers=1) as it:
            first = asyncio.create_task(it.http.post("/v1/work/first"))
            await it.until(lambda: it.started)
            late = await it.http.post("/v1/work/late", headers={"x-timeout-ms": "50"})
            assert (late.status_code, late.json()["code"]) == (504, "deadline_exceeded")
            it.release.set()
            await first
            await it.http.post("/v1/work/last")
            assert (it.started, gauge("queue_depth")) == (["first", "last"], 0)

    asyncio.run(scenario())


def test_work_stops_when_its_caller_leaves(toy):
    async def scenario():
        async with toy() as it:
            inbox, outbox = asyncio.Queue(), asyncio.Queue()
            inbox.put_nowait({"type": "http.request"})
            scope = {"type": "http", "method": "POST", "path": "/v1/work/a", "query_string": b""}
            call = asyncio.create_task(it.app(scope | {"headers": [(b"host", b"localhost")]}, inbox.get, outbox.put))
            await it.until(lambda: it.started)
            inbox.put_nowait({"type": "http.disconnect"})
            await call
            await it.until(lambda: it.abandoned == ["a"])
            assert outbox.empty()
            assert gauge("requests_in_flight") == 0

    asyncio.run(scenario())
