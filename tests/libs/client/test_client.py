"""The clients against a mock server. tests/contract runs every call against the real one."""

import asyncio
import io
import json
import re
import subprocess
import sys

import httpx
import pytest
from pagesight.client import AsyncClient, Client, Page, exchange
from pagesight.design import Design
from pagesight.errors import CannotFit, InvalidInput, PageSightError, Unavailable

DESIGN = Design(canvas={"width": 400}, elements=[{"id": "a", "label": "text", "text": "Hi"}])


def problem(status, code, **more):
    body = {"title": "", "status": status, "code": code, "detail": "Why."} | more
    return httpx.Response(status, json=body, headers={"content-type": "application/problem+json", "retry-after": "0"})


class Bytewise(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, text):
        self.chunks = [bytes([byte]) for byte in text.encode()]

    def __iter__(self):
        return iter(self.chunks)

    async def __aiter__(self):
        for chunk in self.chunks:
            yield chunk


@pytest.fixture(params=["blocking", "async"])
def call(request, monkeypatch):
    """`call(replies, method, ...)` on either client. The requests that it sent are in `call.sent`."""
    monkeypatch.setattr(exchange, "FIRST_PAUSE_SECONDS", 0)

    async def wait(result):
        return [item async for item in result] if hasattr(result, "__aiter__") else await result

    def run(replies, name, *args, **kwargs):
        def answer(sent):
            run.sent.append(sent)
            if isinstance(reply := replies.pop(0), Exception):
                raise reply
            return reply

        run.sent = []
        options = {"transport": httpx.MockTransport(answer), "base_url": "http://localhost"}
        if request.param == "async":
            return asyncio.run(wait(getattr(AsyncClient(http=httpx.AsyncClient(**options)), name)(*args, **kwargs)))
        result = getattr(Client(http=httpx.Client(**options)), name)(*args, **kwargs)
        return list(result) if name.startswith("stream") else result

    return run


def test_a_busy_or_unreachable_server_is_tried_again(call):
    purged = httpx.Response(200, json={"deleted": 3, "added_by_a_newer_server": 1})
    assert call([problem(503, "overloaded"), httpx.ConnectError("refused"), purged], "purge").deleted == 3
    with pytest.raises(Unavailable, match="http://localhost did not answer"):
        call([httpx.ConnectError("refused")] * 3, "purge")


def test_a_problem_is_raised_as_the_server_raised_it(call):
    with pytest.raises(CannotFit) as raised:
        call([problem(422, "cannot_fit", elements=["a"], fix="Shrink it.")], "layouts", design=DESIGN, count=2)
    assert (raised.value.elements, raised.value.fix) == (["a"], "Shrink it.")
    assert json.loads(call.sent[0].content)["count"] == 2


def test_a_proxys_error_page_is_explained(call):
    with pytest.raises(PageSightError, match="502 Bad Gateway"):
        call([httpx.Response(502, text="<html>")], "models")


def test_a_mistake_is_raised_before_anything_is_sent(call):
    with pytest.raises(InvalidInput, match="cuont"):
        call([], "layouts", design=DESIGN, cuont=2)
    with pytest.raises(InvalidInput, match="returns data"):
        call([], "saliency", b"image", format="heatmap")
    with pytest.raises(InvalidInput, match="differ in kind"):
        call([], "comparison", {"a": Page(b"image", DESIGN), "b": b"image"})


def test_a_page_may_be_given_as_people_have_it(call, tmp_path):
    def part(page):
        call([httpx.Response(200)], "saliency_file", page)
        head, _, rest = call.sent[0].read().partition(b"\r\n\r\n")
        return re.search(rb' name="(\w+)"', head)[1], rest.rpartition(b"\r\n--")[0]

    text = DESIGN.model_dump_json(exclude_none=True)
    (tmp_path / "design").write_text(text, encoding="utf-8-sig")
    assert {part(page) for page in (DESIGN, json.loads(text), tmp_path / "design")} == {(b"design", text.encode())}
    assert part(b"pixels") == part(io.BytesIO(b"pixels")) == (b"image", b"pixels")
    with pytest.raises(InvalidInput, match="cannot be sent"):
        part(object())


def test_the_design_needs_no_keyword_and_the_url_may_end_in_v1(call):
    call([httpx.Response(200)], "export", DESIGN, format="svg")
    assert Design(**json.loads(call.sent[0].content)["design"]) == DESIGN
    with Client("http://localhost/pagesight/v1/") as client:
        assert client.http.base_url == "http://localhost/pagesight/"


@pytest.mark.parametrize("name", ["..", "../tenant", "a?b", ""])
def test_an_id_cannot_change_the_path(call, name):
    call([httpx.Response(204)], "delete_asset", name)
    folder, _, last = call.sent[0].url.raw_path.rpartition(b"/")
    assert (folder, bool(last), call.sent[0].url.query) == (b"/v1/assets", True, b"")


def test_events_are_read_however_they_are_cut(call):
    event = 'event: layouts\r\ndata: {"layouts": [],\r\ndata: "models": {"é": "%s"}}\r\n\r\n'
    text = ": ping\n\n" + event % 1 + event % 2
    replies = call([httpx.Response(200, stream=Bytewise(text))], "stream_layouts", design=DESIGN)
    assert [reply.models for reply in replies] == [{"é": "1"}, {"é": "2"}]
    failing = f"{text}event: error\ndata: {problem(422, 'cannot_fit').text}\n\n"
    with pytest.raises(CannotFit):
        call([httpx.Response(200, stream=Bytewise(failing))], "stream_layouts", design=DESIGN)


def test_the_client_imports_no_server_or_model_code():
    program = "import sys, pagesight.client; print(*{'fastapi', 'onnxruntime', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
