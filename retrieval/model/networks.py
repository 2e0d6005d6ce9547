"""Networks from transformers or timm, behind one interface for images and one for texts."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from retrieval.config import EncoderSettings
from retrieval.model import siglip
from retrieval.model.feature_cache import Features

MAX_TOKENS = 77


@torch.no_grad()
def _drop_last_stride(network: nn.Module, size: tuple[int, int]) -> None:
    """The layers that last halve the map keep its size. A trial image finds them, so that any network will do."""
    kinds = nn.Conv2d | nn.AvgPool2d | nn.MaxPool2d
    halving = [part for part in network.modules() if isinstance(part, kinds) and part.stride in (2, (2, 2))]
    heights: dict[nn.Module, int] = {}
    hooks = [part.register_forward_hook(lambda part, _, out: heights.update({part: out.shape[2]})) for part in halving]
    network.eval()(torch.zeros(1, 3, *size))
    for part, hook in zip(halving, hooks, strict=True):
        hook.remove()
        if heights.get(part) == min(heights.values()):
            part.stride = (1, 1)
            if not isinstance(part, nn.Conv2d):  # such a pool is there only to halve
                part.kernel_size, part.padding = (1, 1), (0, 0)


def _first_stages(network: Any, stages: int) -> list[nn.Module]:
    """The layers of a timm network up to the end of its first so many stages."""
    if not 0 < stages < len(network.feature_info):
        raise ValueError(f"`frozen_stages` must be below {len(network.feature_info)}")
    *_, last = network.get_submodule(network.feature_info[stages - 1]["module"]).modules()
    layers = [
        part for part in network.modules() if next(part.parameters(recurse=False), None) is not None or part is last
    ]
    return [part for part in layers[: layers.index(last) + 1] if part is not network]


def _learning_in_float32(convolution: nn.Conv2d, planes: Tensor) -> Tensor:
    """On a CPU, the gradient of a wide or strided depthwise convolution takes many times longer in bfloat16."""
    if planes.device.type != "cpu" or not torch.is_grad_enabled():
        return type(convolution).forward(convolution, planes)
    with torch.autocast("cpu", enabled=False):
        return type(convolution).forward(convolution, planes.float()).to(planes.dtype)


def _tuned_layers(network: Any, config: EncoderSettings, wanted: int) -> int:
    return min(wanted, len(network.encoder.layers)) if config.frozen and siglip.is_siglip(network) else 0


class ImageEncoder(nn.Module):
    """uint8 pixels (B, 3, H, W) -> `pooled` (B, C), and `gridK` (B, cells, C) for each chosen layer.

    It runs in two halves. The upper one is a frozen SigLIP's `tuned_layers`, and else empty.
    """

    mean: Tensor
    std: Tensor

    def __init__(
        self,
        network: nn.Module,
        projection: nn.Module | None,
        mean: Sequence[float],
        std: Sequence[float],
        config: EncoderSettings,
    ) -> None:
        super().__init__()
        self.network: Any = network
        self.projection, self.config = projection or nn.Identity(), config
        self.register_buffer("mean", torch.tensor(mean).view(-1, 1, 1), persistent=False)
        self.register_buffer("std", torch.tensor(std).view(-1, 1, 1), persistent=False)
        if config.last_stride == 1:
            _drop_last_stride(network, config.image_size)
        for part in network.modules():
            if isinstance(part, nn.Conv2d) and part.groups > 1 and (part.kernel_size, part.stride) != ((3, 3), (1, 1)):
                part.forward = partial(_learning_in_float32, part)  # type: ignore[method-assign]
        self._fixed = _first_stages(network, config.frozen_stages) if config.frozen_stages else []
        for layer in self._fixed:
            layer.requires_grad_(False)
        self.tuned = _tuned_layers(network, config, config.tuned_layers[0])
        own_size = getattr(getattr(network, "config", None), "image_size", None)
        stretches = "interpolate_pos_encoding" in inspect.signature(network.forward).parameters or own_size is not None
        self._options = (
            {"interpolate_pos_encoding": True} if stretches and config.image_size != (own_size, own_size) else {}
        )

    def train(self, mode: bool = True) -> "ImageEncoder":
        super().train(mode)
        for layer in self._fixed:
            layer.eval()
        return self

    def _maps(self, pixels: Tensor) -> tuple[Tensor, list[Tensor]]:
        layers = self.config.layers
        if hasattr(self.network, "forward_intermediates"):
            wanted = [*layers, *([-1] if self.config.stripes and not self.config.stripes_of_layer else [])]
            last, maps = self.network.forward_intermediates(pixels, indices=wanted or 1)
            if not self.config.stripes:
                return self.network.forward_head(last, pre_logits=True), maps[: len(layers)]
            return F.adaptive_avg_pool2d(maps[-1], (self.config.stripes, 1)).flatten(1), maps[: len(layers)]
        output = self.network(pixel_values=pixels, output_hidden_states=bool(layers), **self._options)
        maps = [output.hidden_states[layer] for layer in layers]
        if maps and maps[0].ndim == 3:  # tokens, perhaps after a class token
            rows, columns = (side // self.network.config.patch_size for side in pixels.shape[2:])
            maps = [tokens[:, -rows * columns :].transpose(1, 2).unflatten(2, (rows, columns)) for tokens in maps]
        pooled = output.last_hidden_state[:, 0] if output.pooler_output is None else output.pooler_output
        return self.projection(pooled.flatten(1)), maps

    def _grid(self, planes: Tensor) -> Tensor:
        # Normalising first keeps a transformer's few huge tokens from swamping their neighbours.
        normal = F.layer_norm(planes.movedim(1, -1), planes.shape[1:2]).movedim(-1, 1)
        return F.adaptive_avg_pool2d(normal, self.config.grid).flatten(2).transpose(1, 2)

    def _grids(self, states: list[Tensor], first: int) -> Features:
        """Of those of SigLIP's `layers` that are among these states, which start after layer `first`."""
        sides = [side // self.network.config.patch_size for side in self.config.image_size]
        numbers = [range(len(self.network.encoder.layers) + 1)[layer] for layer in self.config.layers]
        return {
            f"grid{number}": self._grid(states[layer - first].transpose(1, 2).unflatten(2, sides))
            for number, layer in enumerate(numbers)
            if first <= layer < first + len(states)
        }

    def lower(self, pixels: Tensor) -> Features:
        pixels = (
            pixels.contiguous(memory_format=torch.channels_last) / 255 - self.mean
        ) / self.std  # faster for convolutions
        if not siglip.is_siglip(self.network):
            pooled, maps = self._maps(pixels)
            return {"pooled": pooled} | {f"grid{number}": self._grid(planes) for number, planes in enumerate(maps)}
        tokens = siglip.patches(self.network, pixels, self.config.positions == "nearest")
        states = siglip.through(self.network, tokens, 0, -self.tuned or None, self.config.recompute)
        return self._grids(states, 0) | (
            {"tokens": states[-1]} if self.tuned else {"pooled": siglip.pooled(self.network, states[-1])}
        )

    def upper(self, lower: Features, training: bool = False) -> Features:
        if not self.tuned:
            return lower
        features, first = dict(lower), len(self.network.encoder.layers) - self.tuned
        tokens, has_all_grids = features.pop("tokens"), len(features) == len(self.config.layers)
        if training and has_all_grids:  # a grid needs all of its tokens
            tokens = siglip.some_of(tokens, self.config.token_dropout)
        states = siglip.through(self.network, tokens.float(), first)
        return features | self._grids(states[1:], first + 1) | {"pooled": siglip.pooled(self.network, states[-1])}

    def forward(self, pixels: Tensor) -> Features:
        return self.upper(self.lower(pixels))


@dataclass
class Tokenize:
    tokenizer: Any
    length: int
    is_siglip: bool

    def __call__(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """SigLIP was trained on lower-case text padded to its full length, with the padding attended to."""
        texts = [text.lower() for text in texts] if self.is_siglip else list(texts)
        tokens = self.tokenizer(
            texts, padding="max_length", max_length=self.length, truncation=True, return_tensors="pt"
        )
        return {name: tokens[name] for name in ("input_ids", "attention_mask")[: 1 if self.is_siglip else 2]}


class TextEncoder(nn.Module):
    """Token ids and their mask (B, T) -> `pooled` (B, C), in two halves as well."""

    def __init__(
        self, network: Any, projection: nn.Module | None, tokenizer: Any, is_tower: bool, config: EncoderSettings
    ) -> None:
        super().__init__()
        self.network, self.projection, self._is_tower = network, projection or nn.Identity(), is_tower
        self.tuned, self._recompute = _tuned_layers(network, config, config.tuned_layers[1]), config.recompute
        # Half of SigLIP 2's weights are its table of words, of which descriptions use a sliver.
        max(
            (part for part in network.modules() if isinstance(part, nn.Embedding)), key=lambda part: part.num_embeddings
        ).requires_grad_(not config.pretrained)
        length = min(network.config.max_position_embeddings, MAX_TOKENS)
        self.tokenize = Tokenize(tokenizer, length, "siglip" in network.config.model_type)

    def upper(self, lower: Features) -> Features:
        if not self.tuned:
            return lower
        return {
            "pooled": siglip.pooled(
                self.network, siglip.through(self.network, lower["tokens"].float(), -self.tuned)[-1]
            )
        }

    def forward(self, tokens: dict[str, Tensor]) -> Features:
        return self.upper(self.lower(tokens))

    def lower(self, tokens: dict[str, Tensor]) -> Features:
        if siglip.is_siglip(self.network):
            words = self.network.embeddings(input_ids=tokens["input_ids"])
            last = siglip.through(self.network, words, 0, -self.tuned or None, self._recompute)[-1]
            return {"tokens": last} if self.tuned else {"pooled": siglip.pooled(self.network, last)}
        output = self.network(**tokens)
        if self._is_tower:
            return {"pooled": self.projection(output.pooler_output)}
        mask = tokens["attention_mask"].unsqueeze(-1)
        return {"pooled": (output.last_hidden_state * mask).sum(1) / mask.sum(1)}
