"""Bit sets as tensors. The values of all attributes lie side by side, in V columns."""

import torch
from torch import Tensor, nn

from harmonize import Scheme


class ValueColumns(nn.Module):
    attribute_of: Tensor  # (V,) the attribute of each column
    code_of: Tensor  # (V,)
    membership: Tensor  # (V, A)

    def __init__(self, scheme: Scheme) -> None:
        super().__init__()
        self.sizes = [len(values) for values in scheme.plain().values()]
        attribute_of = torch.repeat_interleave(torch.tensor(self.sizes))
        self.register_buffer("attribute_of", attribute_of, persistent=False)
        self.register_buffer("code_of", torch.cat([torch.arange(size) for size in self.sizes]), persistent=False)
        self.register_buffer("membership", nn.functional.one_hot(attribute_of).float(), persistent=False)

    def __len__(self) -> int:
        return sum(self.sizes)

    def allowed(self, sets: Tensor) -> Tensor:
        """(B, A) bit sets -> (B, V) of 0 and 1."""
        return ((sets[:, self.attribute_of] >> self.code_of) & 1).float()

    def chances(self, probabilities: Tensor, sets: Tensor) -> Tensor:
        """(B, A): that each attribute's value lies in its set."""
        return (probabilities * self.allowed(sets)) @ self.membership

    def probabilities(self, logits: Tensor) -> Tensor:
        """(B, V) -> (B, V), summing to 1 within each attribute."""
        return torch.cat([part.softmax(1) for part in logits.float().split(self.sizes, 1)], 1)


def single_values_only(sets: Tensor) -> Tensor:
    return torch.where(sets & (sets - 1) == 0, sets, 0)
