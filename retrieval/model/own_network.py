"""A team's own re-ID network, as ONNX, in the place of ours for photo queries, company and grouping."""

import glob
import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from harmonize import HarmonizeError
from harmonize.errors import require_extra
from retrieval.config import BranchConfig, EncoderSettings
from retrieval.model.branch import PRETRAINED, PlainBranch
from retrieval.model.checkpoint import Run, refuse_pickle
from retrieval.model.encoders import Encoders, Shapes
from retrieval.model.feature_cache import Features
from retrieval.model.retriever import OWN, Retriever
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.sr_gcn import BestMatch

Pixels = Literal["imagenet", "raw"]
MEAN, STD = (torch.tensor(values).view(3, 1, 1) for values in ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)))
USUAL_SIZE, COMPANY_WEIGHT = (256, 128), 0.2


class _OnnxEncoders(Encoders):
    def __init__(self, file: Path, pixels: Pixels | None) -> None:
        import onnxruntime

        try:
            self._session = onnxruntime.InferenceSession(str(file), providers=["CPUExecutionProvider"])
            (self._input,) = self._session.get_inputs()
            self._batch, channels, *sides = (side if isinstance(side, int) else None for side in self._input.shape)
            if channels != 3 or len(sides) != 2:
                raise ValueError(f"its input has the shape {self._input.shape}")
        except Exception as error:  # onnxruntime's errors have no common base
            raise HarmonizeError(
                f"--reid: {file} is no ONNX network of one input (N, 3, H, W): {str(error).splitlines()[0]}"
            ) from None
        height, width = (side or usual for side, usual in zip(sides, USUAL_SIZE, strict=True))
        super().__init__(EncoderSettings(image_encoder=str(file), image_size=(height, width), frozen=False))
        # fast-reid's networks normalise by themselves, and its exporter gives the input this name.
        self.takes = pixels or ("raw" if self._input.name.startswith("batched_inputs") else "imagenet")

    def load(self) -> Encoders:
        return self

    def encode_pixels(self, pixels: Tensor, lower: bool = False) -> Features:
        given = pixels.float() if self.takes == "raw" else (pixels / 255 - MEAN) / STD
        given, found = given.half() if "16" in self._input.type else given, []
        for batch in given.split(self._batch or len(given)):
            # A network may take one size of batch only.
            whole = batch[torch.arange(self._batch or len(batch)) % len(batch)]
            found.append(torch.from_numpy(self._session.run(None, {self._input.name: whole.numpy()})[0])[: len(batch)])
        return {"pooled": torch.cat(found).flatten(1)}


class _OwnBranch(PlainBranch):
    def embed_queries(self, sets: Tensor, text: Tensor | None) -> Tensor:
        return torch.zeros(len(sets), self.parts[PRETRAINED])


def with_own_network(run: Run, file: Path, pixels: Pixels | None = None) -> Run:
    refuse_pickle(file)
    require_extra("onnx", "onnxruntime")
    with_weights = (file, *file.parent.glob(f"{glob.escape(file.name)}?data"))  # exporters may store them apart
    identity = hashlib.sha256(b"".join(own.read_bytes() for own in with_weights)).hexdigest()[:24]
    encoders, old = _OnnxEncoders(file, pixels), run.model
    size = encoders.encode_pixels(torch.zeros(1, 3, *encoders.config.image_size))["pooled"].shape[1]
    shapes = Shapes(image={"pooled": (size,)}, text=None)
    branch = _OwnBranch(BranchConfig(encoders=encoders.config), old.scheme, encoders, shapes)
    model = Retriever(
        old.branches | {OWN: branch}, old.dictionaries, old.weights | {"image": {f"{OWN}.{PRETRAINED}": 1}}
    )
    if old.calibration:
        model.set_calibration(old.calibration)
    for reranker in old.rerankers:  # SR-GCN was trained on our embedding, so its rival, which learns nothing, stands in
        if isinstance(reranker, Pooling):
            model.add(Pooling(OWN, reranker.weight, **reranker.options))
        elif not isinstance(reranker, BestMatch):
            model.add(reranker)
    model.add(BestMatch(OWN, COMPANY_WEIGHT))
    return replace(
        run,
        model=model,
        identity=f"{run.identity} {identity} {encoders.takes}",
        own_network=(file.resolve(), encoders.takes),
    )
