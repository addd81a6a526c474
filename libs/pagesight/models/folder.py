"""A model is a folder: `model.json`, `CARD.md`, and the files whose checksums the manifest lists."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from pagesight.errors import BadModel

BUNDLED = Path(__file__).parent / "bundled"
MANIFEST = "model.json"
CARD = "CARD.md"
FileName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Manifest(BaseModel, frozen=True):
    format: Literal[1] = 1
    kind: str
    """The job it does, such as `saliency`."""
    architecture: str
    files: dict[FileName, str]
    """SHA-256 by file name."""
    settings: dict[str, Any]
    """What its predictor needs to know, such as the input size."""

    @property
    def version(self) -> str:
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()
        return f"{self.architecture}-{digest[:12]}"


@dataclass(frozen=True)
class Model:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path, kind: str | None = None) -> Self:
        """Read a model's manifest. With a `kind`, any other kind is refused."""
        try:
            manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except (OSError, ValidationError) as error:
            raise BadModel(f"{folder} is not a model folder: {error}") from error
        if kind not in (None, manifest.kind):
            raise BadModel(f"{folder} holds a {manifest.kind} model, not a {kind} model.")
        return cls(folder, manifest)

    @classmethod
    def bundled(cls, kind: str) -> Self:
        return cls.open(BUNDLED / kind, kind)

    @property
    def version(self) -> str:
        return self.manifest.version

    def read(self, name: str) -> bytes:
        """A file's bytes, checked against the manifest."""
        try:
            data = (self.folder / name).read_bytes()
        except OSError as error:
            raise BadModel(f"Model {self.version} lacks {name}.") from error
        if hashlib.sha256(data).hexdigest() != self.manifest.files.get(name):
            raise BadModel(f"{name} of model {self.version} does not match its checksum.")
        return data


def write_model(
    folder: Path, kind: str, architecture: str, files: Mapping[str, bytes], settings: Mapping[str, Any], card: str
) -> Model:
    folder.mkdir(parents=True, exist_ok=True)
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    manifest = Manifest(kind=kind, architecture=architecture, files=checksums, settings=dict(settings))
    for name, data in files.items():
        (folder / name).write_bytes(data)
    (folder / CARD).write_text(card, encoding="utf-8")
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return Model.open(folder, kind)
