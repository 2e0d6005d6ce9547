"""Saving and loading a run, with the scheme and dictionaries that it was trained under."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.torch import save_file
from torch import Tensor, nn

from harmonize import Dictionaries, HarmonizeError, Traces
from harmonize.disk import replacing, write_whole
from retrieval.config import MAIN, TIMM, BranchConfig
from retrieval.devices import best_device
from retrieval.model.branch import Branch, PlainBranch
from retrieval.model.calibration import Calibration
from retrieval.model.encoders import Encoders
from retrieval.model.migrations import from_format_1
from retrieval.model.prompts import Prompts
from retrieval.model.retriever import Retriever
from retrieval.model.stored import (
    RUN,
    RUN_FORMAT,
    SEEN,
    WEIGHTS,
    BranchInfo,
    RunInfo,
    StoredRun,
    damage_named,
    read_json,
    read_weights,
)
from retrieval.rerankers import RERANKERS

CALIBRATION = "calibration"


@dataclass
class Run:
    model: Retriever
    name: str  # a folder or a hub name
    identity: str  # equal only for models that give the same embeddings
    info: RunInfo | None = None  # None for a hub model that was never trained here
    folder: Path | None = None
    own_network: tuple[Path, Literal["imagenet", "raw"]] | None = None

    @property
    def judged(self) -> list[str]:
        """The attributes of which it can say whether a hit fits."""
        if self.info:
            return self.info.predictable
        return Prompts.attributes(self.model.scheme) if self.model.main.reads_text else []

    @property
    def searchable(self) -> dict[str, int]:
        """By attribute, the bit set of the values that it can be asked for."""
        whole = {name: self.model.scheme[name].value_set.everything for name in self.judged}
        return self.info.learnt if self.info and self.info.learnt is not None else whole

    def seen(self) -> Traces:
        """Whom it was trained or validated on. Format 1 kept no fingerprints."""
        if not (self.info and self.folder):
            return Traces()
        try:
            fingerprints = np.load(self.folder / SEEN, allow_pickle=False) if self.info.format > 1 else []
        except (OSError, ValueError, EOFError):
            raise HarmonizeError(f"{self.folder / SEEN}: this part of the run is missing or damaged") from None
        return Traces(set(self.info.trained_on), {row.tobytes() for row in fingerprints})


def changing_state(module: nn.Module) -> dict[str, Tensor]:
    """All of its state that training can change."""
    frozen = tuple(
        f"{name}." for name, part in module.named_modules() if isinstance(part, Encoders) and part.config.frozen
    )
    trains = {name: parameter.requires_grad for name, parameter in module.named_parameters()}
    return {
        name: tensor for name, tensor in module.state_dict().items() if trains.get(name, not name.startswith(frozen))
    }


def save_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    """The file appears whole, and is never held in memory."""
    with replacing(path) as draft:
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, draft, metadata)


def save_run(folder: Path, model: Retriever, info: RunInfo, fingerprints: set[bytes]) -> None:
    tensors = {
        f"{own.name}.{key}": tensor for own in model.rerankers for key, tensor in own.network.state_dict().items()
    }
    for name, branch in model.branches.items():
        (folder / name).mkdir(exist_ok=True)
        if not (is_frozen := branch.config.encoders.frozen):
            branch.encoders.pretrained.save_configuration(folder / info.branches[name].encoders)
        tensors |= {
            f"{name}.{key}": tensor.clone()
            for key, tensor in (changing_state(branch) if is_frozen else branch.state_dict()).items()
        }
    if model.calibration:
        tensors |= {f"{CALIBRATION}.{key}": tensor for key, tensor in model.calibration.tensors().items()}
    np.save(folder / SEEN, np.array([np.frombuffer(own, np.uint8) for own in sorted(fingerprints)]))
    save_tensors(folder / WEIGHTS, tensors)
    write_whole(folder / RUN, info.model_dump_json().encode())


def refuse_pickle(file: Path) -> None:
    if file.suffix.lower() in (".pth", ".pt", ".pkl", ".ckpt", ".tar", ".bin"):
        raise HarmonizeError(
            f"{file}: PyTorch checkpoints are pickles, which can run code, so they are never loaded. Export the network as ONNX "
            "(torchreid: tools/export.py; fast-reid: tools/deploy/onnx_export.py), and give that to `retrieve index --reid`"
        )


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
    config = BranchConfig.model_validate(
        {"image_encoder": name, "text_encoder": name if has_text else None, "image_size": (size, size)}
    )
    dictionaries = Dictionaries.load()
    branch = PlainBranch(config, dictionaries.scheme, Encoders(config.encoders)).to(best_device()).eval()
    shown = str(Path(name).resolve()) if Path(name).is_dir() else name
    return Run(Retriever({MAIN: branch}, dictionaries), shown, branch.encoders.as_pretrained)


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.removeprefix(f"{prefix}."): tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}.")
    }


def _set_weights(module: nn.Module, weights: dict[str, Tensor], folder: Path) -> None:
    try:
        module.load_state_dict(weights)
    except RuntimeError:
        raise HarmonizeError(f"{folder / WEIGHTS}: does not belong to {RUN}") from None
    module.to(best_device()).eval()


def _branch(
    folder: Path, config: BranchConfig, info: BranchInfo, tensors: dict[str, Tensor], dictionaries: Dictionaries
) -> Branch:
    def restore(encoders: Encoders) -> None:
        if info.frozen_encoders not in (None, encoders.as_pretrained):
            raise HarmonizeError(f"{folder}: was trained on other weights than {config.encoders.image_encoder} now has")
        trains = {name for name, parameter in encoders.named_parameters() if parameter.requires_grad}
        kept = {
            name: tensor
            for name, tensor in encoders.state_dict().items()
            if info.frozen_encoders and name not in trains
        }
        _set_weights(encoders, kept | _under("encoders", tensors), folder)

    encoders = Encoders(config.encoders, None if info.frozen_encoders else folder / info.encoders, restore)
    branch = Branch(config, dictionaries.scheme, encoders, info.shapes)
    _set_weights(branch.heads, _under("heads", tensors), folder)
    return branch.eval()


def _trained(folder: Path) -> Run:
    content = read_json(folder / RUN, RUN_FORMAT)
    with damage_named(folder / RUN):
        is_old = content["format"] == 1
        info, tensors, identity = (
            from_format_1(folder, content)
            if is_old
            else StoredRun(RunInfo.model_validate(content), *read_weights(folder))
        )
        dictionaries = Dictionaries.restore(info.dictionaries)
        branches = {
            name: _branch(folder, config, info.branches[name], _under(name, tensors), dictionaries)
            for name, config in info.config.branches().items()
        }
        model = Retriever(branches, dictionaries, info.weights)
        if corrections := _under(CALIBRATION, tensors):
            model.set_calibration(Calibration.of(corrections))
        for stored in info.rerankers:
            model.add(reranker := RERANKERS[stored.name](stored.branch, stored.weight, **stored.options))
            _set_weights(reranker.network, _under(stored.name, tensors), folder)
    return Run(model, str(folder), identity, info, folder)


def load_run(name: str | Path) -> Run:
    """A trained run's folder, one of its branches as `RUN/reid`, or a pretrained model by hub name or folder."""
    folder = Path(name).resolve()
    if (folder / RUN).exists():
        return _trained(folder)
    refuse_pickle(folder)
    if (folder / "training").is_dir():
        raise HarmonizeError(f"{name}: its training has not finished; run the same `retrieve train` again to resume")
    if folder.is_dir() and (folder.parent / RUN).exists():
        whole = _trained(folder.parent)
        if whole.info and (branch := whole.info.branches.get(folder.name)):
            return Run(
                whole.model.alone(folder.name, branch.weights),
                str(folder),
                whole.identity + folder.name,
                whole.info,
                folder.parent,
            )
    return _hub_model(str(name))
