import pytest

BANNER = {
    "canvas": {"width": 1366, "color": "white"},
    "elements": [
        {"id": "bar", "label": "container", "aspect_ratio": 18, "importance": 3, "color": "#14213d", "order": 0},
        {"id": 7, "label": "Text", "aspect_ratio": 4, "importance": 1, "lines": 1, "color": "white", "order": 1},
        {"id": "note", "label": "text", "text": "Hello", "parent": "root", "order": 2, "meta": {"mine": 1}},
    ],
}


@pytest.mark.parametrize(("method", "models"), [("default", {"tree"}), ("paper", {"tree", "tree-paper"})])
def test_gateway_answers_with_parents_order_confidences_and_models(gateway, method, models):
    reply = gateway.post("/v1/trees", json={"design": BANNER, "method": method}).raise_for_status().json()
    assert reply["parents"] == {"bar": "root", "7": "bar", "note": "root"}
    assert reply["order"] == ["bar", "7", "note"]
    assert reply["confidence"]["note"] == 1
    assert set(reply["models"]) == models


def test_service_alone_refuses_too_many_elements(serve):
    reply = serve("tree", limits={"elements": 2}).post("/v1/trees", json={"design": BANNER})
    assert (reply.status_code, reply.json()["code"]) == (422, "limit_exceeded")
