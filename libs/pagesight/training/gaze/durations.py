"""How long a fixation lasts: a mixture of log-normals that does not depend on the data set.

It is kept apart from the recurrent state, so that one data set's movement can be served with another's durations.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

COMPONENTS = 3
TYPICAL_MS = 200.0
RANGE_MS = (20.0, 2000.0)  # eye trackers report next to nothing outside it
NUMBERED_STEPS = 4  # the first fixations are shorter; later ones are all alike


class Durations(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mixture = nn.Sequential(nn.Linear(NUMBERED_STEPS + 3, 32), nn.Tanh(), nn.Linear(32, 3 * COMPONENTS))

    def components(self, step: Tensor, saccade: Tensor, density: Tensor, previous_ms: Tensor) -> list[Tensor]:
        """Logits, means and spreads (..., COMPONENTS) of the logarithm of a duration over `TYPICAL_MS`.

        `saccade` (..., 2) is the one that led here, in cells, `density` the logarithm of the map here,
        and `previous_ms` the last duration, or 0 where there is none.
        """
        number = functional.one_hot(step.clamp(max=NUMBERED_STEPS - 1), NUMBERED_STEPS).float()
        length = ((saccade * saccade).sum(dim=-1) + 1).log() / 2 - 2
        previous = (torch.where(previous_ms > 0, previous_ms, TYPICAL_MS) / TYPICAL_MS).log()
        inputs = [number + torch.zeros_like(length)[..., None], torch.stack([length, density, previous], dim=-1)]
        logits, means, spreads = self.mixture(torch.cat(inputs, dim=-1)).split(COMPONENTS, dim=-1)
        return [logits, 0.3 * means, 0.05 + 0.5 * functional.softplus(spreads)]


def log_likelihood(components: list[Tensor], duration_ms: Tensor) -> Tensor:
    logits, means, spreads = components
    errors = ((duration_ms.clamp(*RANGE_MS) / TYPICAL_MS).log()[..., None] - means) / spreads
    return (logits.log_softmax(dim=-1) - errors**2 / 2 - (spreads * math.sqrt(2 * math.pi)).log()).logsumexp(dim=-1)


def duration_of(components: list[Tensor], chosen: Tensor, normal: Tensor) -> Tensor:
    """In ms, from the `chosen` components (n,) and standard `normal` numbers (n,)."""
    mean, spread = (part.gather(1, chosen[:, None])[:, 0] for part in components[1:])
    return (TYPICAL_MS * (mean + spread * normal).exp()).clamp(*RANGE_MS)
