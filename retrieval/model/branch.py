"""One network of a retriever: encoders and heads, and the embeddings that they give."""

from collections.abc import Sequence
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from harmonize import HarmonizeError, Scheme
from harmonize.progress import Advance
from retrieval.config import BranchConfig
from retrieval.data.images import Crop
from retrieval.model.encoders import Encoders, Shapes
from retrieval.model.feature_cache import Features
from retrieval.model.heads import Heads
from retrieval.model.prompts import Prompts
from retrieval.model.scoring import Gallery
from retrieval.model.value_sets import ValueColumns, single_values_only

READ_AT_ONCE = 1024
PRETRAINED, LEARNT = "pretrained", "learnt"


class PlainBranch(nn.Module):
    """Pretrained encoders as they are, with no heads."""

    knows_attributes = False

    def __init__(self, config: BranchConfig, scheme: Scheme, encoders: Encoders, shapes: Shapes | None = None) -> None:
        super().__init__()
        self.config, self.scheme, self.encoders, self.shapes = config, scheme, encoders, shapes or encoders.shapes()
        self.columns = ValueColumns(scheme)

    @property
    def device(self) -> torch.device:
        return self.columns.membership.device

    @property
    def parts(self) -> dict[str, int]:
        """The sizes of its embedding's parts, in their order."""
        return {PRETRAINED: self.shapes.image["pooled"][0]}

    @property
    def reads_text(self) -> bool:
        return self.config.encoders.text_encoder is not None

    def usable(self, sets: Tensor) -> Tensor:
        return self.prompts.whole_sets(sets) if self.reads_text else sets

    def embed_features(self, features: Features) -> Gallery:
        vectors = F.normalize(features["pooled"].float(), dim=1).cpu()
        return Gallery(vectors, vectors[:, :0])

    def embed_crops(self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance) -> Gallery:
        chunks = (slice(start, start + READ_AT_ONCE) for start in range(0, len(crops), READ_AT_ONCE))
        return Gallery.join(
            self.embed_features(self.encoders.image_features(crops[own], keys[own], advance)) for own in chunks
        )

    @cached_property
    def prompts(self) -> Prompts:
        return Prompts(self.scheme, self.encoders.text_features)

    def judged(self, gallery: Gallery) -> Gallery:
        """With its attributes' probabilities. They follow from the vectors here, so no index need hold them."""
        return gallery._replace(probabilities=self.prompts.probabilities(gallery.vectors[:, : self.parts[PRETRAINED]]))

    def embed_queries(self, sets: Tensor, text: Tensor | None) -> Tensor:
        """Attribute sets (Q, A) alone, or those of descriptions with the text encoder's output (Q, C)."""
        if not self.reads_text:
            raise HarmonizeError(
                f"{self.config.encoders.image_encoder} has no text encoder, so untrained it searches by photo only"
            )
        return self.prompts.directions(sets) if text is None else F.normalize(text.float(), dim=1).cpu()


class Branch(PlainBranch):
    def __init__(self, config: BranchConfig, scheme: Scheme, encoders: Encoders, shapes: Shapes | None = None) -> None:
        super().__init__(config, scheme, encoders, shapes)
        self.heads = Heads(config, self.columns, self.shapes.image, self.shapes.text)
        self.knows_attributes = bool(config.losses.attributes.weight)

    @property
    def parts(self) -> dict[str, int]:
        return {PRETRAINED: self.heads.pretrained_size, LEARNT: self.config.heads.dimensions}

    def usable(self, sets: Tensor) -> Tensor:
        if not (self.knows_attributes or self.config.losses.set_matching.weight):
            return sets * 0
        return sets if self.config.heads.value_sets else single_values_only(sets)

    def judged(self, gallery: Gallery) -> Gallery:
        return gallery

    @torch.no_grad()
    def embed_features(self, features: Features) -> Gallery:
        embedding, logits = self.heads.image({name: tensor.to(self.device) for name, tensor in features.items()})
        return Gallery(embedding.joined().cpu(), self.columns.probabilities(logits).cpu())

    @torch.no_grad()
    def embed_queries(self, sets: Tensor, text: Tensor | None) -> Tensor:
        return (
            self.heads.query(self.usable(sets).to(self.device), None if text is None else text.to(self.device))
            .joined()
            .cpu()
        )
