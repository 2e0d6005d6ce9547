"""`export --to onnx`: a run's networks, their preprocessing and a model card, for use without this package."""

import json
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from harmonize import HarmonizeError
from harmonize.errors import require_extra
from retrieval.model.branch import Branch
from retrieval.model.calibration import against_appeal
from retrieval.model.checkpoint import Run
from retrieval.model.retriever import ATTRIBUTES, Retriever
from retrieval.model.scoring import FLOOR, Gallery, Queries

CARD = Path(__file__).parent / "model_card.md"


class _Network(nn.Module):
    def __init__(self, model: Retriever, kind: str) -> None:
        super().__init__()
        self._model, self._kind, self.held = model, kind, nn.ModuleDict(model.branches)
        self._branches = {name: own for name, own in model.branches.items() if isinstance(own, Branch)}


class _Images(_Network):
    def forward(self, *pixels: Tensor) -> tuple[Tensor, Tensor]:
        galleries = {}
        for (name, branch), own in zip(self._branches.items(), pixels, strict=True):
            embedding, logits = branch.heads.image(branch.encoders.with_mirror(branch.encoders.image, own))
            galleries[name] = Gallery(embedding.joined(), branch.columns.probabilities(logits))
        return tuple(self._model.joined(galleries))  # type: ignore[return-value]


class _Queries(_Network):
    def forward(self, allowed: Tensor, *tokens: Tensor) -> Tensor:
        model = self._model
        encoder = model.main.encoders.text
        text = encoder(dict(zip(_token_inputs(model), tokens, strict=True)))["pooled"] if tokens and encoder else None
        parts = [
            own.heads.query_of(allowed, text if own is model.main else None).joined() for own in self._branches.values()
        ]
        if model.calibration:
            parts.append(against_appeal(self._kind, 1) + 0 * allowed[:, :1])
        return model.weighted(Queries(self._kind, torch.cat(parts, 1), allowed))


def _token_inputs(model: Retriever) -> dict[str, Tensor]:
    return text.tokenize(["a man", "a woman"]) if (text := model.main.encoders.text) else {}


def _write(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], file: Path) -> None:
    batch = {0: torch.export.Dim.DYNAMIC}
    shapes: Any = [batch] * len(inputs)
    shapes = (tuple(shapes),) if isinstance(network, _Images) else (batch, *([tuple(shapes[1:])] if shapes[1:] else []))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=shapes,
            verbose=False,
        )


def _preprocessing(model: Retriever) -> dict[str, Any]:
    text = model.main.encoders.text
    photo = model.weighted(model.photo_queries(torch.ones(1, model.size)))
    return {
        "images": {
            f"pixels_{name}": dict(zip(("height", "width"), own.config.encoders.image_size, strict=True))
            for name, own in model.branches.items()
        },
        "text": text
        and {
            "lower_case": text.tokenize.is_siglip,
            "length": text.tokenize.length,
            "inputs": list(_token_inputs(model)),
        },
        "values": [f"{name}={value}" for name, values in model.scheme.plain().items() for value in values],
        "attribute_weights": {kind: model.weights[kind].get(ATTRIBUTES, 0) for kind in ("text", "attributes")},
        "floor": FLOOR,
        "photo_weights": photo[0].tolist(),
    }


def _card(run: Run) -> str:
    assert run.info
    figures = {name: value for name, value in run.info.validation.items() if "." not in name}
    return CARD.read_text(encoding="utf-8").format(
        sources=", ".join(f"`{name.replace('`', '')}`" for name in run.info.sources),
        encoders=", ".join(f"`{Path(own.config.encoders.image_encoder).name}`" for own in run.model.branches.values()),
        figures="\n".join(f"| {name.replace('_', ' ')} | {value:.1f} |" for name, value in figures.items()),
        attributes=", ".join(run.searchable) or "none",
    )


def export_onnx(run: Run, folder: Path) -> list[str]:
    """Gives the names of the files. The re-rankers are left out."""
    require_extra("onnx", "onnx", "onnxscript")
    if not run.info:
        raise HarmonizeError(f"{run.name}: only a run from `retrieve train` can be exported")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise HarmonizeError(f"{folder}: exists, and is never replaced; choose another -o")
    model = run.model
    for branch in model.branches.values():
        branch.encoders.load()
        branch.cpu()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        pixels = {
            f"pixels_{name}": torch.zeros(2, 3, *own.config.encoders.image_size, dtype=torch.uint8)
            for name, own in model.branches.items()
        }
        allowed = {"allowed": torch.zeros(2, len(model.columns))}
        _write(_Images(model, "image"), pixels, ["vector", "probabilities"], draft / "image.onnx")
        _write(_Queries(model, "attributes"), allowed, ["vector"], draft / "attributes.onnx")
        _write(_Queries(model, "text"), allowed | _token_inputs(model), ["vector"], draft / "text.onnx")
        if text := model.main.encoders.text:
            text.tokenize.tokenizer.save_pretrained(draft / "tokenizer")
        (draft / "preprocessing.json").write_text(json.dumps(_preprocessing(model), indent=1))
        (draft / "README.md").write_text(_card(run), encoding="utf-8")
        draft.replace(folder)
    return sorted(path.name for path in folder.iterdir())
