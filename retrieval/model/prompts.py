"""Attributes from a pretrained model that was never trained here, by a sentence for each value."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
import torch.nn.functional as F
import yaml
from torch import Tensor

from harmonize import Scheme

SCALE = 100  # about what such models multiply their cosines by


def sentences_of(scheme: Scheme) -> dict[str, dict[str, str]]:
    listed = yaml.safe_load((Path(__file__).parents[1] / "prompts.yaml").read_bytes())
    return {
        name: own if isinstance(own, dict) else {value: own.format(value) for value in scheme.plain()[name]}
        for name, own in listed.items()
    }


class Prompts:
    def __init__(self, scheme: Scheme, encode: Callable[[Sequence[str]], Tensor]) -> None:
        self._scheme, self._by_attribute = scheme, dict[str, tuple[Tensor, Tensor]]()
        for name, by_label in sentences_of(scheme).items():
            bits = torch.tensor([scheme.bits(name, label) for label in by_label])
            covers = (
                bits[:, None] >> torch.arange(len(scheme[name].value_set.values)) & 1
            ).float()  # (sentences, values)
            self._by_attribute[name] = F.normalize(encode(list(by_label.values())).float().cpu(), dim=1), covers

    @staticmethod
    def attributes(scheme: Scheme) -> list[str]:
        return list(sentences_of(scheme))

    def probabilities(self, vectors: Tensor) -> Tensor:
        """(G, V). Values that share a sentence share its chance."""
        columns = []
        for name, values in self._scheme.plain().items():
            sentences, covers = self._by_attribute.get(name) or (vectors[:1] * 0, torch.ones(1, len(values)))
            columns.append((SCALE * vectors.float() @ sentences.T).softmax(1) @ F.normalize(covers, p=1, dim=1))
        return torch.cat(columns, 1)

    def whole_sets(self, sets: Tensor) -> Tensor:
        """Each set widened to what the sentences tell apart, and 0 for an attribute that has none."""
        widened = torch.zeros_like(sets)
        for number, name in enumerate(self._scheme):
            if name in self._by_attribute:
                covers = self._by_attribute[name][1].long()
                for bits in (covers << torch.arange(covers.shape[1])).sum(1):
                    widened[:, number] |= bits * (sets[:, number] & bits != 0)
        return widened

    def directions(self, sets: Tensor) -> Tensor:
        """(Q, D): towards the sentences that are asked for, and away from their rivals."""
        found = []
        for number, name in enumerate(self._scheme):
            if name in self._by_attribute:
                sentences, covers = self._by_attribute[name]
                asked = ((sets[:, number, None] >> torch.arange(covers.shape[1]) & 1).float() @ covers.T).sign()
                found.append(F.normalize(asked, p=1, dim=1) @ (sentences - sentences.mean(0)))
        return F.normalize(torch.stack(found).sum(0), dim=1)
