"""GNA-RNN (Li et al. 2017): an LSTM reads a description beside one image, and each word votes through a gate."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from retrieval.rerankers.company import Frames, Rows
from retrieval.rerankers.reranker import Asked, Reranker

UNITS, HIDDEN, INPUT = 512, 128, 64
MAX_WORDS, VOCABULARY = 48, 5000
SHARPNESS = 8  # an even spread of attention over the units is slow to leave
PADDING, UNKNOWN = 0, 1


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())[:MAX_WORDS] or [""]


def vocabulary_of(texts: Iterable[str]) -> list[str]:
    counts = Counter(word for text in texts for word in words_of(text))
    return [word for word, count in counts.most_common(VOCABULARY) if count > 1]


class GatedAttention(nn.Module):
    """The image comes as the learnt part of a branch's embedding, first trained to tell persons apart."""

    def __init__(self, vocabulary: Sequence[str], dimensions: int) -> None:
        super().__init__()
        self._numbers = {word: number for number, word in enumerate(vocabulary, 2)}
        self.word = nn.Embedding(len(vocabulary) + 2, INPUT, PADDING)
        self._dimensions = dimensions
        self.units = nn.Linear(dimensions, UNITS)
        self.image = nn.Sequential(nn.Linear(dimensions, INPUT), nn.Tanh())
        self.lstm = nn.LSTM(2 * INPUT, HIDDEN, batch_first=True)
        self.attention, self.gate = nn.Linear(HIDDEN, UNITS), nn.Linear(HIDDEN, 1)

    def tokenize(self, texts: Sequence[str]) -> Tensor:
        numbers = [torch.tensor([self._numbers.get(word, UNKNOWN) for word in words_of(text)]) for text in texts]
        return nn.utils.rnn.pad_sequence(numbers, batch_first=True, padding_value=PADDING)

    def forward(self, words: Tensor, images: Tensor) -> tuple[Tensor, Tensor]:
        """Pairs of words (B, T) and images (B, D) -> their affinity (B,) and each word's gate (B, T)."""
        images = nn.functional.dropout(images.float() * self._dimensions**0.5, 0.3, self.training)
        beside = self.image(images).unsqueeze(1).expand(-1, words.shape[1], -1)
        states, _ = self.lstm(torch.cat([self.word(words), beside], 2))
        gates = self.gate(states).squeeze(2).sigmoid() * (words != PADDING)
        return affinity(SHARPNESS * self.attention(states), self.units(images), gates), gates


def affinity(attention_logits: Tensor, units: Tensor, gates: Tensor) -> Tensor:
    """The sum over words of gate x attention . units. Shapes: (B, T, U), (B, U), (B, T)."""
    return (gates * (attention_logits.float().softmax(2) @ units.float().unsqueeze(2)).squeeze(2)).sum(1)


class GnaRnn(Reranker):
    name, candidates, reads_learnt_part = "gna", 20, True
    network: GatedAttention

    def __init__(self, branch: str, weight: float = 0, *, vocabulary: Sequence[str], dimensions: int) -> None:
        super().__init__(branch, weight, vocabulary=vocabulary, dimensions=dimensions)
        self.network = GatedAttention(vocabulary, dimensions)

    @torch.no_grad()
    def pair_scores(self, text: str, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """One description against images (G, D): affinities (G,) and word gates (G, T)."""
        device = self.network.units.weight.device
        words, pieces = self.network.tokenize([text]).to(device), vectors[:, self.part].split(256)
        affinities, gates = zip(
            *(self.network(words.expand(len(own), -1), own.to(device)) for own in pieces), strict=True
        )
        return torch.cat(affinities).cpu(), torch.cat(gates).cpu()

    def compare(self, asked: Asked, best: Rows, scores: Tensor, gallery: Frames) -> Tensor | None:
        if not asked.text:
            return None
        affinities = self.pair_scores(asked.text, gallery.vectors(best))[0]
        return affinities - affinities.min()
