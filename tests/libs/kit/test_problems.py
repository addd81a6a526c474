import asyncio
import json
import logging

import pytest
from pagesight.kit.logs import JsonFormatter

JSON = {"content-type": "application/json"}


def design(element):
    return (
        '{"design": {"canvas": {"width": 400}, "elements": [{"id": "a", "label": "text", "text": "é"' + element + "}]}}"
    )


@pytest.fixture
def send(toy):
    async def once(method, path, **options):
        async with toy() as it:
            return await it.http.request(method, path, **options)

    return lambda *args, **options: asyncio.run(once(*args, **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_with_or_without_a_byte_order_mark(send, encoding):
    reply = send("POST", "/v1/echo", content=design("").encode(encoding), headers=JSON)
    assert reply.json()["design"]["elements"][0]["text"] == "é"


@pytest.mark.parametrize(
    ("body", "code", "field"),
    [
        (design(', "font_size": NaN'), "invalid_input", "design.elements[0].font_size"),
        (design(', "font_size": 1e999'), "invalid_input", "design.elements[0].font_size"),
        (design(', "meta": {"k": [-Infinity]}'), "invalid_input", "design.elements[0].meta"),
        (design(', "meta": "\\ud800"'), "invalid_input", "design.elements[0].meta"),
        (design(', "colour": "red"'), "unknown_field", "design.elements[0].colour"),
        (design(', "\\ud800": 1'), "invalid_input", "design.elements[0]"),
        (design(","), "invalid_json", ""),
        ("", "invalid_json", ""),
        ("[]", "invalid_input", ""),
    ],
)
def test_a_bad_body_gets_a_problem_that_names_the_field(send, body, code, field):
    reply = send("POST", "/v1/echo", content=body, headers=JSON)
    problem = reply.json()
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    assert problem["code"] == code
    assert problem.get("field", "").startswith(field)
    assert problem["fix"]
    assert problem["request_id"] == reply.headers["x-request-id"]


@pytest.mark.parametrize("body", [b"[" * 100_000, b'{"a": "\xff"}', b'{"seed": ' + b"9" * 5000 + b"}"], ids=len)
def test_json_that_no_parser_takes_is_the_callers_fault(send, body):
    assert send("POST", "/v1/echo", content=body, headers=JSON).json()["code"] == "bad_request"


def test_json_sent_as_a_form_is_told_its_content_type(send):
    reply = send("POST", "/v1/echo", content=design(""), headers={"content-type": "application/x-www-form-urlencoded"})
    assert "Content-Type: application/json" in reply.json()["fix"]


def test_a_query_parameter_is_named(send):
    assert send("POST", "/v1/echo?page=x", content=design(""), headers=JSON).json()["field"] == "page"


def test_an_unknown_path_or_method_is_a_problem_too(send):
    assert send("GET", "/v1/nothing").json()["code"] == "not_found"
    reply = send("GET", "/v1/echo")
    assert (reply.json()["code"], reply.headers["allow"]) == ("method_not_allowed", "POST")


def test_a_crash_is_logged_and_not_shown(send, caplog):
    reply = send("GET", "/v1/crash")
    assert (reply.status_code, reply.json()["code"]) == (500, "internal_error")
    assert "a secret" not in reply.text
    assert "a secret" in caplog.text


def test_ids_traces_and_deadlines_are_handed_on(send):
    sent = {"x-request-id": "abc-1", "traceparent": f"00-{'a' * 32}-{'b' * 16}-01", "tracestate": "k=v"}
    onward = send("GET", "/v1/onward", headers=sent | {"x-timeout-ms": "60000"}).json()
    assert 0 < int(onward.pop("x-timeout-ms")) <= 60_000
    assert onward == sent


def test_a_callers_text_reaches_no_header_log_or_metric(send, caplog):
    caplog.set_level(logging.INFO, "pagesight")
    headers = dict.fromkeys(["x-request-id", "traceparent", "tracestate", "x-timeout-ms"], "<oops>")
    assert "oops" not in send("GET", "/v1/onward?oops", headers=headers).text
    send("GET", "/v1/oops%0A")
    lines = [json.loads(JsonFormatter().format(record)) for record in caplog.records if record.msg == "request"]
    assert [(line["route"], line["status"]) for line in lines] == [("/v1/onward", 200), ("/v1/*", 404)]
    metrics = send("GET", "/metrics").text
    assert 'pagesight_requests_total{route="/v1/onward",service="gateway",status="200"}' in metrics
    assert "oops" not in metrics + str(lines)


def test_the_api_docs_need_no_other_host(send):
    page = send("GET", "/docs").text
    assert "://" not in page
    assert "SwaggerUIBundle" in send("GET", page.split('<script src="')[1].split('"')[0]).text
