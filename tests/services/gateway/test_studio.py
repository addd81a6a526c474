import re
from urllib.parse import urljoin

import pytest


def test_every_file_that_the_page_needs_is_served(gateway):
    pending, seen = ["/"], set()
    while pending:
        path = pending.pop()
        reply = gateway.get(path)
        assert reply.status_code == 200, path
        seen.add(path)
        if not path.endswith((".ttf", ".svg")):
            links = re.findall(r'(?:from "|src="|href="|url\()([\w./-]+\.\w+)[")]', reply.text)
            pending += {urljoin(path, link) for link in links} - seen - set(pending)
    assert {"/studio/js/canvas/gestures.js", "/studio/fonts/Inter.ttf"} < seen


def test_unchanged_file_is_not_sent_again(gateway):
    etag = gateway.get("/studio/js/main.js").headers["etag"]
    assert gateway.get("/studio/js/main.js", headers={"if-none-match": etag}).status_code == 304


@pytest.mark.parametrize("path", ["/studio/%2e%2e/app.py", "/studio/js", "/studio/missing.js"])
def test_only_the_studios_own_files_are_served(gateway, path):
    assert gateway.get(path).status_code == 404
