"""A run on disk: `run.json` and `model.safetensors`, with the scheme and dictionaries that it was trained under.

Its re-ID network, if it has one, is a whole run too, in the folder `reid`.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from harmonize import Dictionaries, HarmonizeError, Traces
from harmonize.disk import write_whole
from retrieval.config import REID, TIMM, Config
from retrieval.model.devices import best_device
from retrieval.model.encoders import Encoders, Shapes, fingerprint
from retrieval.model.model import Calibration, Model
from retrieval.rerankers.gna import GatedAttention
from retrieval.rerankers.sr_gcn import Rectifier

RUN_FORMAT = 2
RUN, WEIGHTS, ENCODERS, SEEN = "run.json", "model.safetensors", "encoders", "seen.npy"
Stored = TypeVar("Stored", bound=BaseModel)


class RunInfo(BaseModel):
    format: int = RUN_FORMAT
    config: Config
    frozen_encoders: str | None  # their fingerprint: frozen weights are named, not copied
    shapes: Shapes | None = None  # with them, the encoders are loaded only when a query needs them
    calibration: Calibration
    validation: dict[str, float]
    predictable: list[str]  # attributes that some source labelled routinely, with more than one value
    gna_vocabulary: list[str] | None = None
    has_rectifier: bool = False
    sources: list[str]
    scheme: dict[str, list[str]]
    dictionaries: list[dict[str, Any]]
    trained_on: list[str]  # the keys of its training and validation persons; their images' fingerprints are in seen.npy


@dataclass
class Run:
    model: Model
    name: str  # a folder or a hub name
    identity: str  # equal only for models that give the same embeddings
    info: RunInfo | None = None  # None for a hub model that was never trained here


def read_stored(path: Path, kind: type[Stored], newest: int) -> Stored:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > newest:
            raise HarmonizeError(f"{path}: written in format {content['format']} by a newer release; upgrade harmonize")
        return kind.model_validate(content)
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise HarmonizeError(f"{path}: damaged, or no file of ours ({str(error).splitlines()[0]})") from None


def trained_weights(module: nn.Module) -> dict[str, Tensor]:
    """Copies of everything but frozen encoders."""
    frozen = tuple(
        f"{name}.encoders.".lstrip(".")
        for name, part in module.named_modules()
        if isinstance(part, Model) and part.config.frozen
    )
    return {
        name: tensor.detach().cpu().clone().contiguous()
        for name, tensor in module.state_dict().items()
        if not name.startswith(frozen)
    }


def save_run(folder: Path, model: Model, info: RunInfo, fingerprints: set[bytes]) -> None:
    np.save(folder / SEEN, np.array([np.frombuffer(own, np.uint8) for own in sorted(fingerprints)]))
    if info.frozen_encoders is None:
        model.encoders.pretrained.save_configuration(folder / ENCODERS)
    own = {name: tensor for name, tensor in trained_weights(model).items() if not name.startswith(f"{REID}.")}
    write_whole(folder / WEIGHTS, save(own))
    write_whole(folder / RUN, info.model_dump_json().encode())


def seen_by(run: Run) -> Traces:
    """Whom a trained run has seen. Format 1 kept no fingerprints."""
    assert run.info
    try:
        fingerprints = np.load(Path(run.name, SEEN), allow_pickle=False) if run.info.format > 1 else []
    except (OSError, ValueError, EOFError):
        raise HarmonizeError(f"{Path(run.name, SEEN)}: this part of the run is missing or damaged") from None
    return Traces(set(run.info.trained_on), {row.tobytes() for row in fingerprints})


def _hub_model(name: str) -> Run:
    import transformers

    size, has_text = 224, False
    if not name.startswith(TIMM):
        try:
            settings = transformers.AutoConfig.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise HarmonizeError(
                f"{name}: neither a finished run nor a model on the hub ({str(error).splitlines()[0]})"
            ) from None
        has_text = hasattr(settings, "text_config")
        size = min(getattr(getattr(settings, "vision_config", settings), "image_size", size), 384)
    config = Config(image_encoder=name, text_encoder=name if has_text else None, image_size=(size, size))
    model = Model(config, Dictionaries.load(), Encoders(config), trained=False)
    return Run(model, str(Path(name).resolve()) if Path(name).is_dir() else name, fingerprint(model.encoders))


def _set_weights(module: nn.Module, weights: dict[str, Tensor], folder: Path) -> None:
    try:
        module.load_state_dict(weights)
    except RuntimeError:
        raise HarmonizeError(f"{folder / WEIGHTS}: does not belong to {RUN}") from None


def _trained(folder: Path) -> Run:
    info = read_stored(folder / RUN, RunInfo, RUN_FORMAT)
    try:
        weights = load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise HarmonizeError(f"{folder / WEIGHTS}: missing or damaged ({str(error).splitlines()[0]})") from None
    tuned = {
        name.removeprefix("encoders."): weights.pop(name) for name in list(weights) if name.startswith("encoders.")
    }

    def restore(encoders: Encoders) -> None:
        if info.frozen_encoders is None:
            _set_weights(encoders, tuned, folder)
        elif info.frozen_encoders != fingerprint(encoders):
            raise HarmonizeError(f"{folder}: was trained on other weights than {info.config.image_encoder} now has")

    encoders = Encoders(info.config, None if info.frozen_encoders else folder.resolve() / ENCODERS, restore)
    model = Model(info.config, Dictionaries.restore(info.dictionaries), encoders, info.shapes)
    model.calibration = info.calibration
    if info.gna_vocabulary is not None:
        model.gna = GatedAttention(info.gna_vocabulary, info.config.dimensions)
    if info.has_rectifier:
        model.rectifier = Rectifier(model.size)
    _set_weights(model, encoders.state_dict(prefix="encoders.") | weights, folder)
    with (folder / WEIGHTS).open("rb") as file:
        identity = hashlib.file_digest(file, "sha256").hexdigest()[:24]
    if info.config.reid:
        if not (folder / REID / RUN).exists():
            raise HarmonizeError(f"{folder / REID}: this part of the run is missing")
        reid = _trained(folder / REID)
        model.reid, identity = reid.model, identity + reid.identity
    return Run(model, str(folder.resolve()), identity, info)


def load_run(name: str | Path) -> Run:
    """A trained run's folder, or a pretrained model by hub name or folder."""
    folder = Path(name)
    if not (folder / RUN).exists() and (folder / "training").is_dir():
        raise HarmonizeError(f"{folder}: its training has not finished; run the same `retrieve train` again to resume")
    run = _trained(folder) if (folder / RUN).exists() else _hub_model(str(name))
    run.model.to(best_device()).eval()
    return run
