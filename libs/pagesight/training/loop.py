"""What every trainer shares: a device, seeding, a progress bar and checkpoints that resume."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from rich.progress import MofNCompleteColumn, Progress

from pagesight.errors import InvalidInput


class Stateful(Protocol):
    """A module, an optimiser or a scheduler."""

    def state_dict(self) -> Mapping[str, Any]: ...

    @property
    def load_state_dict(self) -> Callable[[Any], Any]: ...


@dataclass
class Epoch:
    index: int
    rng: np.random.Generator
    """Seeded by the run's seed and this epoch, as torch is, so a resumed run draws what an unbroken one would."""
    status: str = ""
    """Set it to show a loss or a score beside the progress bar."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def epochs(
    count: int, state: Mapping[str, Stateful], checkpoint: Path, seed: int, recipe: str, every: int = 1
) -> Iterator[Epoch]:
    """The epochs still to run, restoring `state` first and saving it after `every` of them and the last.

    `recipe` describes the data and options. A checkpoint made under another recipe is refused, not continued.
    Call `torch.manual_seed(seed)` before building the modules in `state`.
    """
    recipe = f"{recipe}, {count} epochs, seed {seed}"
    done = _restore(state, checkpoint, recipe) if checkpoint.exists() else 0
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), "{task.fields[status]}") as progress:
        task = progress.add_task(checkpoint.stem, total=count, completed=done, status="")
        for index in range(done, count):
            epoch = Epoch(index, np.random.default_rng([seed, index]))
            torch.manual_seed(int(epoch.rng.integers(2**62)))
            yield epoch
            if (index + 1) % every == 0 or index + 1 == count:
                _save(state, checkpoint, recipe, index + 1)
            progress.update(task, advance=1, status=epoch.status)


def _restore(state: Mapping[str, Stateful], checkpoint: Path, recipe: str) -> int:
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if saved["recipe"] != recipe:
        raise InvalidInput(
            f"{checkpoint} belongs to another run ({saved['recipe']}).",
            code="other_run",
            fix="Choose another output folder, or delete the checkpoint to start again.",
        )
    for name, part in state.items():
        part.load_state_dict(saved["state"][name])
    return int(saved["done"])


def _save(state: Mapping[str, Stateful], checkpoint: Path, recipe: str, done: int) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    parts = {name: part.state_dict() for name, part in state.items()}
    torch.save({"recipe": recipe, "done": done, "state": parts}, partial)
    partial.replace(checkpoint)
