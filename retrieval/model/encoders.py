"""Running a model's encoders over crops and texts, through the cache where their weights no longer change."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from pydantic import BaseModel
from torch import Tensor, nn

from harmonize import HarmonizeError
from harmonize.progress import Advance
from retrieval.config import EncoderSettings
from retrieval.data import images
from retrieval.data.images import Crop
from retrieval.devices import best_device, mixed_precision, within_memory
from retrieval.model import siglip
from retrieval.model.feature_cache import FeatureCache, Features
from retrieval.model.pretrained import Pretrained

PROBE = "A tall man in a Red T-shirt."  # by its tokens, a changed tokenizer shows


class Shapes(BaseModel):
    """Of the encoders' output for one image and one text."""

    image: dict[str, tuple[int, ...]]
    text: int | None


def fingerprint(module: nn.Module) -> str:
    """Tells weights apart without reading them all."""
    digest = hashlib.sha256()
    for tensor in module.state_dict().values():
        digest.update(tensor.flatten()[:64].float().cpu().numpy().tobytes())
    return digest.hexdigest()[:24]


def _joined(batches: Iterable[Features]) -> Features:
    listed = list(batches)
    return {name: torch.cat([batch[name] for batch in listed]) for name in listed[0]}


class Encoders(nn.Module):
    """`image` and `text` exist after `load`. That takes seconds, so a query that needs neither goes without.

    A finished run gives `saved`, its copy of their configuration, and `restore`, which checks or sets their weights.
    """

    def __init__(
        self, config: EncoderSettings, saved: Path | None = None, restore: Callable[["Encoders"], None] | None = None
    ) -> None:
        super().__init__()
        self.config, self._saved, self._restore, self._is_loaded = config, saved, restore, False
        self.batch_size = 256 if best_device().type == "cuda" else 16

    def load(self) -> "Encoders":
        if not self._is_loaded:
            self.pretrained = Pretrained(self.config, self._saved)
            self.image, self.text = self.pretrained.image, self.pretrained.text
            if self.config.frozen:
                self.requires_grad_(False)
                for tower in (self.image, self.text):
                    for part in siglip.upper_parts(tower.network, tower.tuned) if tower else ():
                        part.requires_grad_(True)
            self.as_pretrained = fingerprint(self)
            if self._restore:
                self._restore(self)
                self.to(best_device()).requires_grad_(False)
            self._is_loaded = True
            self.eval()
        return self

    def train(self, mode: bool = True) -> "Encoders":
        return super().train(mode and not (self.config.frozen or self._restore))

    @property
    def _device(self) -> torch.device:
        return self.load().image.mean.device

    def shapes(self) -> Shapes:
        self.load()
        try:
            image = self.encode_pixels(torch.zeros(1, 3, *self.config.image_size, dtype=torch.uint8))
        except (IndexError, AssertionError, RuntimeError, TypeError, ValueError) as error:
            raise HarmonizeError(
                f"{self.config.image_encoder} cannot take plain pixels at this `image_size` with these `layers`: {error!r}"
            ) from None
        text = self.encode_texts(["a"]).shape[1] if self.text else None
        return Shapes(image={name: tuple(tensor.shape[1:]) for name, tensor in image.items()}, text=text)

    def pixels(self, image: Image) -> Tensor:
        return images.to_pixels(image, self.config.image_size)

    @torch.no_grad()
    def _run(self, network: Callable[[Any], Features], inputs: Tensor | Features) -> Features:
        with within_memory("free some, or give --device cpu"), mixed_precision(self._device):
            if isinstance(inputs, Tensor):
                return network(inputs.to(self._device, non_blocking=True))
            return network({name: tensor.to(self._device) for name, tensor in inputs.items()})

    def with_mirror(self, half: Callable[[Tensor], Features], pixels: Tensor) -> Features:
        features = half(pixels)
        if self.config.mirror and "pooled" in features:
            features["pooled"] = (features["pooled"] + half(pixels.flip(3))["pooled"]) / 2
        return features

    def encode_pixels(self, pixels: Tensor, lower: bool = False) -> Features:
        image = self.load().image
        return self._run(partial(self.with_mirror, image.lower if lower else image), pixels)

    def _encode_crops(
        self, crops: Sequence[Crop], lower: bool, advance: Advance = lambda done: None
    ) -> Iterator[Features]:
        for batch in images.load_ahead(crops, self.pixels, self.batch_size):
            if len(loaded := [pixels for pixels in batch if pixels is not None]) < len(batch):
                raise HarmonizeError("an image was changed or removed while it was in use; run the command again")
            yield self.encode_pixels(torch.stack(loaded), lower)
            advance(len(batch))

    def _encode_texts(self, texts: Sequence[str], lower: bool) -> Features:
        text, size = self.load().text, 2 * self.batch_size
        assert text
        batches = (text.tokenize(texts[start : start + size]) for start in range(0, len(texts), size))
        return _joined(self._run(text.lower if lower else text, tokens) for tokens in batches)

    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        return self._encode_texts(texts, lower=False)["pooled"]

    @cached_property
    def _caches(self) -> tuple[FeatureCache, FeatureCache]:
        """Of the lower halves while the upper ones are trained, and of the whole once it is finished."""
        self.load()
        image, text = (
            tower and (f"lower {self.as_pretrained}" if tower.tuned and not self._restore else fingerprint(tower))
            for tower in (self.image, self.text)
        )
        form = self.config.model_dump_json(
            exclude={"image_encoder", "text_encoder", "token_dropout", "recompute", "compile"}
        )
        normalisation = self.image.mean.flatten().tolist(), self.image.std.flatten().tolist()
        words = self.text and (self.text.tuned, [ids.tolist() for ids in self.text.tokenize([PROBE]).values()])
        return FeatureCache(f"image {image} {form} {normalisation}"), FeatureCache(f"text {text} {words}")

    def cached_images(self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance) -> Features:
        """What no longer changes is worked out at most once on this machine."""
        lower = not self._restore
        return self._caches[0].get(
            keys, lambda todo: _joined(self._encode_crops([crops[at] for at in todo], lower)), advance
        )

    def cached_texts(self, texts: Sequence[str], advance: Advance = lambda done: None) -> Features:
        keys, lower = [images.content_key(text.encode()) for text in texts], not self._restore
        return self._caches[1].get(keys, lambda todo: self._encode_texts([texts[at] for at in todo], lower), advance)

    def _finished(self, upper: Callable[[Features], Features], cached: Features) -> Features:
        if "tokens" not in cached:
            return cached
        pieces = zip(*(tensor.split(2 * self.batch_size) for tensor in cached.values()), strict=True)
        return _joined(self._run(upper, dict(zip(cached, piece, strict=True))) for piece in pieces)

    def image_features(self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance) -> Features:
        if not (self.config.frozen or self._restore):
            return _joined(self._encode_crops(crops, False, advance))
        return self._finished(self.load().image.upper, self.cached_images(crops, keys, advance))

    def text_features(self, texts: Sequence[str]) -> Tensor:
        """Of a dataset's descriptions."""
        if not ((text := self.load().text) and (self.config.frozen or self._restore)):
            return self.encode_texts(texts)
        return self._finished(text.upper, self.cached_texts(texts))["pooled"]
