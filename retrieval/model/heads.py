"""What is learnt on top of the encoders.

An embedding has two unit-length parts. The *pretrained* part is the encoders' own shared space, which small datasets would only spoil;
the *learnt* part is shared by images, texts and attribute sets. A part that a query lacks is zero.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from retrieval.config import BranchConfig, HeadSettings
from retrieval.model.feature_cache import Features
from retrieval.model.value_sets import ValueColumns

QUERIES = 8  # places in the image that the head learns to look at
HIDDEN = 512


class Embedding(NamedTuple):
    pretrained: Tensor  # (B, C), or (B, 0) where the encoders share no space
    learnt: Tensor  # (B, D)

    def joined(self) -> Tensor:
        return torch.cat([self.pretrained, self.learnt], 1)


def _zero(layer: nn.Linear) -> nn.Linear:
    """Starts as no change, so that a model trained without descriptions reads them through their attributes alone."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def _unit(vectors: Tensor) -> Tensor:
    return F.normalize(vectors.float(), dim=1)


class _AttentionPool(nn.Module):
    """Learnt queries gather from the feature maps: (B, cells, C) for each layer -> (B, QUERIES * width)."""

    def __init__(self, shapes: list[tuple[int, ...]], config: HeadSettings) -> None:
        super().__init__()
        self.narrow = nn.ModuleList(nn.Linear(channels, config.width) for _, channels in shapes)
        self.position = nn.Parameter(torch.randn(shapes[0][0], config.width) * 0.5)
        self.mix = nn.Sequential(nn.LayerNorm(config.width), nn.Linear(config.width, 2 * config.width), nn.GELU())
        self.look = nn.Linear(2 * config.width, QUERIES)
        self.value = nn.Linear(2 * config.width, config.width)
        self.dropout = config.dropout

    def forward(self, grids: list[Tensor]) -> Tensor:
        cells = self.mix(sum((narrow(grid) for narrow, grid in zip(self.narrow, grids, strict=True)), self.position))
        attention = self.look(cells)
        if self.training:  # hiding cells stands in for augmentation where features are cached
            attention = attention - 1e4 * (torch.rand_like(attention[..., :1]) < self.dropout)
        gathered: Tensor = self.value(attention.softmax(1).transpose(1, 2) @ cells)
        return gathered.flatten(1)


class Heads(nn.Module):
    def __init__(
        self, branch: BranchConfig, columns: ValueColumns, image: dict[str, tuple[int, ...]], text: int | None
    ) -> None:
        super().__init__()
        config = branch.heads
        self.columns, pooled, dropout = columns, image["pooled"][0], config.dropout
        self._grids = sorted(name for name in image if name != "pooled")
        self.pool = _AttentionPool([image[name] for name in self._grids], config) if self._grids else None
        gathered = pooled + QUERIES * config.width * bool(self._grids)
        self.standard = nn.BatchNorm1d(gathered)
        self.hidden = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(gathered, HIDDEN), nn.BatchNorm1d(HIDDEN), nn.GELU(), nn.Dropout(dropout)
        )
        self._is_linear = bool(branch.encoders.stripes)
        self.image_out = nn.Sequential(
            nn.Linear(gathered if self._is_linear else HIDDEN, config.dimensions), nn.BatchNorm1d(config.dimensions)
        )
        self.attribute_out = nn.Linear(HIDDEN, len(columns))
        self.set_in = nn.Linear(2 * len(columns), HIDDEN)
        self.set_out = nn.Sequential(nn.GELU(), nn.Linear(HIDDEN, config.dimensions))
        self.text_in = nn.Sequential(nn.Dropout(dropout), _zero(nn.Linear(text, HIDDEN))) if text else None
        self.pretrained_size = pooled if branch.encoders.are_aligned else 0

    def image(self, features: Features) -> tuple[Embedding, Tensor]:
        """The embedding, and logits (B, V) for every value of every attribute."""
        pooled = features["pooled"].float()
        gathered = [self.pool([features[name].float() for name in self._grids])] if self.pool else []
        standard = self.standard(torch.cat([pooled, *gathered], 1))
        hidden = self.hidden(standard)
        learnt = self.image_out(standard if self._is_linear else hidden)
        return Embedding(_unit(pooled)[:, : self.pretrained_size], _unit(learnt)), self.attribute_out(hidden)

    def query(self, sets: Tensor, text: Tensor | None = None) -> Embedding:
        """Attribute sets (B, A) alone, or those of a description with its encoder's output (B, C)."""
        return self.query_of(self.columns.allowed(sets), text)

    def query_of(self, allowed: Tensor, text: Tensor | None) -> Embedding:
        shared_out = allowed / (allowed @ self.columns.membership).clamp(min=1)[:, self.columns.attribute_of]
        hidden, pretrained = (
            self.set_in(torch.cat([allowed, shared_out], 1)),
            allowed.new_zeros(allowed.shape[0], self.pretrained_size),
        )
        if text is not None and self.text_in:
            hidden = hidden + self.text_in(F.layer_norm(text.float(), text.shape[1:]))
            pretrained = _unit(text)[:, : self.pretrained_size]
        return Embedding(pretrained, _unit(self.set_out(hidden)))
