"""Who shares a frame with whom. Among vectors, a row of zeros is padding."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Rows = NDArray[np.int64]


class Company(NamedTuple):
    centres: Tensor  # (N, D)
    companions: Tensor  # (N, K, D)

    def nodes(self) -> Tensor:
        """(N, 1 + K, D), centre first."""
        return torch.cat([self.centres[:, None], self.companions], 1)

    def part(self, part: slice) -> "Company":
        return Company(self.centres[..., part], self.companions[..., part])

    def repeated(self, times: int) -> "Company":
        return Company(*(part.repeat_interleave(times, 0) for part in self))


class Frames:
    """A gallery by frame. A row whose frame is -1 stands alone."""

    def __init__(self, frame: Rows, vectors_of: Callable[[Rows], Tensor]) -> None:
        self.frame, self._vectors_of, self._order = frame, vectors_of, np.argsort(frame, kind="stable")
        self._sorted = frame[self._order]

    @staticmethod
    def of_crops(vectors: Tensor) -> "Frames":
        return Frames(np.full(len(vectors), -1), vectors.__getitem__)

    def members(self, frames: Rows) -> Rows:
        """(N, K) rows, padded with -1."""
        first = np.searchsorted(self._sorted, frames)
        sizes = (np.searchsorted(self._sorted, frames, "right") - first) * (frames >= 0)
        places = np.arange(sizes.max(initial=1))
        return np.where(places < sizes[:, None], self._order.take(first[:, None] + places, mode="clip"), -1)

    def vectors(self, rows: Rows) -> Tensor:
        """For rows in any shape, with zeros for -1."""
        found = self._vectors_of(rows.clip(min=0).ravel()).unflatten(0, rows.shape)
        return found * torch.from_numpy(rows >= 0).unsqueeze(-1)

    def company(self, rows: Rows) -> Company:
        members = self.members(self.frame[rows])
        return Company(self.vectors(rows), self.vectors(np.where(members == rows[:, None], -1, members)))
