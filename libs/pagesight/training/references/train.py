"""From measured pages to a model folder with the encoder, the library and its index."""

import gzip
import io
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pagesight.api.references import LIBRARY_PREFIX, Credit, Reference, preview_path
from pagesight.datasets import Page
from pagesight.layout.energies.masks import page_masks
from pagesight.layout.problem import Problem
from pagesight.layout.references.index import GRID, Index
from pagesight.layout.references.library import ENCODER_FILE, INDEX_FILE, PAGES_FILE
from pagesight.layout.styles.style import geometry
from pagesight.models import Model, Session, write_model
from pagesight.store.shelf import content_id
from pagesight.training import loop
from pagesight.training.export import to_onnx
from pagesight.training.references.autoencoder import Encoder, decoder
from pagesight.training.references.credits import credit_table, read_credited

BATCH, LEARNING_RATE = 32, 4e-3
SHIFT_CELLS = 3  # the input is shifted up or down by this much at most, and the target is not: codes forgive a shift
SAME_PAGE = 0.15  # nearer than this, two pages are one template's repeated screen, and the library keeps one
LIBRARY_PAGES = 4_000  # at most, picked by the seed: about 1.5 MB
ID_DIGITS = 12

CARD = """# Reference search

The seven-convolution encoder of an autoencoder over label and depth masks (Kikuchi et al. 2021, section 5.1), and a
library of {kept} pages with their codes. `pagesight train references` makes it.

It was trained for {epochs} epochs, seed {seed}, on {pages} screens of public website templates. Their labels and trees
come from rules, so some are wrong. It sees a page stretched to {grid[1]} by {grid[0]} cells, and neither wording nor
colour. docs/styles.md has the figures.

## Credits

The library holds geometry measured from these templates: boxes, labels, font sizes and trees. It holds none of their
text, images or code.

{credits}"""


def train_references(data: Sequence[Path], out: Path, epochs: int, seed: int, own: bool = False) -> Model:
    """Train on all the pages, and build the library from those whose geometry may be passed on."""
    pages, credited = read_credited(data, own)
    masks = torch.from_numpy(
        np.stack([page_masks(Problem.build(page.design), GRID).astype(np.float16) for page in pages])
    )
    encoder = _fit(masks, epochs, seed, out / "checkpoint.pt")
    graph = to_onnx(encoder, [{"masks": masks[:1].float()}, {"masks": masks[-1:].float()}], ["codes"], half=True)
    references, index = _library(credited, Session(graph), seed)
    lines = "".join(page.model_dump_json(exclude_none=True) + "\n" for page in references)
    stored = io.BytesIO()
    np.savez_compressed(
        stored,
        ids=[page.id for page in references],
        codes=index.codes.astype(np.float16),
        labels=index.labels,
        widths=index.widths,
    )
    files = {ENCODER_FILE: graph, INDEX_FILE: stored.getvalue(), PAGES_FILE: gzip.compress(lines.encode(), mtime=0)}
    credits = credit_table(page.credit for page in references if page.credit)
    card = CARD.format(kept=len(references), epochs=epochs, seed=seed, pages=len(pages), grid=GRID, credits=credits)
    return write_model(out, "references", "autoencoder7", files, {"seed": seed, "epochs": epochs}, card)


def _fit(masks: Tensor, epochs: int, seed: int, checkpoint: Path) -> Encoder:
    torch.manual_seed(seed)
    device, encoder = loop.best_device(), Encoder()
    network = torch.nn.Sequential(encoder, decoder()).to(device)
    batches = math.ceil(len(masks) / BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * batches)
    state: dict[str, loop.Stateful] = {"network": network, "optimiser": optimiser, "schedule": schedule}
    for epoch in loop.epochs(epochs, state, checkpoint, seed, f"masks {content_id(masks.numpy().tobytes())}"):
        losses = []
        for chosen in np.array_split(epoch.rng.permutation(len(masks)), batches):
            target = masks[chosen].to(device).float()
            if epoch.rng.random() < 0.5:  # a mirrored page is as good a lesson in shapes
                target = target.flip(3)
            shifted = target.roll(int(epoch.rng.integers(-SHIFT_CELLS, SHIFT_CELLS + 1)), dims=2)
            loss = functional.binary_cross_entropy_with_logits(network(shifted), target)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        epoch.status = f"loss {np.mean(losses):.4f}"
    encoder.cpu().eval()
    with torch.no_grad():
        codes = torch.cat([encoder(batch.float()) for batch in masks.split(BATCH)])
    spread = float((2 * codes.var(dim=0, correction=0).sum()).sqrt())  # the root mean square distance of two pages
    encoder.scale.fill_(1 / spread if spread else 1)
    return encoder


def _library(credited: Sequence[tuple[Page, Credit]], encoder: Session, seed: int) -> tuple[list[Reference], Index]:
    shapes = [geometry(Problem.build(page.design)) for page, _ in credited]
    index = Index.of(shapes, encoder)
    kept: list[int] = []
    for row in np.random.default_rng(seed).permutation(len(shapes)).tolist():
        if len(kept) < LIBRARY_PAGES and (index.take(kept).distances(index.take([row])) >= SAME_PAGE).all():
            kept.append(row)
    return [_reference(shapes[row], *credited[row]) for row in kept], index.take(kept)


def _reference(shape: Problem, page: Page, credit: Credit) -> Reference:
    """Its id follows its geometry, so it outlives a new training."""
    design = shape.design(shape.boxes)
    name = LIBRARY_PREFIX + content_id(design.model_dump_json(exclude_none=True).encode())[:ID_DIGITS]
    title = f"{page.page or page.name}, screen {page.screen + 1} at {page.canvas.width:g} px"
    return Reference(id=name, source="library", name=title, credit=credit, preview=preview_path(name), design=design)
