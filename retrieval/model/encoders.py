"""Running a model's encoders over crops and texts, through the cache where their weights no longer change."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import torch
from PIL.Image import Image
from pydantic import BaseModel
from torch import Tensor, nn

from harmonize import HarmonizeError
from retrieval.config import Config
from retrieval.data import images
from retrieval.data.images import Crop
from retrieval.model.devices import best_device, mixed_precision
from retrieval.model.feature_cache import FeatureCache, Features, content_key
from retrieval.model.pretrained import Pretrained

Advance = Callable[[int], None]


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
        self, config: Config, saved: Path | None = None, restore: Callable[["Encoders"], None] | None = None
    ) -> None:
        super().__init__()
        self._config, self._saved, self._restore, self._is_loaded = config, saved, restore, False
        self._are_final = config.frozen or restore is not None
        self.batch_size = 256 if torch.cuda.is_available() else 16

    def load(self) -> "Encoders":
        if not self._is_loaded:
            self.pretrained = Pretrained(self._config, self._saved)
            self.image, self.text = self.pretrained.image, self.pretrained.text
            if self._restore:
                self._restore(self)
                self.to(best_device())
            if self._are_final:
                self.requires_grad_(False)
            self._is_loaded = True
            self.eval()
        return self

    def train(self, mode: bool = True) -> "Encoders":
        return super().train(mode and not self._are_final)

    def shapes(self) -> Shapes:
        self.load()
        try:
            image = self.encode_pixels(torch.zeros(1, 3, *self._config.image_size, dtype=torch.uint8))
        except (IndexError, AssertionError, RuntimeError, TypeError, ValueError) as error:
            raise HarmonizeError(
                f"{self._config.image_encoder} cannot take plain pixels at this `image_size` with these `layers`: {error!r}"
            ) from None
        text = self.encode_texts(["a"]).shape[1] if self.text else None
        return Shapes(image={name: tuple(tensor.shape[1:]) for name, tensor in image.items()}, text=text)

    def pixels(self, image: Image) -> Tensor:
        return images.to_pixels(image, self._config.image_size)

    @torch.no_grad()
    def encode_pixels(self, pixels: Tensor) -> Features:
        device = self.load().image.mean.device
        pixels = pixels.to(device, non_blocking=True)
        with mixed_precision(device):
            features: Features = self.image(pixels)
            if self._config.mirror:
                features["pooled"] = (features["pooled"] + self.image(pixels.flip(3))["pooled"]) / 2
        return features

    def _encode_crops(self, crops: Sequence[Crop], advance: Advance) -> Iterator[Features]:
        for batch in images.load_ahead(crops, self.pixels, self.batch_size):
            if len(loaded := [pixels for pixels in batch if pixels is not None]) < len(batch):
                raise HarmonizeError("an image was changed or removed while it was in use; run the command again")
            yield self.encode_pixels(torch.stack(loaded))
            advance(len(batch))

    @torch.no_grad()
    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        device, pooled = self.load().image.mean.device, []
        assert self.text
        for start in range(0, len(texts), 2 * self.batch_size):
            tokens = self.text.tokenize(texts[start : start + 2 * self.batch_size])
            with mixed_precision(device):
                pooled.append(self.text({name: tensor.to(device) for name, tensor in tokens.items()})["pooled"])
        return torch.cat(pooled)

    @cached_property
    def _caches(self) -> tuple[FeatureCache, FeatureCache]:
        self.load()
        geometry = self._config.model_dump_json(
            include={"image_size", "layers", "grid", "stripes", "last_stride", "mirror"}
        )
        text = fingerprint(self.text) if self.text else ""
        return FeatureCache(f"image {fingerprint(self.image)} {geometry}"), FeatureCache(f"text {text}")

    def image_features(self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance) -> Features:
        """Final encoders work on an image at most once on this machine."""
        if not self._are_final:
            return _joined(self._encode_crops(crops, advance))
        cache = self._caches[0]
        advance(len(keys) - len(cache.missing(keys)))
        cache.fill(keys, lambda todo: _joined(self._encode_crops([crops[at] for at in todo], advance)))
        return cache.read(keys)

    def text_features(self, texts: Sequence[str], advance: Advance = lambda done: None) -> Tensor:
        """The same for a dataset's descriptions."""
        if not self._are_final:
            return self.encode_texts(texts)

        def encode(todo: list[int]) -> Features:
            pooled = self.encode_texts([texts[at] for at in todo])
            advance(len(todo))
            return {"pooled": pooled}

        cache, keys = self._caches[1], [content_key(text.encode()) for text in texts]
        advance(len(keys) - len(cache.missing(keys)))
        cache.fill(keys, encode)
        return cache.read(keys)["pooled"]
