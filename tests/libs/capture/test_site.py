from urllib.parse import urlsplit

import httpx
from pagesight.capture.site import LocalSite


def test_a_page_gets_its_folder_and_nearby_assets_but_no_other_file_or_host(tmp_path):
    (tmp_path / "site").mkdir()
    for name in ["site/a page.html", "site/app.js", "look.css", "secret.txt"]:
        (tmp_path / name).write_text(name)
    with LocalSite() as site, httpx.Client(base_url=site.proxy, trust_env=False) as client:
        address = urlsplit(site.address(tmp_path / "site", "a page.html"))

        def get(path, use, host=address.netloc):
            return client.get(str(path), headers={"host": host, "sec-fetch-dest": use}).text

        assert get(address.path, "document") == "site/a page.html"
        assert get("/app.js", "script") == "site/app.js"
        assert get(tmp_path / "look.css", "style") == "look.css"
        assert get(tmp_path / "look.css", "empty") == ""
        assert get(tmp_path / "secret.txt", "script") == get("/%2e%2e/secret.txt", "iframe") == ""
        assert get(address.path, "document", host="localhost") == ""
