"""One suite for the folder and for MinIO."""

import asyncio
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from pagesight.errors import InvalidInput, NotFound, Unavailable
from pagesight.settings import Settings
from pagesight.store import Shelf, open_store
from pagesight.store.shelf import purge


@pytest.mark.parametrize("data", [b"", bytes(range(256)), b"x" * 6_000_000], ids=["empty", "binary", "multipart"])
def test_an_object_comes_back_as_it_went_in(store, data):
    store.put("a/b", data)
    entry = store.stat("a/b")
    assert store.get("a/b") == data
    assert (entry.key, entry.name, entry.size) == ("a/b", "b", len(data))
    assert abs(entry.written - datetime.now(UTC)) < timedelta(minutes=2)


@pytest.mark.parametrize("used", [False, True])
def test_what_is_not_there_is_not_found_and_can_be_deleted(store, used):
    if used:
        store.put("a/b/c", b"1")
    for read in (store.get, store.stat):
        for key in ("a/other", "a/b", "a/b/c/d"):
            with pytest.raises(NotFound):
                read(key)
    store.delete("a/other")
    assert store.list("elsewhere") == []


def test_a_listing_is_deep_sorted_and_stops_at_the_folder(store):
    for key in ("t/acme/z", "t/acme/a/1", "t/acme2/a"):
        store.put(key, b"12")
    assert [(entry.key, entry.size) for entry in store.list("t/acme")] == [("t/acme/a/1", 2), ("t/acme/z", 2)]
    store.delete("t/acme/z")
    assert [entry.key for entry in store.list("t")] == ["t/acme/a/1", "t/acme2/a"]


@pytest.mark.parametrize("key", ["../x", "/x", "a//b", "a/../b", "a/.draft", "a\\b", "a\nb", "a b", "", "x" * 300])
def test_a_key_cannot_leave_the_store(store, key):
    for use in (store.get, store.stat, store.list, store.delete, lambda key: store.put(key, b"")):
        with pytest.raises(InvalidInput):
            use(key)


def test_first_writers_may_race(store):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda index: store.put(f"a/{index % 2}", b"same" * 1000), range(8)))
    assert [store.get(entry.key) for entry in store.list("a")] == [b"same" * 1000] * 2


# It dies once the folder's draft is written, or once the first of three parts is in the bucket.
DYING_WRITER = """
import os, minio
from pagesight.settings import Settings
from pagesight.store import open_store
upload = minio.Minio._upload_part
minio.Minio._upload_part = lambda *args, **kwargs: (upload(*args, **kwargs), os._exit(9))
os.fsync = lambda handle: os._exit(9)
open_store(Settings()).put("a/" + os.environ["NAME"], bytes(12_000_000))
"""


@pytest.mark.parametrize("name", ["old", "new"])
def test_a_writer_killed_midway_leaves_no_partial_object(store, store_settings, name):
    store.put("a/old", b"whole")
    environment = {f"PAGESIGHT_{key.upper()}": value for key, value in store_settings.items()} | {"NAME": name}
    assert subprocess.run([sys.executable, "-c", DYING_WRITER], env=os.environ | environment).returncode == 9
    assert {entry.key: store.get(entry.key) for entry in store.list("a")} == {"a/old": b"whole"}


def test_a_shelf_names_by_content_and_keeps_tenants_apart(store):
    async def scenario():
        ours, theirs = Shelf(store, "acme", "styles"), Shelf(store, "acme2", "styles")
        name = await ours.put(b"abc")
        assert name == "ba7816bf8f01cfea414140de5dae2223" == await ours.put(b"abc")  # SHA-256's own test vector
        assert store.get(f"tenants/acme/styles/{name}") == b"abc"
        for foreign in (name, f"../../acme/styles/{name}"):
            with pytest.raises(NotFound):
                await theirs.get(foreign)
        await theirs.put(b"other")
        assert purge(store, "acme") == 1
        assert (len(await ours.list()), len(await theirs.list())) == (0, 1)

    asyncio.run(scenario())


def test_a_bucket_that_is_down_is_unavailable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(Unavailable) as raised:
            open_store(Settings(store=url, store_access_key="a", store_secret_key="b")).get("a")
    assert raised.value.code == "store_unavailable"
    assert "127.0.0.1" not in raised.value.detail


def test_wrong_credentials_are_not_mistaken_for_an_empty_store(minio):
    with pytest.raises(Unavailable, match="SignatureDoesNotMatch"):
        open_store(Settings(**minio | {"store_secret_key": "wrong"})).list("a")
