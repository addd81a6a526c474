"""Drawing paths from the light generator: the two graphs that are served, which the critic's stage also uses."""

import torch
from torch import Tensor, nn

from pagesight.attention.gaze import DRAWS, NOWHERE, PAGE, REMEMBERED, STEP
from pagesight.training.export import to_onnx
from pagesight.training.gaze.durations import duration_of
from pagesight.training.gaze.generator import COLUMNS, PARTS, STATE, GazeGenerator, PageReading, latest, read_at
from pagesight.training.vision.encoders import as_images

STEP_OUTPUTS = ["next_state", "next_recent", "next_duration"]


def choose(chances: Tensor, uniform: Tensor) -> Tensor:
    """One index for each row of unnormalised (n, choices), by `uniform` numbers (n,)."""
    totals = chances.cumsum(dim=1)
    return (totals[:, :-1] <= uniform[:, None] * totals[:, -1:]).long().sum(dim=1)


class Graph(nn.Module):
    def __init__(self, generator: GazeGenerator) -> None:
        super().__init__()
        self.generator = generator


class ReadPage(Graph):
    def forward(self, saliency: Tensor, thumbnail: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.generator.read(saliency, as_images(thumbnail)))


class Step(Graph):
    """One more fixation for n viewers, the same number of them on each page. Randomness comes in as inputs."""

    def forward(
        self,
        keys: Tensor,
        base: Tensor,
        content: Tensor,
        state: Tensor,
        recent: Tensor,
        duration: Tensor,
        step: Tensor,
        uniform: Tensor,
        normal: Tensor,
        data_set: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        generator, pages, here = self.generator, keys.shape[0], latest(recent)
        by_page = recent.reshape(pages, -1, REMEMBERED, 2)
        senses = generator.senses(content, by_page, step, step * 0 if data_set is None else data_set[:, None])
        state = generator.recurrent(senses.reshape(-1, 1, STATE), state[None])[1][0]
        chances = generator.chances(keys, base, state.reshape(pages, -1, STATE), by_page)

        row = choose(chances.sum(dim=2), uniform[:, 0])
        column = choose(chances.gather(1, row[:, None, None].expand(-1, 1, COLUMNS))[:, 0], uniform[:, 1])
        part = choose(generator.part_logits(row, column, here).softmax(dim=1), uniform[:, 2])
        fine = torch.stack([column * PARTS + part % PARTS, row * PARTS + part // PARTS], dim=1)
        place = (fine.float() + uniform[:, 3:5]) / (PARTS * generator.size)

        density = read_at(content, place.reshape(pages, -1, 2))[..., 0].flatten()
        components = generator.durations.components(step, (place - here) * generator.size, density, duration)
        duration = duration_of(components, choose(components[0].softmax(dim=1), uniform[:, 5]), normal)
        return state, torch.cat([place[:, None], recent[:, :-1]], dim=1), duration


def _beginning(page: PageReading, viewers: int) -> dict[str, Tensor]:
    state = page.state.repeat_interleave(viewers, dim=0)
    recent, duration = state.new_full((len(state), REMEMBERED, 2), NOWHERE), state.new_zeros(len(state))
    return page._asdict() | {"state": state, "recent": recent, "duration": duration}


def _draws(step: int, state: Tensor) -> dict[str, Tensor]:
    count, device = len(state), state.device
    uniform, normal = torch.rand(count, DRAWS, device=device), torch.randn(count, device=device)
    return {"step": torch.full((1,), step, device=device), "uniform": uniform, "normal": normal}


@torch.no_grad()
def sample(generator: GazeGenerator, page: PageReading, viewers: int, steps: int, data_set: Tensor) -> Tensor:
    """Places (pages, viewers, steps, 2)."""
    inputs, advance, places = _beginning(page, viewers), Step(generator), []
    for step in range(steps):
        outputs = advance(**inputs, **_draws(step, inputs["state"]), data_set=data_set)
        inputs["state"], inputs["recent"], inputs["duration"] = outputs
        places.append(inputs["recent"][:, 0])
    return torch.stack(places, dim=1).reshape(-1, viewers, steps, 2)


def export(generator: GazeGenerator, saliency: Tensor, thumbnail: Tensor) -> dict[str, bytes]:
    """Both graphs, checked on one page: its map (1, *GRID) and uint8 thumbnail (1, height, width, 3)."""
    example = {"saliency": saliency, "thumbnail": thumbnail}
    with torch.no_grad():
        page = generator.eval().read(saliency, as_images(thumbnail))
    steps = []
    for viewers, step in ((3, 0), (5, 40)):
        inputs = _beginning(page, viewers)
        inputs["recent"][:, :step] = torch.rand_like(inputs["recent"][:, :step])
        steps.append(inputs | _draws(step, inputs["state"]))
    by_viewer = {name: {0: "viewers"} for name in ["state", "recent", "duration", "uniform", "normal", *STEP_OUTPUTS]}
    return {
        PAGE: to_onnx(ReadPage(generator), [example], PageReading._fields, half=True, keep_names=True),
        STEP: to_onnx(Step(generator), steps, STEP_OUTPUTS, by_viewer, keep_names=True),
    }
