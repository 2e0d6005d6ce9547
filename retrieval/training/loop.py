"""The one training loop, for any objective, on a CPU, a GPU or several of either."""

import json
import math
import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from torch.utils.tensorboard import SummaryWriter

from harmonize import HarmonizeError
from harmonize.progress import progress
from retrieval.config import TrainingSettings
from retrieval.data.rows import Report
from retrieval.devices import half_precision, mixed_precision, within_memory
from retrieval.model.checkpoint import changing_state, save_tensors
from retrieval.training.batches import Batch

WARM_UP, LOG_EVERY, MAX_GRADIENT_NORM = 0.05, 10, 5.0
NORM = "gradient_norm"
Figures = dict[str, float]  # holds "score", by which the checkpoint is chosen


@dataclass
class Phase:
    name: str
    objective: nn.Module  # a batch -> named losses
    batches: Callable[[], Dataset[Batch]]  # not called if the phase is over already
    settings: TrainingSettings
    validate: Callable[[], Figures]
    decodes_images: bool = False


class _State:
    """All that a resumed run needs. The best weights have a file of their own, so that no copy stays in memory."""

    def __init__(self, path: Path, objective: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self._path, self._objective, self._optimiser = path, objective, optimiser
        self.step, self.figures = 0, {"score": -math.inf}

    def _best(self) -> Path:
        return self._path.with_suffix(f".{self.figures['step']:.0f}.best")

    def read(self, whole: bool) -> None:
        if not self._path.exists():
            return
        groups: dict[str, dict[str, Tensor]] = {}
        with safe_open(self._path, "pt") as file:
            self.step, self.figures = json.loads(file.metadata()["progress"])
            for key in file.keys() if whole else ():
                group, name = key.split("/", 1)
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        if whole:
            self._objective.load_state_dict(groups.pop("now"), strict=False)
            moments = {int(number): own for number, own in groups.items()}
            self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": moments})

    def write(self, figures: Figures) -> None:
        if figures["score"] > self.figures["score"]:
            self.figures = figures | {"step": self.step}
            save_tensors(self._best(), changing_state(self._objective))
        groups = {"now": changing_state(self._objective), **self._optimiser.state_dict()["state"]}
        tensors = {f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()}
        save_tensors(self._path, tensors, {"progress": json.dumps([self.step, self.figures])})
        for old in set(self._path.parent.glob(f"{self._path.stem}.*.best")) - {self._best()}:
            old.unlink()

    def take_best(self) -> None:
        self.read(whole=False)
        self._objective.load_state_dict(load_file(self._best()), strict=False)


def make_optimiser(objective: nn.Module, config: TrainingSettings) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            rate = config.encoder_learning_rate if ".encoders." in name else config.learning_rate
            groups.setdefault((rate, config.weight_decay * (parameter.ndim > 1)), []).append(parameter)
    listed = [
        {"params": parameters, "peak": rate, "weight_decay": decay} for (rate, decay), parameters in groups.items()
    ]
    return torch.optim.AdamW(listed, fused=True)


def _schedule(step: int, steps: int) -> float:
    return min((step + 1) / (WARM_UP * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


def take_step(
    objective: nn.Module,
    batch: Batch,
    optimiser: torch.optim.Optimizer,
    scaler: torch.amp.GradScaler,
    device: torch.device,
) -> dict[str, Tensor]:
    """The losses, with the gradient's norm where an overflow there is a fault: float16 expects some, and skips those steps."""
    with within_memory("lower `batch_size` or `image_size` with --set, or set recompute=true"):
        with mixed_precision(device):
            losses: dict[str, Tensor] = objective(send_to_device(batch, device, non_blocking=True))
        scaler.scale(torch.stack(list(losses.values())).sum()).backward()
        scaler.unscale_(optimiser)
        norm = nn.utils.clip_grad_norm_(objective.parameters(), MAX_GRADIENT_NORM)
        scaler.step(optimiser)
        scaler.update()
        optimiser.zero_grad()
    return {name: loss.detach() for name, loss in losses.items()} | ({} if scaler.is_enabled() else {NORM: norm})


def _train(
    phase: Phase,
    state: _State,
    optimiser: torch.optim.Optimizer,
    folder: Path,
    accelerator: Accelerator,
    report: Report,
) -> None:
    device, settings, on_gpu = accelerator.device, phase.settings, accelerator.device.type == "cuda"
    with accelerator.main_process_first():
        batches = phase.batches()
    wrapped, steps = accelerator.prepare_model(phase.objective), range(state.step, settings.steps)
    scaler = torch.amp.GradScaler(device.type, enabled=half_precision(device.type) == torch.float16)
    workers = min(8, (os.cpu_count() or 1) // accelerator.num_processes) if on_gpu and phase.decodes_images else 0
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=workers, pin_memory=on_gpu)
    writer: Any = SummaryWriter(str(folder / "tensorboard")) if accelerator.is_main_process else nullcontext()
    with writer as log, progress(f"{phase.name} steps", settings.steps) as advance:
        advance(state.step)
        for step, batch in zip(steps, loader, strict=True):
            torch.manual_seed(hash((settings.seed, step, accelerator.process_index)))
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * _schedule(step, settings.steps)
            losses = take_step(wrapped.train(), batch, optimiser, scaler, device)
            advance(1)
            state.step = step + 1
            validates = state.step % settings.validate_every == 0 or state.step == settings.steps
            if validates or state.step % LOG_EVERY == 0:  # reading a loss makes a GPU wait
                if not accelerator.reduce(torch.stack(list(losses.values())).sum()).isfinite():
                    raise HarmonizeError(
                        f"the loss is no longer finite at step {state.step:,}; train afresh with a lower learning rate"
                    )
                for name, loss in losses.items() if log else ():
                    log.add_scalar(f"{phase.name}/{name}", loss.item(), state.step)
            if validates and log:
                phase.objective.eval()
                state.write(figures := phase.validate())
                for name, value in figures.items():
                    log.add_scalar(f"{phase.name}-validation/{name}", value, state.step)
                total = sum(loss.item() for name, loss in losses.items() if name != NORM)
                shown = ", ".join(
                    f"{name} {value:.1f}" for name, value in figures.items() if name.endswith(("map", "rank1", "fit"))
                )
                report(f"{phase.name} step {state.step:,} of {settings.steps:,}: loss {total:.2f}; validation {shown}")


def fit(phase: Phase, folder: Path, accelerator: Accelerator, report: Report) -> Figures:
    """Train, or go on training, and leave the objective with the weights that validated best."""
    objective = phase.objective.to(accelerator.device)
    optimiser = make_optimiser(objective, phase.settings)
    state = _State(folder / "training" / f"{phase.name}.safetensors", objective, optimiser)
    state.read(whole=False)
    if state.step < phase.settings.steps:
        if state.step:
            report(f"{phase.name}: resuming at step {state.step:,}.")
        state.read(whole=True)
        _train(phase, state, optimiser, folder, accelerator, report)
    accelerator.wait_for_everyone()
    accelerator.free_memory()
    state.take_best()
    objective.eval()
    return state.figures
