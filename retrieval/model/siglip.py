"""SigLIP's towers, run in two halves, so that the lower one's output can be cached while the upper one is fine-tuned."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint


def is_siglip(tower: Any) -> bool:
    return getattr(getattr(tower, "config", None), "model_type", "") in ("siglip_vision_model", "siglip_text_model")


def patches(tower: Any, pixels: Tensor, nearest: bool) -> Tensor:
    """(B, tokens, C). At another size, the nearest learnt positions suit it much better than interpolated ones."""
    embeddings = tower.embeddings
    if not nearest:
        return embeddings(pixels, interpolate_pos_encoding=True)
    planes, side = embeddings.patch_embedding(pixels), embeddings.image_size // embeddings.patch_size
    rows, columns = (
        ((torch.arange(count, device=pixels.device) + 0.5) * side / count).long() for count in planes.shape[2:]
    )
    return planes.flatten(2).transpose(1, 2) + embeddings.position_embedding((rows[:, None] * side + columns).flatten())


def through(tower: Any, tokens: Tensor, start: int, stop: int | None = None, recompute: bool = False) -> list[Tensor]:
    """The tokens before these layers, and after each."""
    states = [tokens]
    for layer in tower.encoder.layers[start:stop]:
        is_spared = recompute and torch.is_grad_enabled()
        states.append(
            checkpoint(layer, states[-1], None, use_reentrant=False) if is_spared else layer(states[-1], None)
        )
    return states


def pooled(tower: Any, tokens: Tensor) -> Tensor:
    if hasattr(tower, "post_layernorm"):
        return tower.head(tower.post_layernorm(tokens))
    return tower.head(tower.final_layer_norm(tokens[:, -1]))


def upper_parts(tower: Any, layers: int) -> list[nn.Module]:
    if not layers:
        return []
    norm = tower.post_layernorm if hasattr(tower, "post_layernorm") else tower.final_layer_norm
    return [*tower.encoder.layers[-layers:], norm, tower.head]


def some_of(tokens: Tensor, dropout: float) -> Tensor:
    """Leaving tokens out saves time, and stands in for the augmentation that cached features cannot have."""
    kept = torch.rand(tokens.shape[:2], device=tokens.device).argsort(1)[
        :, : max(round(tokens.shape[1] * (1 - dropout)), 1)
    ]
    return tokens.gather(1, kept[..., None].expand(-1, -1, tokens.shape[2]))
