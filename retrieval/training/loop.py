"""The one training loop, for any objective, on a CPU, a GPU or several of either."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from torch.utils.tensorboard import SummaryWriter

from harmonize import HarmonizeError
from harmonize.disk import write_whole
from harmonize.progress import progress
from retrieval.config import Config
from retrieval.data.rows import Report
from retrieval.model.checkpoint import trained_weights
from retrieval.model.devices import mixed_precision
from retrieval.training.batches import Batch

WARM_UP, LOG_EVERY, MAX_GRADIENT_NORM = 0.05, 10, 5.0
Figures = dict[str, float]  # holds "score", by which the checkpoint is chosen


@dataclass
class Phase:
    name: str
    objective: nn.Module  # a batch -> named losses
    batches: Dataset[Batch]
    steps: int
    validate_every: int
    validate: Callable[[], Figures]
    decodes_images: bool = False


class _State:
    """All that a resumed run needs, in one safetensors file that is replaced whole."""

    def __init__(self, path: Path, objective: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self._path, self._objective, self._optimiser = path, objective, optimiser
        self.step, self.figures, self.best = 0, {"score": -math.inf}, dict[str, Tensor]()
        if path.exists():
            groups: dict[str, dict[str, Tensor]] = {}
            with safe_open(path, "pt") as file:
                self.step, self.figures = json.loads(file.metadata()["progress"])
                for key in file.keys():  # noqa: SIM118  (not a dict)
                    group, name = key.split("/", 1)
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
            objective.load_state_dict(groups.pop("now"), strict=False)
            self.best = groups.pop("best")
            optimiser.load_state_dict(
                {**optimiser.state_dict(), "state": {int(n): moments for n, moments in groups.items()}}
            )

    def write(self) -> None:
        groups = {"now": trained_weights(self._objective), "best": self.best, **self._optimiser.state_dict()["state"]}
        tensors = {f"{group}/{name}": tensor.cpu() for group, named in groups.items() for name, tensor in named.items()}
        write_whole(self._path, save(tensors, {"progress": json.dumps([self.step, self.figures])}))


def _optimiser(objective: nn.Module, config: Config) -> torch.optim.Optimizer:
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


def fit(phase: Phase, config: Config, folder: Path, accelerator: Accelerator, report: Report) -> Figures:
    """Train, or go on training, and leave the objective with the weights that validated best."""
    device, objective = accelerator.device, phase.objective.to(accelerator.device)
    optimiser = _optimiser(objective, config)
    state = _State(folder / "training" / f"{phase.name}.safetensors", objective, optimiser)
    if state.step:
        report(f"{phase.name}: resuming at step {state.step:,}.")
    wrapped = accelerator.prepare_model(objective)
    on_gpu = device.type == "cuda"
    workers = min(8, (os.cpu_count() or 1) // accelerator.num_processes) if on_gpu and phase.decodes_images else 0
    steps = range(state.step, phase.steps)
    loader = DataLoader(phase.batches, batch_size=None, sampler=steps, num_workers=workers, pin_memory=on_gpu)
    log: Any = SummaryWriter(str(folder / "tensorboard")) if accelerator.is_main_process else None
    with progress(f"{phase.name} steps", phase.steps) as advance:
        advance(state.step)
        for step, batch in zip(steps, loader, strict=True):
            torch.manual_seed(hash((config.seed, step, accelerator.process_index)))
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * _schedule(step, phase.steps)
            wrapped.train()
            with mixed_precision(device):
                losses = wrapped(send_to_device(batch, device, non_blocking=True))
            total = torch.stack(list(losses.values())).sum()
            optimiser.zero_grad()
            accelerator.backward(total)
            norm = nn.utils.clip_grad_norm_(objective.parameters(), MAX_GRADIENT_NORM)
            optimiser.step()
            advance(1)
            state.step = step + 1
            validates = state.step % phase.validate_every == 0 or state.step == phase.steps
            if validates or state.step % LOG_EVERY == 0:  # reading a loss makes a GPU wait
                if not accelerator.reduce(total.detach() + norm).isfinite():
                    raise HarmonizeError(
                        f"the loss is no longer finite at step {state.step:,}; train afresh with a lower learning rate"
                    )
                for name, loss in losses.items() if log else ():
                    log.add_scalar(f"{phase.name}/{name}", loss.item(), state.step)
            if validates and log:
                objective.eval()
                figures = phase.validate()
                for name, value in figures.items():
                    log.add_scalar(f"{phase.name}-validation/{name}", value, state.step)
                if figures["score"] > state.figures["score"]:
                    state.figures, state.best = figures | {"step": state.step}, trained_weights(objective)
                state.write()
                shown = ", ".join(
                    f"{name} {value:.1f}" for name, value in figures.items() if name.endswith(("map", "rank1"))
                )
                report(
                    f"{phase.name} step {state.step:,} of {phase.steps:,}: loss {total.item():.2f}; validation {shown}"
                )
    if log:
        log.close()
    accelerator.wait_for_everyone()
    state = _State(folder / "training" / f"{phase.name}.safetensors", objective, optimiser)
    objective.load_state_dict(state.best, strict=False)
    objective.eval()
    return state.figures
