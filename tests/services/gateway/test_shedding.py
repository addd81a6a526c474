import asyncio

import pytest
from pagesight.errors import Unavailable
from pagesight_gateway import shedding


def test_calls_that_a_full_service_would_refuse_stop_at_the_door_until_there_is_room(monkeypatch):
    monkeypatch.setattr(shedding, "RISE_PER_SECOND", 0)
    reached, held = [], []

    async def service_with_two_places(scope, receive, send):
        reached.append(scope["path"])
        scope["route"] = object()
        if scope["path"] == "/v1/gaze":
            if len(held) == 2:
                raise Unavailable("The gaze service is full.", code="overloaded")
            held.append(asyncio.Event())
            await held[-1].wait()

    door = shedding.Shedding(service_with_two_places)

    async def start(path="/v1/gaze"):
        call = asyncio.create_task(door({"type": "http", "method": "POST", "path": path}, None, None))
        await asyncio.sleep(0)
        return call

    async def refused():
        with pytest.raises(Unavailable, match="The gaze service is full"):
            await (await start())

    async def scenario():
        first, _ = await start(), await start()
        for _ in range(10):
            await refused()
        await (await start("/v1/trees"))
        assert reached == ["/v1/gaze"] * 3 + ["/v1/trees"]

        held.pop(0).set()
        await first
        assert not (await start()).done()  # The place that came free is taken at once.

        monkeypatch.setattr(shedding, "RISE_PER_SECOND", 1e12)
        await refused()
        assert reached.count("/v1/gaze") == 5  # With time, the service is asked again.

    asyncio.run(scenario())
