"""The one model: encoders, heads, and the embeddings that they give for images, texts and attribute sets."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from PIL.Image import Image
from pydantic import BaseModel
from torch import Tensor, nn

import harmonize
from harmonize import Dictionaries, HarmonizeError
from retrieval.config import Config
from retrieval.data.images import Crop
from retrieval.model.encoders import Advance, Encoders, Shapes
from retrieval.model.feature_cache import Features
from retrieval.model.heads import Heads
from retrieval.model.scoring import Gallery, Queries
from retrieval.model.value_sets import ValueColumns, single_values_only
from retrieval.rerankers.gna import GatedAttention
from retrieval.rerankers.sr_gcn import Rectifier

READ_AT_ONCE = 1024


class Calibration(BaseModel):
    """How much other scores count beside the embeddings'. Chosen on validation persons; the defaults serve a kind of query that had none."""

    pretrained: float = 16  # the encoders' own likeness of a description and an image
    text: float = 0.04  # a description's attributes
    attributes: float = 0.05  # an attribute query's
    gna: float = 0.02
    text_reid: float = 0.25  # the re-ID network's likeness of a description's attributes and an image
    attributes_reid: float = 0.5
    context: float = 0  # SR-GCN's
    best_match: float = 0  # its rival's


class Model(nn.Module):
    """With `trained` false it is the pretrained encoders as they are, with no heads.

    `reid` is a second model, trained apart. Its embedding comes first in this one's, and alone answers a photo.
    """

    def __init__(
        self,
        config: Config,
        dictionaries: Dictionaries,
        encoders: Encoders,
        shapes: Shapes | None = None,
        trained: bool = True,
    ) -> None:
        super().__init__()
        self.config, self.dictionaries, self.scheme = config, dictionaries, dictionaries.scheme
        self.encoders, self.shapes, self.columns = encoders, shapes or encoders.shapes(), ValueColumns(self.scheme)
        self.calibration = Calibration() if trained else Calibration(text=0, attributes=0)
        self.gna: GatedAttention | None = None
        self.rectifier: Rectifier | None = None
        self.reid: Model | None = None
        self.heads = Heads(config, self.columns, self.shapes.image, self.shapes.text) if trained else None

    @property
    def device(self) -> torch.device:
        return self.columns.membership.device

    @property
    def for_photos(self) -> "Model":
        return self.reid or self

    def photo_part(self, vectors: Tensor) -> Tensor:
        """The part of images' embeddings (..., D) that `for_photos` gave."""
        return vectors[..., : self.reid.size] if self.reid else vectors

    def photo_query(self, part: Tensor) -> Queries:
        vectors = F.pad(part, (0, self.size - part.shape[1])) if self.reid else part
        return Queries(vectors, torch.zeros(len(part), len(self.scheme), dtype=torch.int64))

    @property
    def size(self) -> int:
        """Of a trained model's embedding."""
        assert self.heads
        return (self.reid.size if self.reid else 0) + self.heads.pretrained_size + self.config.dimensions

    def weighted(self, vectors: Tensor, reid: float, pretrained: float) -> Tensor:
        """Queries' embeddings (Q, D), with weights on two of their three parts."""
        assert self.heads
        sizes = [self.reid.size if self.reid else 0, self.heads.pretrained_size, self.config.dimensions]
        return vectors * torch.tensor([reid, pretrained, 1]).repeat_interleave(torch.tensor(sizes))

    def prepare(self, image: Image) -> list[Tensor]:
        """The pixels that each network takes."""
        return [self.encoders.pixels(image), *(self.reid.prepare(image) if self.reid else ())]

    @torch.no_grad()
    def _embed_features(self, features: Features) -> Gallery:
        if self.heads is None:
            vectors = F.normalize(features["pooled"].float(), dim=1).cpu()
            return Gallery(vectors, vectors[:, :0])
        embedding, logits = self.heads.image({name: tensor.to(self.device) for name, tensor in features.items()})
        return Gallery(embedding.joined().cpu(), self.columns.probabilities(logits).cpu())

    def _with_reid(self, own: Gallery, theirs: Gallery) -> Gallery:
        assert self.reid
        probabilities = own.probabilities
        if self.reid.config.losses.attributes:  # two judges who err differently do better together
            probabilities = self.columns.probabilities(
                (probabilities * theirs.probabilities).clamp(min=1e-12).log() / 2
            )
        return Gallery(torch.cat([theirs.vectors, own.vectors], 1), probabilities)

    def embed_prepared(self, batch: Sequence[list[Tensor]]) -> Gallery:
        own = self._embed_features(self.encoders.encode_pixels(torch.stack([pixels[0] for pixels in batch])))
        return self._with_reid(own, self.reid.embed_prepared([pixels[1:] for pixels in batch])) if self.reid else own

    def embed_images(self, crops: Sequence[Image]) -> Gallery:
        size = self.encoders.batch_size
        batches = (crops[start : start + size] for start in range(0, len(crops), size))
        return Gallery.join(self.embed_prepared([self.prepare(crop) for crop in batch]) for batch in batches)

    def embed_crops(self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance = lambda done: None) -> Gallery:
        chunks = (slice(start, start + READ_AT_ONCE) for start in range(0, len(crops), READ_AT_ONCE))
        features = (self.encoders.image_features(crops[chunk], keys[chunk], advance) for chunk in chunks)
        own = Gallery.join(map(self._embed_features, features))
        return self._with_reid(own, self.reid.embed_crops(crops, keys)) if self.reid else own

    def usable(self, sets: Tensor) -> Tensor:
        if not (self.config.losses.attributes or self.config.losses.set_matching):
            return sets * 0
        return sets if self.config.value_sets else single_values_only(sets)

    def read(self, texts: Sequence[str]) -> Tensor:
        """(texts, A): what the checkpoint's own dictionaries make of each description."""
        found = [
            {c.attribute: c.bits for c in reading.claims}
            for reading in harmonize.extract_many(texts, self.dictionaries)
        ]
        return torch.tensor([[bits.get(name, 0) for name in self.scheme] for bits in found])

    @torch.no_grad()
    def _query_vectors(self, sets: Tensor, text: Tensor | None = None) -> Tensor:
        assert self.heads
        own = self.heads.query(sets.to(self.device), text).joined().cpu()
        return torch.cat([self.reid.embed_sets(sets).vectors, own], 1) if self.reid else own

    @torch.no_grad()
    def embed_texts(self, texts: Sequence[str], cache: bool = False) -> Queries:
        sets, pooled = self.usable(self.read(texts)), None
        if self.config.text_encoder:
            pooled = (self.encoders.text_features if cache else self.encoders.encode_texts)(texts).to(self.device)
        if self.heads:
            vectors, weights = self._query_vectors(sets, pooled), self.calibration
            return Queries(self.weighted(vectors, weights.text_reid, weights.pretrained), sets)
        if pooled is None:
            raise HarmonizeError(
                f"{self.config.image_encoder} has no text encoder, so untrained it searches by photo only"
            )
        return Queries(F.normalize(pooled.float(), dim=1).cpu(), sets)

    @torch.no_grad()
    def embed_sets(self, sets: Tensor) -> Queries:
        sets = self.usable(sets)
        if self.heads:
            return Queries(self.weighted(self._query_vectors(sets), self.calibration.attributes_reid, 1), sets)
        # An untrained model knows only text, so the query is spelt out.
        spelt = (
            ", ".join(
                f"{name} {' or '.join(a.value_set.names(mask))}"
                for (name, a), mask in zip(self.scheme.items(), row, strict=True)
                if mask
            )
            for row in sets.tolist()
        )
        return Queries(self.embed_texts([text.replace("_", " ") for text in spelt]).vectors, sets)
