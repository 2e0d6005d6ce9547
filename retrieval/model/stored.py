"""What `run.json` holds, and the files of a run."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from harmonize import HarmonizeError
from retrieval.config import Config
from retrieval.model.encoders import Shapes
from retrieval.model.retriever import Weights

RUN_FORMAT = 2
RUN, WEIGHTS, SEEN = "run.json", "model.safetensors", "seen.npy"
Stored = TypeVar("Stored", bound=BaseModel)


class BranchInfo(BaseModel):
    frozen_encoders: str | None  # their fingerprint: frozen weights are named, not copied
    encoders: str  # the folder, under the run's, with the configuration of those that are not frozen
    shapes: Shapes | None = None  # with them, the encoders are loaded only when a query needs them
    weights: Weights  # for use by itself


class RerankerInfo(BaseModel):
    name: str
    branch: str
    weight: float
    options: dict[str, Any] = {}


class RunInfo(BaseModel):
    format: int = RUN_FORMAT
    config: Config
    branches: dict[str, BranchInfo]
    rerankers: list[RerankerInfo]
    weights: Weights
    validation: dict[str, float]
    predictable: list[str]  # attributes that some source labelled routinely, with more than one value
    learnt: dict[str, int] | None = None  # by attribute, the bit set of the values that training told from others
    sources: list[str]
    scheme: dict[str, list[str]]
    dictionaries: list[dict[str, Any]]
    trained_on: list[str]  # the keys of its training and validation persons; their images' fingerprints are in seen.npy


class StoredRun(NamedTuple):
    info: RunInfo
    tensors: dict[str, Tensor]  # each under the name of its branch or re-ranker
    identity: str


def read_json(path: Path, newest: int) -> dict[str, Any]:
    with damage_named(path):
        content: dict[str, Any] = json.loads(path.read_bytes())
        if content["format"] > newest:
            raise HarmonizeError(f"{path}: written in format {content['format']} by a newer release; upgrade harmonize")
        return content


@contextmanager
def damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise HarmonizeError(f"{path}: damaged, or no file of ours ({str(error).splitlines()[0]})") from None


def read_stored(path: Path, kind: type[Stored], newest: int) -> Stored:
    with damage_named(path):
        return kind.model_validate(read_json(path, newest))


def read_weights(folder: Path) -> tuple[dict[str, Tensor], str]:
    """The tensors, and a hash of them."""
    try:
        with (folder / WEIGHTS).open("rb") as file:
            return load_file(folder / WEIGHTS), hashlib.file_digest(file, "sha256").hexdigest()[:24]
    except (OSError, SafetensorError) as error:
        raise HarmonizeError(f"{folder / WEIGHTS}: missing or damaged ({str(error).splitlines()[0]})") from None
