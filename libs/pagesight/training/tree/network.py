"""The tree network: an ensemble of small transformers whose attention reads pair features.

Shapes: M members, B pages, N rows, D element channels, E pair channels, H heads.
The members share one set of batched matrix products, so on a GPU they cost as much time as one.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pagesight.training.tree import features
from pagesight.tree import columns as c

HEADS = 4
PAIR_CHANNELS = 32
DROPOUT = 0.1
NEVER = -1e4  # a logit that softmax turns into exactly zero


class Dense(nn.Module):
    """One linear layer for each member: (M, ..., inputs) to (M, ..., outputs)."""

    def __init__(self, members: int, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(members, inputs, outputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        if len(self.weight) == 1:  # constant 2-D weights let ONNX Runtime pack them once
            return functional.linear(x, self.weight[0].T, self.bias[0, 0])
        return torch.unflatten(torch.baddbmm(self.bias, x.flatten(1, -2), self.weight), 1, x.shape[1:-1])


class Block(nn.Module):
    """Attention that is steered by pair features and also gathers them, then a feed-forward layer."""

    def __init__(self, members: int, width: int) -> None:
        super().__init__()
        self.project = Dense(members, width, 3 * width)
        self.steer = Dense(members, PAIR_CHANNELS, HEADS)
        self.merge = Dense(members, width + HEADS * PAIR_CHANNELS, width, gain=0.5)
        self.expand = Dense(members, width, 2 * width)
        self.contract = Dense(members, 2 * width, width, gain=0.5)
        self.drop = nn.Dropout(DROPOUT)
        self.scale = (width / HEADS) ** -0.5

    def forward(self, x: Tensor, pairs: Tensor, hidden: Tensor) -> Tensor:
        """x: (M, B, N, D); pairs: (M, B, N, N, E); hidden: (B, 1, N, N), NEVER or zero."""
        query, key, value = (_split_heads(part) for part in self.project(_normal(x)).chunk(3, -1))
        logits = query @ key.transpose(-1, -2) * self.scale + self.steer(pairs).permute(0, 1, 4, 2, 3)
        weights = (logits + hidden).softmax(-1)
        gathered = [(weights @ value).transpose(2, 3).flatten(-2), (weights.transpose(2, 3) @ pairs).flatten(-2)]
        x = x + self.drop(self.merge(torch.cat(gathered, -1)))
        return x + self.drop(self.contract(self.expand(_normal(x)).relu()))  # type: ignore[no-any-return]


class Revise(nn.Module):
    """Update each pair from its two elements."""

    def __init__(self, members: int, width: int) -> None:
        super().__init__()
        self.ends = Dense(members, width, 4 * PAIR_CHANNELS, gain=0.7)
        self.own = Dense(members, PAIR_CHANNELS, PAIR_CHANNELS)

    def forward(self, x: Tensor, pairs: Tensor) -> Tensor:
        row, column, left, right = self.ends(_normal(x)).chunk(4, -1)
        product = left.unsqueeze(3) * right.unsqueeze(2)
        return (self.own(pairs) + row.unsqueeze(3) + column.unsqueeze(2) + product).relu()  # type: ignore[no-any-return]


class TreeNetwork(nn.Module):
    """From a (B, N, COLUMNS) table of facts to each member's (M, B, N, N, RELATIONS) logits."""

    def __init__(self, members: int = 1, width: int = 64, depth: int = 4) -> None:
        super().__init__()
        self.shape = (members, width, depth)
        blank = features.read(torch.zeros(1, 2, c.COLUMNS))
        self.embed = Dense(members, features.element_features(blank).shape[-1], 2 * width, gain=2)
        self.narrow = Dense(members, 2 * width, width)
        self.embed_pairs = Dense(members, features.pair_features(blank)[0].shape[1], PAIR_CHANNELS, gain=2)
        self.blocks = nn.ModuleList(Block(members, width) for _ in range(depth))
        self.early, self.late = Revise(members, width), Revise(members, width)
        self.guess = Dense(members, PAIR_CHANNELS, 1)
        self.family = Dense(members, 2 * width + 1, width, gain=0.5)
        self.relate = Dense(members, PAIR_CHANNELS, c.RELATIONS)

    def forward(self, table: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the (M, B, N, N) parent logits of a first guess made halfway."""
        return self.reason(*self.prepare(table))

    def prepare(self, table: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """What all members share: element features, pair features, the attention mask and the real rows."""
        facts = features.read(table)
        pairs, far = features.pair_features(facts)
        real = table[..., c.LABEL] != c.PADDING
        in_reach = ~far | (table[:, None, :, c.LABEL] == c.CANVAS)
        hidden = torch.where(in_reach & real[:, None], 0.0, NEVER)[:, None]
        return features.element_features(facts), pairs.permute(0, 2, 3, 1).contiguous(), hidden, real.float()

    def reason(self, elements: Tensor, pairs: Tensor, hidden: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Run the members on what `prepare` returned."""
        members, _, depth = self.shape
        x = self.narrow(self.embed(elements.expand(members, -1, -1, -1)).relu())
        pairs = self.embed_pairs(pairs.expand(members, -1, -1, -1, -1)).relu()
        for block in self.blocks[: depth // 2]:
            x = block(x, pairs, hidden)
        pairs = pairs + self.early(x, pairs)
        guess = self.guess(pairs).squeeze(-1) + (1 - real[:, None]) * NEVER
        x = x + self._meet_family(x, guess.softmax(-1) * real[..., None])
        for block in self.blocks[depth // 2 :]:
            x = block(x, pairs, hidden)
        return self.relate(self.late(x, pairs)), guess

    def _meet_family(self, x: Tensor, parent: Tensor) -> Tensor:
        """Show each element its likely parent and children, so that it can notice an unlikely family."""
        state, children = _normal(x), parent.transpose(-1, -2)
        count = children.sum(-1, keepdim=True)
        family = [parent @ state, children @ state / (count + 1), (count.clamp(max=20) + 1).log()]
        return self.family(torch.cat(family, -1))  # type: ignore[no-any-return]


class Served(nn.Module):
    """The ensemble as it is exported: one (N, COLUMNS) table to mean (RELATIONS, N, N) logits.

    Members run one after another, which keeps the memory of a long page to that of one member.
    """

    def __init__(self, network: TreeNetwork) -> None:
        super().__init__()
        members, width, depth = network.shape
        self.members = nn.ModuleList(TreeNetwork(1, width, depth) for _ in range(members))
        for index, member in enumerate(self.members):
            member.load_state_dict({name: value[index : index + 1] for name, value in network.state_dict().items()})

    def forward(self, table: Tensor) -> Tensor:
        members: list[TreeNetwork] = list(self.members)  # type: ignore[arg-type]
        shared = members[0].prepare(table[None])
        logits = torch.stack([member.reason(*shared)[0][0, 0] for member in members])
        return logits.mean(0).permute(2, 0, 1)


def _normal(x: Tensor) -> Tensor:
    return functional.layer_norm(x, (int(x.shape[-1]),))


def _split_heads(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (HEADS, -1)).transpose(2, 3)
