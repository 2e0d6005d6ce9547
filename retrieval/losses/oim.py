"""Online Instance Matching (Xiao et al. 2017): classification against remembered vectors in place of learnt weights."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from retrieval.losses import functions as losses

MOMENTUM, QUEUE = 0.5, 5000


class InstanceMemory(nn.Module):
    table: Tensor  # (P, D) a running mean for each person
    queue: Tensor  # (QUEUE, D) the latest unlabelled persons; zero until filled

    def __init__(self, persons: int, dimensions: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(persons, dimensions))
        self.register_buffer("queue", torch.zeros(QUEUE, dimensions))

    def forward(self, vectors: Tensor, persons: Tensor, scale: float) -> Tensor:
        """The loss for unit vectors (B, D), which are then remembered."""
        loss = losses.identity(scale * vectors, torch.cat([self.table, self.queue[self.queue.any(1)]]), persons)
        with torch.no_grad():
            known = persons >= 0
            seen = F.normalize(torch.zeros_like(self.table).index_add(0, persons[known], vectors[known]), dim=1)
            self.table.copy_(F.normalize(self.table.lerp(seen, 1 - MOMENTUM), dim=1))
            self.queue.copy_(torch.cat([vectors[~known], self.queue])[:QUEUE])
        return loss
