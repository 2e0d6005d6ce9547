"""A run of format 1, read as one of today. There, the re-ID network was a whole run in the folder `reid`."""

from pathlib import Path
from typing import Any

from torch import Tensor

from harmonize import HarmonizeError
from retrieval.config import MAIN, REID
from retrieval.model.retriever import ATTRIBUTES, Weights
from retrieval.model.stored import RUN, BranchInfo, RerankerInfo, RunInfo, StoredRun, read_json, read_weights

Content = dict[str, Any]
_RENAMED = {"gna": "gna", "rectifier": "sr_gcn"}
_USUAL = {"pretrained": 16, "gna": 0.02, "text_reid": 0.25, "attributes_reid": 0.5, "context": 0, "best_match": 0}


def _settings(old: Content) -> Content:
    """With `layers`, the stripes were those of the last of them."""
    return {key: value for key, value in old.items() if key != REID} | {
        "stripes_of_layer": bool(old.get("stripes") and old["layers"])
    }


def _weights(run: Content, name: str, beside: str | None = None) -> Weights:
    """Parts that a branch lacks are ignored."""
    said = _USUAL | run["calibration"]

    def of(branch: str | None, pretrained: float, learnt: float) -> dict[str, float]:
        return {f"{branch}.pretrained": pretrained, f"{branch}.learnt": learnt} if branch else {}

    return {
        "text": of(name, said["pretrained"], 1) | of(beside, 0, said["text_reid"]) | {ATTRIBUTES: said["text"]},
        "attributes": of(name, 0, 1) | of(beside, 0, said["attributes_reid"]) | {ATTRIBUTES: said["attributes"]},
        "image": of(beside or name, 1, 1),
    }


def _rerankers(run: Content, name: str, tensors: dict[str, Tensor]) -> list[RerankerInfo]:
    said, found = _USUAL | run["calibration"], []
    if run.get("gna_vocabulary") is not None and name == MAIN:
        options = {"vocabulary": run["gna_vocabulary"], "dimensions": run["config"]["dimensions"]}
        found.append(RerankerInfo(name="gna", branch=name, weight=said["gna"], options=options))
    if run.get("has_rectifier"):
        options = {"dimensions": tensors["sr_gcn.layers.0.0.weight"].shape[1]}
        found.append(RerankerInfo(name="sr_gcn", branch=name, weight=said["context"], options=options))
        found.append(RerankerInfo(name="best_match", branch=name, weight=said["best_match"]))
    return found


def from_format_1(folder: Path, main: Content) -> StoredRun:
    runs, folders = {MAIN: main}, {MAIN: ".", REID: REID}
    if main["config"].get(REID):
        if not (folder / REID / RUN).exists():
            raise HarmonizeError(f"{folder / REID}: this part of the run is missing")
        runs[REID] = read_json(folder / REID / RUN, 1)
    tensors, identity, branches, rerankers = dict[str, Tensor](), "", {}, []
    for name, run in runs.items():
        own, digest = read_weights(folder / folders[name])
        identity += digest
        for key, tensor in own.items():
            first, _, rest = key.partition(".")
            tensors.setdefault(f"{_RENAMED[first]}.{rest}" if first in _RENAMED else f"{name}.{key}", tensor)
        rerankers += _rerankers(run, name, tensors)
        branches[name] = BranchInfo(
            frozen_encoders=run["frozen_encoders"],
            encoders=f"{folders[name]}/encoders",
            shapes=run.get("shapes"),
            weights=_weights(run, name),
        )
    config = _settings(main["config"]) | {REID: _settings(runs[REID]["config"]) if REID in runs else None}
    weights = _weights(main, MAIN, REID if REID in runs else None)
    info = RunInfo.model_validate(
        main | {"config": config, "branches": branches, "rerankers": rerankers, "weights": weights}
    )
    return StoredRun(info, tensors, identity)
