"""The layout prior: a transformer over a structure's nodes that also keeps a state for every pair of them."""

import torch
from torch import Tensor, nn

from pagesight.layout.generate import features as f

PAIR_FEATURES = 34
MASKED = -1e4
SAME_SIZE = 0.012  # in the logarithm; aspect ratios reach us with about half a percent of noise


def pair_features(links: Tensor) -> Tensor:
    """(B, T, T, 34) from `links` (B, T, 18)."""
    a, b = links[:, :, None], links[:, None]
    apart = b - a
    same = apart.abs() < SAME_SIZE
    steps = apart[..., f.INDEX]
    siblings = same[..., f.UP]
    directed = [a[..., f.INDEX] == b[..., column] for column in (f.UP, f.FRAME, f.PREVIOUS)]
    directed.append((steps > 0) & (b[..., f.INDEX] < a[..., f.END]))
    flags = [
        *directed,
        *(flag.transpose(1, 2) for flag in directed),
        siblings,
        same[..., f.FRAME],
        same[..., f.LOOK] & same[..., f.LOOK_BEFORE],
        same[..., f.LOOK] & same[..., f.LOOK_AFTER],
        *(same[..., c] for c in (f.KIND, f.LOOK, f.LEVEL, f.TINT, f.LOG_WIDTH, f.LOG_HEIGHT, f.LOG_ASPECT)),
    ]
    reach = apart[..., f.REACH_X : f.REACH_Y + 1] * siblings[..., None]
    ratios = apart[..., f.LOG_WIDTH : f.LOG_HEIGHT + 1]
    order = torch.stack(
        [steps.sign(), steps.sign() / steps.abs().clamp(min=1), steps.abs().log1p().clamp(max=4) / 2], -1
    )
    numbers = [order, reach.abs().clamp(max=3), (ratios / 2).tanh(), (4 * ratios.abs()).tanh()]
    spans = _span_sizes(b[..., f.SHARE_X :], siblings & (steps >= 0))
    return torch.cat([torch.stack([flag.float() for flag in flags], -1), *numbers, spans], -1)


def _span_sizes(shares: Tensor, onward: Tensor) -> Tensor:
    """(B, T, T, 6) how large the siblings from one node to another are: end to end, at the most, and in area.

    `shares` (B, 1, T, 2) are sizes as shares of the screen; `onward` (B, T, T) marks a node and its later siblings.
    """
    inside = onward[..., None].float()
    largest = shares.clamp(min=0) * inside
    total, area = largest.cumsum(2), (largest[..., :1] * largest[..., 1:]).cumsum(2)
    for step in (1, 2, 4, 8, 16, 32):  # a running maximum, which ONNX lacks
        largest = torch.maximum(largest, nn.functional.pad(largest, (0, 0, step, 0))[:, :, :-step])
    found = torch.cat([total.clamp(max=3), 2 * largest.clamp(max=1.5), area.clamp(max=2), area.sqrt()], -1) * inside
    return found + found.transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, width: int, pair_width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.pair_norm = nn.LayerNorm(width), nn.LayerNorm(pair_width)
        self.qkv, self.bias = nn.Linear(width, 3 * width), nn.Linear(pair_width, heads)
        self.out = nn.Linear(width + heads * pair_width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.to_pair = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 4 * pair_width))
        self.pair_in, self.pair_out = nn.Linear(pair_width, pair_width), nn.Linear(pair_width, pair_width)
        self.drop = nn.Dropout(dropout)

    def forward(self, nodes: Tensor, pairs: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        batch, count, width = nodes.shape
        seen = self.pair_norm(pairs)
        query, key, value = self.qkv(self.norm(nodes)).reshape(batch, count, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        logits = query @ key.transpose(2, 3) * (self.heads / width) ** 0.5 + self.bias(seen).permute(0, 3, 1, 2)
        weights = (logits + padding).softmax(-1)
        gathered = [(weights @ value).transpose(1, 2).flatten(2), (weights.transpose(1, 2) @ seen).flatten(2)]
        nodes = nodes + self.drop(self.out(torch.cat(gathered, -1)))
        nodes = nodes + self.drop(self.feed(nodes))
        first, second, left, right = self.to_pair(nodes).chunk(4, -1)
        mixed = self.pair_in(seen) + first[:, :, None] + second[:, None] + left[:, :, None] * right[:, None]
        return nodes, pairs + self.pair_out(mixed.relu())


class PriorNetwork(nn.Module):
    def __init__(self, features: int, width: int, layers: int, pair_width: int = 16, dropout: float = 0.1) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(features, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.embed_pairs = nn.Linear(PAIR_FEATURES, pair_width)
        self.layers = nn.ModuleList(Layer(width, pair_width, width // 24, dropout) for _ in range(layers))
        self.node_head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU())
        self.quantiles, self.sound = nn.Linear(width, f.QUANTITIES * len(f.QUANTILES)), nn.Linear(width, 1)
        self.logits = nn.Sequential(nn.LayerNorm(pair_width), nn.Linear(pair_width, f.LINES.stop))

    def forward(self, nodes: Tensor, links: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Quantiles (B, T, 9, 3), pair logits (B, T, T, 9) and soundness (B, T). Padding has `links` of -1."""
        padding = (links[:, None, None, :, f.INDEX] < 0) * MASKED
        nodes, pairs = self.embed(nodes), self.embed_pairs(pair_features(links))
        for layer in self.layers:
            nodes, pairs = layer(nodes, pairs, padding)
        nodes = self.node_head(nodes)
        raw = self.quantiles(nodes).float().reshape(nodes.shape[0], -1, f.QUANTITIES, len(f.QUANTILES))
        below, median, above = raw.unbind(-1)
        softplus = nn.functional.softplus
        quantiles = torch.stack([median - softplus(below - 1), median, median + softplus(above - 1)], -1)
        return quantiles, self.logits(pairs).float(), self.sound(nodes).float().squeeze(-1)
