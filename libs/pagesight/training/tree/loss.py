"""What the tree network is trained to minimise."""

import torch
from torch import Tensor
from torch.nn import functional

from pagesight.training.tree.network import NEVER
from pagesight.tree import columns as c

# The parent is the answer; the other relations guide decoding and ordering.
POINTER_WEIGHTS = ((c.IS_PARENT, 1.0), (c.IS_LAST, 0.3), (c.IS_NEXT, 0.15))
GUESS_WEIGHT = 0.3
PAIR_WEIGHTS = ((c.IS_LATER, 0.02), (c.IS_ANCESTOR, 0.3), (c.IS_SIBLING, 0.05))
ROWS_PER_PAGE = 22  # a fixed divisor, so that an element weighs the same in a batch of short or of long pages


def tree_loss(logits: Tensor, guess: Tensor, tables: Tensor, answers: Tensor) -> Tensor:
    """Mean loss of the members. logits: (M, B, N, N, RELATIONS); guess: (M, B, N, N); answers: (B, N, 3)."""
    members, pages, rows = guess.shape[:3]
    logits = logits.float()
    index = torch.arange(rows, device=tables.device)
    real = tables[..., c.LABEL] != c.PADDING
    element = real & (index != c.ROOT)
    absent = torch.where(real, 0.0, NEVER)[:, None]

    def pointer(scores: Tensor, relation: int) -> Tensor:
        chosen = answers[None, ..., relation, None].expand(members, -1, -1, -1)
        return -((scores + absent).log_softmax(-1).gather(-1, chosen).squeeze(-1) * element).sum()

    parent, last = answers[..., c.IS_PARENT], answers[..., c.IS_LAST]
    siblings = parent[:, :, None] == parent[:, None]
    later = (index > index[:, None]).expand_as(siblings)
    truths = {
        c.IS_LATER: later,
        c.IS_ANCESTOR: ~later & (index[:, None] <= last[:, None]),
        c.IS_SIBLING: siblings,
    }
    pairs = element[:, :, None] & element[:, None] & (index != index[:, None])
    total = GUESS_WEIGHT * pointer(guess.float(), c.IS_PARENT)
    for relation, weight in POINTER_WEIGHTS:
        total = total + weight * pointer(logits[..., relation], relation)
    for relation, weight in PAIR_WEIGHTS:
        truth = truths[relation].float().expand(members, -1, -1, -1)
        errors = functional.binary_cross_entropy_with_logits(logits[..., relation], truth, reduction="none")
        total = total + weight * (errors * pairs).sum()
    return total / (members * pages * ROWS_PER_PAGE)
