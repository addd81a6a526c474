"""A store in a bucket of MinIO or any other S3 service."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import certifi
import urllib3
from minio import Minio
from minio.credentials.providers import IamAwsProvider
from minio.error import MinioException, S3Error

from pagesight.errors import NotFound, Unavailable
from pagesight.store.base import Entry, checked, missing

# The client's own defaults wait five minutes, five times; a caller should hear within seconds.
TIMEOUT = urllib3.Timeout(connect=1.0, read=15.0)
RETRIES = urllib3.Retry(total=2, backoff_factor=0.1, status_forcelist=(500, 502, 503, 504))
CONNECTIONS = 16


class BucketStore:
    """One S3 object per object. The bucket is made on the first write if it is missing."""

    def __init__(self, url: str, bucket: str, access_key: str, secret_key: str, region: str | None = None) -> None:
        """Nothing is sent yet. Without an access key, the machine's IAM role is used."""
        address = urlsplit(url)
        authorities = os.environ.get("SSL_CERT_FILE", certifi.where())
        self._bucket = bucket
        self._client = Minio(
            address.netloc,
            access_key=access_key,
            secret_key=secret_key,
            credentials=None if access_key else IamAwsProvider(),
            secure=address.scheme == "https",
            region=region,
            http_client=urllib3.PoolManager(
                timeout=TIMEOUT, retries=RETRIES, maxsize=CONNECTIONS, ca_certs=authorities
            ),
        )

    def put(self, key: str, data: bytes) -> None:
        """Write an object; S3 shows it only once the last byte has arrived."""
        try:
            self._upload(key, data)
        except NotFound:
            with _translated(key):
                try:
                    self._client.make_bucket(self._bucket)
                except S3Error as error:
                    if error.code != "BucketAlreadyOwnedByYou":  # Another replica was first.
                        raise
            self._upload(key, data)

    def get(self, key: str) -> bytes:
        """Read an object, or raise `NotFound`."""
        with _translated(key):
            response = self._client.get_object(self._bucket, key)
            try:
                return response.read()
            finally:
                response.close()
                response.release_conn()

    def stat(self, key: str) -> Entry:
        """Describe an object, or raise `NotFound`."""
        with _translated(key):
            return _entry(self._client.stat_object(self._bucket, key))

    def list(self, folder: str) -> list[Entry]:
        """Every object below `folder`, sorted by key."""
        with suppress(NotFound), _translated(folder):
            found = self._client.list_objects(self._bucket, f"{folder}/", recursive=True)
            return sorted(map(_entry, found), key=lambda entry: entry.key)
        return []

    def delete(self, key: str) -> None:
        """Remove an object if it is there."""
        with suppress(NotFound), _translated(key):
            self._client.remove_object(self._bucket, key)

    def _upload(self, key: str, data: bytes) -> None:
        with _translated(key):
            self._client.put_object(self._bucket, key, io.BytesIO(data), len(data))


def _entry(found: Any) -> Entry:
    return Entry(found.object_name, found.size, found.last_modified)


@contextmanager
def _translated(key: str) -> Iterator[None]:
    """Check `key`, and turn the client's errors into ours without naming internal hosts."""
    checked(key)
    try:
        yield
    except (MinioException, urllib3.exceptions.HTTPError) as error:
        code = error.code if isinstance(error, S3Error) else None
        if code in ("NoSuchKey", "NoSuchBucket"):
            raise missing(key) from None
        raise Unavailable(
            f"The store refused the request ({code})." if code else "The store is not answering.",
            code="store_unavailable",
            fix="Try again. If it lasts, check the S3 service and the PAGESIGHT_STORE settings.",
        ) from error
