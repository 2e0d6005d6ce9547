"""Outputs of frozen encoders, kept on disk by content, so that no image or text is encoded twice."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from harmonize import cache_root

Features = dict[str, torch.Tensor]
SHARD = 128  # also the most work that a kill loses


def content_key(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()


class FeatureCache:
    def __init__(self, encoder: str) -> None:
        """`encoder` is anything that changes whenever the encoder's output would."""
        self.folder = cache_root() / "features" / content_key(encoder.encode())
        self.folder.mkdir(parents=True, exist_ok=True)
        self._places: dict[str, tuple[Path, int]] = {}
        for shard in sorted(self.folder.glob("*.safetensors")):
            with safe_open(shard, "pt") as file:
                self._note(shard, json.loads(file.metadata()["keys"]))

    def _note(self, shard: Path, keys: Sequence[str]) -> None:
        self._places |= {key: (shard, row) for row, key in enumerate(keys)}

    def missing(self, keys: Sequence[str]) -> list[int]:
        """The position of each distinct key that has no features yet."""
        return list({key: at for at, key in enumerate(keys) if key not in self._places}.values())

    def fill(self, keys: Sequence[str], encode: Callable[[list[int]], Features]) -> None:
        todo = self.missing(keys)
        for start in range(0, len(todo), SHARD):
            positions = todo[start : start + SHARD]
            names = [keys[at] for at in positions]
            shard = self.folder / f"{content_key(''.join(names).encode())}.safetensors"
            draft = shard.with_suffix(f".{os.getpid()}.tmp")
            features = {
                name: tensor.to("cpu", torch.float16).contiguous() for name, tensor in encode(positions).items()
            }
            save_file(features, draft, {"keys": json.dumps(names)})
            draft.replace(shard)
            self._note(shard, names)

    def read(self, keys: Sequence[str]) -> Features:
        by_shard: dict[Path, list[tuple[int, int]]] = {}
        for at, key in enumerate(keys):
            shard, row = self._places[key]
            by_shard.setdefault(shard, []).append((at, row))
        features: Features = {}
        for shard, pairs in by_shard.items():
            positions, rows = torch.tensor(pairs).T
            with safe_open(shard, "pt") as file:
                for name in file.keys():  # noqa: SIM118  (not a dict)
                    tensor = file.get_tensor(name)
                    if name not in features:
                        features[name] = tensor.new_empty(len(keys), *tensor.shape[1:])
                    features[name][positions] = tensor[rows]
        return features
