"""The light gaze generator: a distribution over the next fixation, given the page and the path so far.

The chance of a cell is the product of three things, each steered by a recurrent state: how well what is there
matches what the viewer now seeks, how likely the saccade to it is, and whether it was visited a moment ago.
Places are fractions of the screen; "cells" are those of `CELLS`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.attention.gaze import NOWHERE, REMEMBERED, THUMBNAIL
from pagesight.attention.saliency import GRID
from pagesight.training.gaze.durations import Durations
from pagesight.training.vision.encoders import Encoder, Pretrained
from pagesight.training.vision.network import PageNetwork

ROWS, COLUMNS = CELLS = GRID[0] // 2, GRID[1] // 2
PARTS = 4  # a cell is split this many times each way, so that short saccades keep their direction
STATE, KEY, CONTENT = 128, 24, 16  # the widths of the state, of what it seeks, and of what it reads at a fixation
SACCADES = 8  # Gaussian components, from a step along a line of text to a jump across the screen
MEMORY_RADII = (1.2, 4.0)  # cells: the very spot, and its neighbourhood
NUMBERED_STEPS = 16  # later steps are all alike
MOST_SETS = 8  # data sets in one run; each has its own manner of moving, and the first one's is served
FAINTEST = 0.01  # of an even map's density; anything fainter reads the same
BARRED = -1e4  # the logit of a cell in a bar
DROPOUT = 0.15


class PageReading(NamedTuple):
    keys: Tensor
    """(pages, KEY, cells), matched against what each viewer seeks."""
    base: Tensor
    """(pages, 1, cells): logits that are the same for every viewer."""
    content: Tensor
    """(pages, cells, CONTENT), read at each fixation. The first channel is the logarithm of the map."""
    state: Tensor
    """(pages, STATE), that viewers begin with."""


def log_density(saliency: Tensor) -> Tensor:
    """Probabilities (n, *GRID) as (n, 1, *CELLS) logarithms, which are 0 for an even map."""
    return (functional.avg_pool2d(saliency[:, None], 2) * (GRID[0] * GRID[1]) + FAINTEST).log()


def cell_of(places: Tensor, parts: int = 1) -> tuple[Tensor, Tensor]:
    """The row and column that hold each of (..., 2), on a grid `parts` times finer than `CELLS`."""
    inside = places.clamp(0, 0.9999)
    return (inside[..., 1] * (ROWS * parts)).long(), (inside[..., 0] * (COLUMNS * parts)).long()


def read_at(content: Tensor, places: Tensor) -> Tensor:
    """What (pages, cells, channels) holds at `places` (pages, n, 2)."""
    row, column = cell_of(places)
    return content.gather(1, (row * COLUMNS + column)[..., None].expand(-1, -1, content.shape[2]))


class GazeGenerator(nn.Module):
    size: Tensor

    def __init__(self, encoder: str, pretrained: Pretrained) -> None:
        super().__init__()
        self.network = PageNetwork(Encoder(encoder, THUMBNAIL, pretrained), CELLS, guided=True)
        self.readout = nn.Sequential(nn.Dropout2d(DROPOUT), nn.Conv2d(self.network.width, KEY + CONTENT - 2, 1))
        self.place_keys = nn.Parameter(torch.zeros(1, KEY - 1, ROWS // 2, COLUMNS // 2))
        self.first_state = nn.Linear(CONTENT, STATE)
        self.sense = nn.Linear(CONTENT + 8, STATE)
        self.step_number = nn.Embedding(NUMBERED_STEPS, STATE)
        self.data_set = nn.Embedding(MOST_SETS, STATE)
        self.recurrent = nn.GRU(STATE, STATE, batch_first=True)
        self.widths = [KEY, 5 * SACCADES, len(MEMORY_RADII) * REMEMBERED]
        self.intend = nn.Sequential(nn.Linear(STATE, STATE), nn.ReLU(), nn.Linear(STATE, sum(self.widths)))
        self.within = nn.Sequential(nn.Linear(4, 32), nn.ReLU(), nn.Linear(32, PARTS**2))
        self.durations = Durations()
        self.register_buffer("size", torch.tensor([float(COLUMNS), float(ROWS)]), persistent=False)
        self._start_plain()

    @torch.no_grad()
    def _start_plain(self) -> None:
        """Begin as the map times saccades of many lengths, which is most of the way."""
        self.data_set.weight.zero_()
        self.step_number.weight.mul_(0.3)
        weight, bias = self.intend[-1].parameters()
        weight.mul_(0.1)
        saccades = bias.zero_()[KEY : KEY + 5 * SACCADES].view(5, SACCADES)
        saccades[3], saccades[4] = torch.linspace(0.5, 3, SACCADES), torch.linspace(-1, 2.5, SACCADES)

    def read(self, saliency: Tensor, images: Tensor) -> PageReading:
        """Probabilities (pages, *GRID), and thumbnails (pages, 3, height, width) from 0 to 1."""
        density = log_density(saliency)
        keys, content = self.readout(self.network(images, density)).split([KEY - 1, CONTENT - 1], dim=1)
        keys = keys + functional.interpolate(self.place_keys, CELLS, mode="bilinear")
        keys, content = (torch.cat([density, part], dim=1).flatten(2) for part in (keys, content))
        barred = functional.max_pool2d(saliency[:, None], 2) <= 0
        base = (0.5 * density + BARRED * barred.float()).flatten(2)
        summary = (content * base.softmax(dim=2)).sum(dim=2)
        return PageReading(keys, base, content.transpose(1, 2), self.first_state(summary).tanh())

    def senses(self, content: Tensor, recent: Tensor, step: Tensor, data_set: Tensor) -> Tensor:
        """The recurrent input (pages, n, STATE) after `recent` (pages, n, REMEMBERED, 2), latest first."""
        here = latest(recent)
        saccade = (here - latest(recent[..., 1:, :])) * self.size
        seen = [read_at(content, here), 4 * here - 2, (8 * here - 1).tanh(), (saccade / 2).tanh(), saccade / 12]
        number = self.step_number(step.clamp(max=NUMBERED_STEPS - 1))
        return functional.relu(self.sense(torch.cat(seen, dim=-1)) + number + self.data_set(data_set))

    def chances(self, keys: Tensor, base: Tensor, states: Tensor, recent: Tensor) -> Tensor:
        """The next fixation's unnormalised chances (pages * n, *CELLS), from `states` (pages, n, STATE)."""
        seeks, saccades, memory = self.intend(states).split(self.widths, dim=-1)
        recent = recent.flatten(0, 1)
        logits = (seeks @ keys + base).reshape(-1, ROWS, COLUMNS) + self._visited(memory.flatten(0, 1), recent)
        weight, x, y, width, height = saccades.reshape(-1, 5, SACCADES).unbind(1)
        here = latest(recent) * self.size
        width, height = (0.4 + spread.clamp(max=5).exp() for spread in (width, height))
        across, down = _bells(here[:, :1] + 4 * x, width, COLUMNS), _bells(here[:, 1:] + 2 * y, height, ROWS)
        reach = (down * (weight.softmax(dim=1) / (width * height))[..., None]).transpose(1, 2) @ across
        appeal = logits.flatten(1).softmax(dim=1).reshape(-1, ROWS, COLUMNS)
        chances: Tensor = appeal * (reach + 1e-7)
        return chances

    def _visited(self, memory: Tensor, recent: Tensor) -> Tensor:
        """Logits (n, *CELLS) around the `recent` fixations: below zero they inhibit a return, above they invite one."""
        radii = recent.new_tensor([radius for radius in MEMORY_RADII for _ in range(REMEMBERED)])[None]
        places = torch.cat([recent * self.size] * len(MEMORY_RADII), dim=1)
        across, down = _bells(places[..., 0], radii, COLUMNS), _bells(places[..., 1], radii, ROWS)
        return (down * memory[..., None]).transpose(1, 2) @ across

    def part_logits(self, row: Tensor, column: Tensor, here: Tensor) -> Tensor:
        """(n, PARTS ** 2) over the parts of the chosen cells, for saccades from `here` (n, 2)."""
        saccade = torch.stack([column, row], dim=1).float() + 0.5 - here * self.size
        logits: Tensor = self.within(torch.cat([saccade.tanh(), (saccade / 5).tanh()], dim=1))
        return logits

    def log_likelihood(self, page: PageReading, paths: Tensor, data_set: Tensor) -> Tensor:
        """Of each place in `paths` (pages, viewers, steps, 2), in nats above an even spread. `data_set` is (pages,)."""
        pages, viewers, steps, _ = paths.shape
        recent = history(paths).flatten(1, 2)
        step = torch.arange(steps, device=paths.device).repeat(viewers)
        senses = self.senses(page.content, recent, step, data_set[:, None]).reshape(pages * viewers, steps, STATE)
        states, _ = self.recurrent(senses, page.state.repeat_interleave(viewers, dim=0)[None])
        chances = self.chances(page.keys, page.base, states.reshape(pages, -1, STATE), recent).flatten(1)
        (row, column), (fine_row, fine_column) = (cell_of(paths.reshape(-1, 2), parts) for parts in (1, PARTS))
        cell = chances.gather(1, (row * COLUMNS + column)[:, None])[:, 0] / chances.sum(dim=1)
        parts = self.part_logits(row, column, latest(recent).flatten(0, 1))
        part = functional.cross_entropy(parts, fine_row % PARTS * PARTS + fine_column % PARTS, reduction="none")
        return ((cell * (ROWS * COLUMNS * PARTS**2) + 1e-9).log() - part).reshape(pages, viewers, steps)


def history(paths: Tensor) -> Tensor:
    """For each step of (..., steps, 2), the fixations before it, latest first: (..., steps, REMEMBERED, 2)."""
    padded = functional.pad(paths[..., :-1, :], (0, 0, REMEMBERED, 0), value=NOWHERE)
    return padded.unfold(-2, REMEMBERED, 1).transpose(-1, -2).flip(-2)


def latest(recent: Tensor) -> Tensor:
    """Where the eyes are, (..., 2). Before the first fixation, that is the centre of the screen."""
    here = recent[..., 0, :]
    return torch.where(here < 0, torch.full_like(here, 0.5), here)


def _bells(centres: Tensor, spreads: Tensor, cells: int) -> Tensor:
    """(n, bells, cells): Gaussians of height 1 along one axis. Their tails stop short of slow subnormal numbers."""
    distances = (torch.arange(cells, device=centres.device) + 0.5 - centres[..., None]) / spreads[..., None]
    return ((distances * distances).clamp(max=50) * -0.5).exp()
