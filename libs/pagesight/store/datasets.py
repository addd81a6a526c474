"""Data sets in the store: any folder of files, kept by content under `datasets/<name>/`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pagesight.errors import InvalidInput, NotFound
from pagesight.store.base import Store, is_name
from pagesight.store.folder import new_folder
from pagesight.store.shelf import content_id

INDEX = "index.json"
Progress = Callable[[Sequence[Any]], Iterable[Any]]


class Index(BaseModel, frozen=True):
    format: Literal[1] = 1
    files: dict[str, str]
    """The content id of each file, by its path inside the data set."""
    bytes: int


def push(store: Store, name: str, folder: Path, *, replace: bool = False, progress: Progress = iter) -> Index:
    """Publish a folder, less its hidden files. What is there already is not sent again, and the index goes last."""
    root = _root(name)
    inside = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = sorted(path for path in inside if not any(part.startswith(".") for part in path.parts))
    if not paths:
        raise InvalidInput(f"{folder} is not a folder with files in it.")
    index = Index(
        files={path.as_posix(): content_id((folder / path).read_bytes()) for path in paths},
        bytes=sum((folder / path).stat().st_size for path in paths),
    )
    present = {entry.name for entry in store.list(root)}
    if INDEX in present and not replace and read_index(store, name) != index:
        raise InvalidInput(
            f"The store already has a different data set called {name!r}.", fix="Choose a new name, or pass --replace."
        )
    for path, content in progress(list(index.files.items())):
        if content not in present:
            store.put(f"{root}/{content}", (folder / path).read_bytes())
    store.put(f"{root}/{INDEX}", index.model_dump_json().encode())
    return index


def pull(store: Store, name: str, folder: Path, *, progress: Progress = iter) -> Index:
    """Copy a data set into a new folder, checking every file."""
    index = read_index(store, name)
    with new_folder(folder) as draft:
        for path, content in progress(list(index.files.items())):
            data, target = store.get(f"{_root(name)}/{content}"), (draft / path).resolve()
            if content_id(data) != content or not target.is_relative_to(draft.resolve()):
                raise InvalidInput(f"{path!r} of data set {name!r} is damaged.", fix="Push it under a new name.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    return index


def read_index(store: Store, name: str) -> Index:
    try:
        return Index.model_validate_json(store.get(f"{_root(name)}/{INDEX}"))
    except NotFound:
        raise NotFound(
            f"The store has no data set {name!r}.", fix="`pagesight datasets list` shows what it has."
        ) from None
    except ValidationError as error:
        raise InvalidInput(f"The index of data set {name!r} is damaged, or is from a newer release.") from error


def names(store: Store) -> list[str]:
    return [entry.key.split("/")[1] for entry in store.list("datasets") if entry.name == INDEX]


def _root(name: str) -> str:
    if not is_name(name):
        raise InvalidInput(f"{name!r} cannot name a data set.", fix="Use letters, digits, '_', '-' and '.'.")
    return f"datasets/{name}"
