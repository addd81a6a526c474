"""The library of reference pages, and the search over it and a caller's own."""

import gzip
import io
from collections.abc import Sequence

import numpy as np

from pagesight.api.references import Match, Reference, ReferenceList, ReferenceSummary, SearchJob
from pagesight.errors import NotFound
from pagesight.layout.problem import Problem
from pagesight.layout.references.index import Index
from pagesight.models import Model, Runtime, Session

ENCODER_FILE, INDEX_FILE, PAGES_FILE = "encoder.onnx", "index.npz", "library.jsonl.gz"


class Library:
    """From a model folder of the kind `references`. Pages are parsed when asked for, so that it loads at once."""

    def __init__(self, model: Model, runtime: Runtime | None = None) -> None:
        self._encoder = Session(model.read(ENCODER_FILE), runtime)
        self._lines = gzip.decompress(model.read(PAGES_FILE)).splitlines()
        with np.load(io.BytesIO(model.read(INDEX_FILE))) as stored:
            self._index = Index(stored["codes"].astype(np.float32), stored["labels"], stored["widths"])
            self._rows = {name: row for row, name in enumerate(stored["ids"].tolist())}

    def __len__(self) -> int:
        return len(self._lines)

    def get(self, name: str) -> Reference:
        if name not in self._rows:
            raise NotFound(f"The library has no page {name[:80]!r}.", fix="Take an id from /v1/references.")
        return self._page(self._rows[name])

    def browse(self, offset: int, count: int) -> ReferenceList:
        pages = map(self._page, range(len(self))[offset : offset + count])
        summaries = [ReferenceSummary(**page.model_dump(exclude={"design"})) for page in pages]
        return ReferenceList(references=summaries, total=len(self))

    def search(self, job: SearchJob) -> list[Match]:
        """The nearest pages, nearest first."""
        query = Index.of([Problem.build(job.design)], self._encoder)
        found = self._nearest_own(query, job.own) if job.source != "library" else []
        if job.source != "own":
            distances = self._index.distances(query)
            found += [(distances[row], self._page(row)) for row in distances.argsort(kind="stable")[: job.count]]
        return [
            Match(**page.model_dump(exclude={"design"}), distance=round(float(distance), 3))
            for distance, page in sorted(found, key=lambda pair: pair[0])[: job.count]
        ]

    def _nearest_own(self, query: Index, own: Sequence[Reference]) -> list[tuple[float, Reference]]:
        if not own:
            return []
        index = Index.of([Problem.build(page.design) for page in own], self._encoder)
        return list(zip(index.distances(query).tolist(), own, strict=True))

    def _page(self, row: int) -> Reference:
        return Reference.model_validate_json(self._lines[row])
