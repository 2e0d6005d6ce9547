"""Training batches. Each depends on the seed and its step alone, so a resumed run sees what an unbroken one would."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import Tensor

from retrieval.config import BranchConfig
from retrieval.data.images import to_pixels
from retrieval.data.person_images import PersonImages, person_numbers
from retrieval.model.feature_cache import Features
from retrieval.model.networks import Tokenize

Batch = dict[str, Any]
MOST_VIEWS = 20


class Sampler:
    """Draws persons, then a few rows of each.

    With `balance`, a source's share grows with the root of its number of persons. Without, a person's grows with their
    pairs of images, since those are what teaches a network that two views show one person.
    """

    def __init__(
        self, rows: pd.DataFrame, size: int, instances: int, seed: int, balance: bool = True, described_share: float = 0
    ) -> None:
        who = rows["source"] + " " + rows["person_id"].fillna(rows["key"])
        self._groups = list(who.reset_index(drop=True).groupby(who.to_numpy()).indices.values())
        firsts = [group[0] for group in self._groups]
        if balance:
            source = rows["source"].iloc[firsts]
            weights = source.map(source.value_counts()).to_numpy(float) ** -0.5
        else:
            weights = rows["key"].groupby(who).transform("nunique").to_numpy(float)[firsts].clip(max=MOST_VIEWS) ** 2
        if described_share:
            has_text = rows["text"].notna().groupby(who).transform("any").to_numpy()[firsts]
            if has_text.any() and not has_text.all():
                weights = (
                    np.where(
                        has_text,
                        described_share / weights[has_text].sum(),
                        (1 - described_share) / weights[~has_text].sum(),
                    )
                    * weights
                )
        self._log_weights, self._size, self._instances, self._seed = np.log(weights), size, instances, seed

    def __call__(self, *step: int) -> Tensor:
        draw = np.random.default_rng([self._seed, *step])
        noisy = self._log_weights + draw.gumbel(
            size=len(self._groups)
        )  # the largest are a weighted draw without replacement
        chosen = np.argsort(-noisy)[: self._size]
        rows = np.concatenate([draw.permutation(self._groups[group])[: self._instances] for group in chosen])
        return torch.from_numpy(np.resize(rows, self._size))


@dataclass
class Batches(torch.utils.data.Dataset[Batch]):
    """`batches[step]`, with the frozen encoders' cached features in place of pixels and tokens where there are such."""

    config: BranchConfig  # not the branch: worker processes get a copy of this object
    tokenize: Tokenize | None
    rows: pd.DataFrame
    sets: Tensor
    rank: int
    image_features: Features | None
    text_features: Features | None

    def __post_init__(self) -> None:
        config = self.config.data
        self._sample = Sampler(
            self.rows,
            config.batch_size,
            config.instances,
            self.config.training.seed,
            config.balance_sources,
            config.described_share,
        )
        self._persons = person_numbers(self.rows["person_id"])
        self._images = PersonImages(
            self.rows["crop"].tolist(), partial(to_pixels, size=self.config.encoders.image_size)
        )
        self._image_of_row = torch.from_numpy(pd.factorize(self.rows["key"])[0].astype(np.int64))
        self._texts = self.rows["text"].tolist()
        self._described = torch.tensor(self.rows["text"].notna().tolist())
        self._text_of_row = self._described.cumsum(0) - 1

    def __getitem__(self, step: int) -> Batch:
        rows = self._sample(step, self.rank)
        described = self._described[rows].nonzero().squeeze(1)
        batch: Batch = {
            "sets": self.sets[rows],
            "persons": self._persons[rows],
            "images": self._image_of_row[rows],
            "described": described,
        }
        if self.image_features:
            batch["features"] = {name: tensor[batch["images"]] for name, tensor in self.image_features.items()}
        else:
            batch["pixels"] = torch.stack([self._images[row]["image"] for row in rows.tolist()])
        if self.text_features and len(described):
            batch["text"] = {
                name: tensor[self._text_of_row[rows[described]]] for name, tensor in self.text_features.items()
            }
        elif self.tokenize and len(described):
            draw, dropout = (
                np.random.default_rng([self.config.training.seed, step, self.rank, 1]),
                self.config.data.word_dropout,
            )
            texts = (self._texts[row].split() for row in rows[described].tolist())
            batch["tokens"] = self.tokenize(
                [" ".join(word for word in words if draw.random() >= dropout) for words in texts]
            )
        return batch


def augment(pixels: Tensor) -> Tensor:
    """Flip, shift, zoom and erase a whole batch (B, 3, H, W) on its device. Colours stay, since they are labels."""
    count, _, height, width = pixels.shape

    def uniform(low: float, high: float, *shape: int) -> Tensor:
        return torch.rand(count, *shape, device=pixels.device) * (high - low) + low

    zoom = uniform(0.9, 1.1)
    linear = torch.diag_embed(torch.stack([zoom * uniform(-1, 1).sign(), zoom], 1))
    shift = uniform(-1, 1, 2, 1) * torch.tensor([[0.15], [0.07]], device=pixels.device)
    with torch.autocast(pixels.device.type, enabled=False):  # bfloat16 cannot tell neighbouring pixels apart
        grid = F.affine_grid(torch.cat([linear, shift], 2), list(pixels.shape), align_corners=False)
    moved = F.grid_sample(pixels.float(), grid, padding_mode="border", align_corners=False)
    rows = (torch.linspace(0, 1, height, device=pixels.device) - uniform(0, 1, 1)).abs() < uniform(0.05, 0.2, 1)
    columns = (torch.linspace(0, 1, width, device=pixels.device) - uniform(0, 1, 1)).abs() < uniform(0.1, 0.35, 1)
    erased = rows[:, None, :, None] & columns[:, None, None, :] & (uniform(0, 1, 1, 1, 1) < 0.5)
    return moved.masked_fill(erased, 127.5)
