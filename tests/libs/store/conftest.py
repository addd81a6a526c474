import uuid

import pytest
from pagesight.settings import Settings
from pagesight.store import open_store


@pytest.fixture(params=["folder", "minio"])
def store_settings(request, tmp_path):
    """Settings for an empty store of each kind. Neither its folder nor its bucket exists yet."""
    if request.param == "folder":
        return {"store": str(tmp_path / "store")}
    return request.getfixturevalue("minio") | {"store_bucket": uuid.uuid4().hex}


@pytest.fixture
def store(store_settings):
    return open_store(Settings(**store_settings))
