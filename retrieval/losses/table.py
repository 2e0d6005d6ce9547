"""The losses that a run can use, each with its own settings. To add one, write its class and name it in `Losses`."""

from dataclasses import dataclass, field
from typing import Any

import torch
from pydantic import NonNegativeFloat, PositiveFloat, model_validator
from torch import Tensor, nn

from retrieval.losses import functions as losses
from retrieval.losses.oim import InstanceMemory
from retrieval.settings import Settings


@dataclass
class Outputs:
    """What a network made of one batch of B rows, on all processes. Embeddings have unit length."""

    persons: Tensor  # (B,), -1 where none is known
    same: Tensor  # (B, B): one person, or one image
    sets: Tensor  # (B, A)
    allowed: Tensor  # (B, V), the sets spelt out
    membership: Tensor  # (V, A)
    probabilities: Tensor  # (B, V)
    image: Tensor  # (B, D)
    asked: Tensor  # (B, D), of the sets
    described: Tensor  # (T,) the rows that have a description
    text: Tensor  # (T, D)
    aligned: (
        tuple[Tensor, Tensor] | None
    )  # those rows' images and texts in the encoders' own space, if it is being tuned
    class_weights: Tensor  # (P, D)
    scale: float  # CMPM and CMPC take a vector's length as its confidence; ours have one temperature
    peers: list["Outputs"] = field(default_factory=list)

    @property
    def matches(self) -> Tensor:
        return self.same[self.described][:, self.described]

    @property
    def logits(self) -> Tensor:
        return losses.class_logits(self.scale * self.image, self.class_weights)


class Loss(Settings):
    weight: NonNegativeFloat = 0

    def memory(self, persons: int, dimensions: int, aligned: int) -> nn.Module:
        """Weights or buffers of its own, which it is given with each batch."""
        return nn.Identity()

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        """None where the batch has nothing for it."""
        raise NotImplementedError


class Cmpm(Loss):
    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        return (
            losses.cmpm(out.scale * out.image[out.described], out.scale * out.text, out.matches)
            if len(out.text)
            else None
        )


class Contrastive(Loss):
    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        return (
            losses.contrastive(out.scale * out.image[out.described] @ out.text.T, out.matches)
            if len(out.text)
            else None
        )


class Cmpc(Loss):
    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        seen, said = out.scale * out.image[out.described], out.scale * out.text
        return losses.cmpc(seen, said, out.class_weights, out.persons[out.described]) if len(said) else None


class Aligned(Loss):
    """Both directions of the divergence, on the encoders' own space."""

    scale: PositiveFloat = 50
    reverse: NonNegativeFloat = 0.15  # CMPM's share; IRRA calls it SDM

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        if not out.aligned:
            return None
        seen, said = out.aligned
        reverse = losses.cmpm(self.scale * seen, self.scale * said, out.matches)
        return losses.contrastive(self.scale * seen @ said.T, out.matches) + self.reverse * reverse


class AlignedIdentity(Loss):
    """One classifier of persons for images and texts, on the encoders' own space."""

    def memory(self, persons: int, dimensions: int, aligned: int) -> nn.Module:
        return nn.Linear(max(aligned, 1), persons, bias=False)

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        persons = out.persons[out.described].repeat(2)
        return (
            losses.identity(out.scale * torch.cat(out.aligned), memory.get_parameter("weight"), persons)
            if out.aligned
            else None
        )


class Attributes(Loss):
    """Value sets as partial labels."""

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor:
        return losses.partial_labels(out.probabilities, out.allowed, out.membership)


class SetMatching(Loss):
    """Between images and their attribute sets."""

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        rows = out.sets.any(1).nonzero().squeeze(1)
        alike = (out.same | (out.sets[:, None] == out.sets).all(2))[rows][:, rows]
        return losses.contrastive(out.scale * out.image[rows] @ out.asked[rows].T, alike) if len(rows) else None


class Identity(Loss):
    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor:
        return losses.identity(out.scale * out.image, out.class_weights, out.persons)


class Triplet(Loss):
    margin: NonNegativeFloat = 0.3  # between distances of unit vectors

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor:
        return losses.triplet(out.image, out.persons, self.margin)


class RandomProxyCenter(Loss):
    margin: NonNegativeFloat = 0.3

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor:
        shares = torch.empty(len(out.persons), device=out.persons.device).exponential_()  # uniform over the simplex
        return losses.random_proxy_center(out.image, out.persons, shares, self.margin)


class Oim(Loss):
    def memory(self, persons: int, dimensions: int, aligned: int) -> nn.Module:
        return InstanceMemory(persons, dimensions)

    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor:
        return memory(out.image, out.persons, out.scale)


class Mutual(Loss):
    def __call__(self, out: Outputs, memory: nn.Module) -> Tensor | None:
        return losses.mutual(out.logits, [peer.logits for peer in out.peers]) if out.peers else None


class Losses(Settings):
    cmpm: Cmpm = Cmpm(weight=0.1)
    contrastive: Contrastive = Contrastive(weight=1)
    cmpc: Cmpc = Cmpc(weight=0.3)
    aligned: Aligned = Aligned(weight=1)
    aligned_identity: AlignedIdentity = AlignedIdentity()
    attributes: Attributes = Attributes(weight=1)
    set_matching: SetMatching = SetMatching(weight=1)
    identity: Identity = Identity(weight=0.3)
    rpc: RandomProxyCenter = RandomProxyCenter()
    triplet: Triplet = Triplet()
    oim: Oim = Oim()
    mutual: Mutual = Mutual(weight=1)

    @model_validator(mode="before")
    @classmethod
    def _keep_usual_weights(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        usual = {name: {"weight": field.default.weight} for name, field in cls.model_fields.items()}
        return {name: usual.get(name, {}) | own if isinstance(own, dict) else own for name, own in given.items()}

    def in_use(self) -> dict[str, Loss]:
        return {name: loss for name, loss in self if loss.weight}
