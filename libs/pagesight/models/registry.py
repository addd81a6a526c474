"""Models in the store, at `models/<kind>/<version>/`. A version is a hash of the content, so it never changes."""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from pagesight.errors import BadModel, NotFound
from pagesight.models.folder import BUNDLED, CARD, MANIFEST, Model
from pagesight.store import Entry, Store
from pagesight.store.base import is_name
from pagesight.store.folder import new_folder


def push(store: Store, model: Model) -> None:
    """Check a model and publish it. The manifest goes last, so a broken-off push publishes nothing."""
    files = {name: model.read(name) for name in model.manifest.files}
    files |= {name: (model.folder / name).read_bytes() for name in (CARD, MANIFEST)}
    for name, data in files.items():
        store.put(f"models/{model.manifest.kind}/{model.version}/{name}", data)


def pull(store: Store, kind: str, version: str, folder: Path) -> Model:
    """Copy a stored model into a new folder, and check it against its version and checksums."""
    source = f"models/{kind}/{version}"
    try:
        manifest = store.get(f"{source}/{MANIFEST}")
    except NotFound:
        raise NotFound(
            f"The store has no {kind} model {version!r}.", fix="`pagesight models list` shows what it has."
        ) from None
    with new_folder(folder) as draft:
        (draft / MANIFEST).write_bytes(manifest)
        model = Model.open(draft, kind)
        if model.version != version:
            raise BadModel(f"The manifest of {kind} model {version} has been changed.", fix="Push the model again.")
        for name in (*model.manifest.files, CARD):
            (draft / name).write_bytes(store.get(f"{source}/{name}"))
        _check_files(model)
    return Model.open(folder, kind)


def stored(store: Store) -> list[tuple[str, str, Entry]]:
    """The kind, version and manifest's entry of every published model."""
    manifests = [(entry.key.split("/"), entry) for entry in store.list("models") if entry.name == MANIFEST]
    return [(parts[1], parts[2], entry) for parts, entry in manifests]


def choose(kind: str, choice: str | None, store: Callable[[], Store]) -> Model:
    """The model for a setting's value: bundled without one, else a folder, else a version in the store."""
    if not choice:
        return Model.bundled(kind)
    folder = Path(choice).expanduser()
    if folder.is_dir() or not is_name(choice):
        return _check_files(Model.open(folder, kind))
    scratch = Path(tempfile.mkdtemp(prefix="pagesight-model-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return pull(store(), kind, choice, scratch / kind)


def check_kinds(kinds: Iterable[str]) -> None:
    """Refuse a misspelt kind, which would leave the bundled model serving unnoticed."""
    known = sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))
    for kind in kinds:
        if kind not in known:
            raise BadModel(f"PAGESIGHT_MODELS names {kind!r}, which is no kind of model.", fix=f"Use one of {known}.")


def _check_files(model: Model) -> Model:
    for name in model.manifest.files:
        model.read(name)
    return model
