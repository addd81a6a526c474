import pytest
from pagesight.api.problems import RateLimited
from pagesight_gateway.tenants import RateLimit, sign

OLD, NEW, OTHER = "old-key-0123456789", "new-key-0123456789", "other-key-0123456789"
KEYS = f"acme:{OLD},acme:{NEW},other:{OTHER}"
FILE = {"file": b"GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;"}


def using(credential):
    return {"authorization": f"Bearer {credential}"}


@pytest.mark.parametrize("headers", [{}, using("wrong"), using(sign("", 2**33)), {"authorization": b"Bearer \xe9"}])
def test_the_api_needs_a_key_but_probes_and_docs_do_not(serve, headers):
    http = serve(api_keys=KEYS)
    reply = http.get("/v1/assets", headers=headers)
    assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
    assert all(http.get(path).status_code == 200 for path in ("/readyz", "/metrics", "/docs"))


def test_a_tenants_keys_share_its_objects_and_others_see_none(serve):
    http = serve(api_keys=KEYS)
    path = "/v1/assets/" + http.post("/v1/assets", files=FILE, headers=using(OLD)).json()["id"]
    assert http.get("/v1/assets", headers=using(OTHER)).json()["assets"] == []
    assert [http.request(verb, path, headers=using(OTHER)).status_code for verb in ("GET", "DELETE")] == [404, 404]
    assert http.delete("/v1/tenant", headers=using(OTHER)).json() == {"deleted": 0}
    assert http.get(path, headers=using(NEW)).content == FILE["file"]
    assert http.delete("/v1/tenant", headers=using(NEW)).json() == {"deleted": 1}
    assert http.get(path, headers=using(NEW)).status_code == 404


def test_a_token_works_on_any_replica_until_its_key_is_withdrawn(serve):
    token = serve(api_keys=KEYS).post("/v1/tokens", headers=using(OLD)).json()["token"]
    replica = serve(api_keys=KEYS)
    path = "/v1/assets/" + replica.post("/v1/assets", files=FILE, headers=using(token)).json()["id"]
    assert OLD not in token
    assert replica.get(path, headers=using(NEW)).status_code == 200
    for call in [("POST", "/v1/tokens"), ("GET", "/v1/assets"), ("DELETE", path), ("DELETE", "/v1/tenant")]:
        assert replica.request(*call, headers=using(token)).status_code == 403
    assert serve(api_keys=f"acme:{NEW}").get(path, headers=using(token)).status_code == 401


def test_a_token_expires_and_cannot_be_extended(serve):
    http, expired = serve(api_keys=KEYS), sign(OLD, 1_000_000_000)
    assert http.get("/v1/assets/x", headers=using(expired)).json()["code"] == "token_expired"
    assert http.get("/v1/assets/x", headers=using(expired.replace(".1", ".9", 1))).json()["code"] == "unauthorized"
    assert http.post("/v1/tokens", json={"seconds": 3601}, headers=using(OLD)).status_code == 422


def test_the_rate_limit_is_per_tenant(serve):
    http = serve(api_keys=KEYS, rate_limit=0.001)
    replies = [http.post("/v1/tokens", headers=using(key)) for key in (OLD, NEW, OTHER)]
    assert [reply.status_code for reply in replies] == [200, 429, 200]
    assert replies[1].headers["retry-after"] == "1"


def test_the_rate_limit_allows_a_burst_and_then_its_rate():
    limit, allowed = RateLimit(per_second=4), 0
    for tick in range(16 * 10 + 1):
        try:
            limit.spend("acme", now=tick / 16)
            allowed += 1
        except RateLimited:
            pass
    assert allowed == 8 + 4 * 10


def test_other_web_sites_cannot_use_a_server_without_keys(serve):
    http = serve()
    assert http.post("/v1/tokens", headers={"origin": "http://localhost"}).status_code == 200
    for headers in ({"origin": "https://site.example"}, {"origin": "null"}, {"host": "site.example"}, {"host": "["}):
        reply = http.post("/v1/tokens", headers=headers)
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers


def test_a_listed_origin_can_read_replies_and_errors(serve):
    http, origin = serve(api_keys=KEYS, origins="https://editor.example"), {"origin": "https://editor.example"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    for reply in (http.options("/v1/trees", headers=origin | asking), http.post("/v1/tokens", headers=origin)):
        assert reply.headers["access-control-allow-origin"] == origin["origin"]
    assert http.options("/v1/trees", headers={"origin": "https://site.example"} | asking).status_code == 400


def test_metrics_are_not_served_through_an_ingress(serve):
    assert serve().get("/metrics", headers={"x-forwarded-for": "client"}).status_code == 404


def test_another_service_answers_only_the_holder_of_the_service_key(serve):
    http = serve("tree", service_key=OLD)
    assert [http.post("/v1/trees", headers=using(key)).status_code for key in (NEW, OLD)] == [401, 422]
