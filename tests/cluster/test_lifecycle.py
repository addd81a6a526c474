"""`make cluster-faults`: training, rolling a model out and back, and losing MinIO."""

import io
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from pagesight.api.example import PAGE
from pagesight.errors import Unavailable
from pagesight.models import Model, registry
from pagesight.settings import Settings
from pagesight.store import open_store
from PIL import Image, ImageDraw

pytestmark = pytest.mark.faults
TINY_TRAINING = "saliency,--data=data,--out=model,--encoder=tiny,--epochs=1,--adversarial-epochs=1,--batch=2"
MOST_UPLOADS = 200


@pytest.fixture(scope="module")
def release(install):
    with install() as release:
        yield release


@contextmanager
def store_settings(release):
    with release.forward("minio") as url:
        keys = {f"store_{kind}_key": release.secret(f"store-{kind}-key") for kind in ("access", "secret")}
        yield {"store": url} | keys


def served(release):
    """The saliency model that answers, once old pods are gone."""
    release.settle()
    with release.client() as client:
        version = client.saliency(client.export(design=PAGE, format="png")).models["saliency"]
        assert client.models().models["saliency"] == version
        return version


@pytest.fixture
def eye_tracking(tmp_path):
    """Made-up pages on which everyone looks at the one red square."""
    (tmp_path / "images").mkdir()
    pages, fixations = ["page,width,height,split"], ["page,viewer,x,y,duration_ms"]
    for page in range(6):
        image, left = Image.new("RGB", (320, 180), "white"), 20 + 40 * page
        ImageDraw.Draw(image).rectangle((left, 60, left + 40, 100), "red")
        image.save(tmp_path / f"images/{page}.png")
        pages.append(f"{page},320,180,{'train' if page else 'val'}")
        fixations += [f"{page},{viewer},{left + 10 * step},80,200" for viewer in range(3) for step in range(4)]
    (tmp_path / "pages.csv").write_text("\n".join(pages))
    (tmp_path / "scanpaths.csv").write_text("\n".join(fixations))
    return tmp_path


def test_a_job_trains_a_model_that_one_upgrade_rolls_out_and_another_rolls_back(release, eye_tracking):
    with store_settings(release) as settings:
        environment = os.environ | {f"PAGESIGHT_{name.upper()}": value for name, value in settings.items()}
        command = [sys.executable, "-m", "pagesight", "datasets", "push", "squares", eye_tracking]
        subprocess.run(command, env=environment, check=True)
    job = release.template("training-job.yaml", "training.dataset=squares", f"training.args={{{TINY_TRAINING}}}")
    name = release.kubectl("create", "-oname", "-f-", stdin=job).strip()
    release.kubectl("wait", "--for=condition=Complete", name, "--timeout=240s")
    version = re.search(r"\S+-[0-9a-f]{12}", release.kubectl("logs", name, "--container=publish"))[0]

    release.upgrade(f"models.saliency={version}")
    assert served(release) == version != Model.bundled("saliency").version
    release.upgrade("models.saliency=")
    assert served(release) == Model.bundled("saliency").version


def test_a_corrupt_model_never_becomes_ready_and_the_old_pod_serves_on(release):
    model = Model.bundled("gaze")
    with store_settings(release) as settings:
        store = open_store(Settings(**settings))
        registry.push(store, model)
        store.put(f"models/gaze/{model.version}/{next(iter(model.manifest.files))}", b"cut short")
    [old] = release.pods("gaze")
    release.upgrade(f"models.gaze={model.version}", wait=False)
    release.kubectl("wait", "--for=jsonpath={.status.replicas}=2", "deployment/pagesight-gaze", "--timeout=60s")
    [new] = (
        pod["metadata"]["name"] for pod in release.pods("gaze") if pod["metadata"]["uid"] != old["metadata"]["uid"]
    )
    ended = "{.status.containerStatuses[0].lastState.terminated.%s}"
    release.kubectl("wait", f"--for=jsonpath={ended % 'exitCode'}=3", f"pod/{new}", "--timeout=120s")
    assert "does not match its checksum" in release.kubectl("get", "pod", new, f"-ojsonpath={ended % 'message'}")
    with release.client() as client:
        assert client.gaze(client.export(design=PAGE, format="png"), viewers=1).paths
    release.upgrade("models.gaze=")


def noise(seed):
    pixels, buffer = np.random.default_rng(seed).integers(0, 256, (600, 600, 3), np.uint8), io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=0)
    return buffer.getvalue()


def test_stored_objects_survive_minio_and_other_calls_do_not_need_it(release):
    with release.client() as client:
        style = client.learn_style(references=[client.references(count=1).references[0].id])
        sent, confirmed, writing = set(), set(), threading.Event()

        def upload_until_it_fails():
            with suppress(Unavailable):
                for seed in range(MOST_UPLOADS):
                    sent.add(data := noise(seed))
                    client.upload_asset(data)
                    confirmed.add(data)
                    writing.set()

        (uploader := threading.Thread(target=upload_until_it_fails)).start()
        assert writing.wait(60)
        release.kubectl("scale", "statefulset/pagesight-minio", "--replicas=0")
        release.kubectl("delete", "pod", "pagesight-minio-0", "--grace-period=1", "--ignore-not-found")
        uploader.join()
        assert len(confirmed) < len(sent)

        with pytest.raises(Unavailable, match="store"):
            client.style(style.id)
        assert client.layouts(design=PAGE, count=1).layouts
        assert client.analysis(client.export(design=PAGE, format="png")).paths

        release.kubectl("scale", "statefulset/pagesight-minio", "--replicas=1")
        release.settle()
        client.retries = 5  # The Service learns of the new pod a moment after it is ready.
        assert client.style(style.id).weights == style.weights
        assert confirmed <= {client.asset(asset.id) for asset in client.assets().assets} <= sent
