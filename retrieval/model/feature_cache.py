"""Outputs of frozen encoders, kept on disk by content, so that no image or text is encoded twice."""

import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from harmonize import cache_root
from harmonize.disk import replacing
from retrieval.data.images import content_key

Features = dict[str, torch.Tensor]
SHARD = 128  # also the most work that a kill loses


def _checksum(keys: str, features: Features) -> str:
    return str([zlib.crc32(keys.encode()), *(zlib.crc32(features[name].numpy().data) for name in sorted(features))])


class FeatureCache:
    """A shard that is damaged or gone is simply made again."""

    def __init__(self, encoder: str) -> None:
        """`encoder` is anything that changes whenever the encoder's output would."""
        self.folder = cache_root() / "features" / content_key(encoder.encode())
        self._places: dict[str, tuple[Path, int]] = {}
        self._checked: set[Path] = set()
        for shard in sorted(self.folder.glob("*.safetensors")):
            try:
                with safe_open(shard, "pt") as file:
                    self._note(shard, json.loads(file.metadata()["keys"]))
            except (SafetensorError, OSError, ValueError, KeyError, TypeError):
                shard.unlink(missing_ok=True)

    def _note(self, shard: Path, keys: Sequence[str]) -> None:
        self._places |= {key: (shard, row) for row, key in enumerate(keys)}

    def _load(self, shard: Path) -> Features | None:
        try:
            with safe_open(shard, "pt") as file:
                features, said = {name: file.get_tensor(name) for name in file.keys()}, file.metadata()  # noqa: SIM118  (not a dict)
            if shard in self._checked or said["checksum"] == _checksum(said["keys"], features):
                self._checked.add(shard)
                return features
        except (SafetensorError, OSError, KeyError):
            pass
        shard.unlink(missing_ok=True)
        self._places = {key: place for key, place in self._places.items() if place[0] != shard}
        return None

    def put(self, keys: Sequence[str], features: Features) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        shard, listed = self.folder / f"{content_key(''.join(keys).encode())}.safetensors", json.dumps(keys)
        features = {name: tensor.to("cpu", torch.float16).contiguous() for name, tensor in features.items()}
        with replacing(shard, shared=True) as draft:
            save_file(features, draft, {"keys": listed, "checksum": _checksum(listed, features)})
        self._note(shard, keys)

    def get(
        self, keys: Sequence[str], encode: Callable[[list[int]], Features], advance: Callable[[int], None]
    ) -> Features:
        """`encode` takes the positions of the keys that have no features yet."""
        todo = list({key: at for at, key in enumerate(keys) if key not in self._places}.values())
        advance(len(keys) - len(todo))
        for start in range(0, len(todo), SHARD):
            positions = todo[start : start + SHARD]
            self.put([keys[at] for at in positions], encode(positions))
            advance(len(positions))
        by_shard: dict[Path, list[tuple[int, int]]] = {}
        for at, key in enumerate(keys):
            shard, row = self._places[key]
            by_shard.setdefault(shard, []).append((at, row))
        features: Features = {}
        is_whole = True
        for shard, pairs in by_shard.items():
            positions_there, rows = torch.tensor(pairs).T
            is_whole &= (stored := self._load(shard)) is not None
            for name, tensor in (stored or {}).items():
                if name not in features:
                    features[name] = tensor.new_empty(len(keys), *tensor.shape[1:])
                features[name][positions_there] = tensor[rows]
        return features if is_whole else self.get(keys, encode, lambda done: None)
