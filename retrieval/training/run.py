"""`train`: from a dataset to a finished run."""

import hashlib
import math
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

from harmonize import Dataset, HarmonizeError, Traces, with_arrived_images
from harmonize.disk import exclusively
from harmonize.progress import progress
from retrieval.config import MAIN, TIMM, BranchConfig, Config
from retrieval.data.rows import Report, TrainingRows, company_rows, sets_of, to_stderr, traces_of, training_rows
from retrieval.devices import best_device
from retrieval.model.branch import Branch
from retrieval.model.checkpoint import Run, load_run, save_run
from retrieval.model.encoders import Encoders
from retrieval.model.retriever import Retriever
from retrieval.model.stored import RUN, BranchInfo, RerankerInfo, RunInfo
from retrieval.training.batches import Batches
from retrieval.training.calibrating import add_calibration
from retrieval.training.context_phase import context_phase
from retrieval.training.gna_phase import GNA_WEIGHTS, gna_phase
from retrieval.training.loop import Figures, Phase, fit
from retrieval.training.objective import Objective
from retrieval.training.validation import (
    KINDS,
    add_pooling,
    best_weight,
    choose_weights,
    embeddings,
    require_measurable,
    validate,
    validator_rows,
)

PATIENCE = timedelta(hours=12)  # the other processes wait while the first fills the cache or validates
ROUTINELY, RAREST_OTHER, FEWEST_ROWS = 0.8, 0.05, 3


def _predictable(model: Retriever, rows: pd.DataFrame) -> list[str]:
    """Captions mention glasses only on those who wear them, so a model of captions would see glasses on everyone."""
    names, sets = set(), model.main.usable(sets_of(rows, model.scheme, model.scheme))
    for positions in rows.groupby(["source", "origin"]).indices.values():
        for name, column in zip(model.scheme, sets[positions].T, strict=True):
            said = column[column != 0]
            if len(said) >= ROUTINELY * len(column):
                allows = (said[:, None] >> torch.arange(63)) & 1
                if 1 - allows.float().mean(0).max() >= RAREST_OTHER:  # no one value fits every label
                    names.add(name)
    return [name for name in model.scheme if name in names]


def _learnt(model: Retriever, rows: pd.DataFrame) -> dict[str, int]:
    """A value is learnt if some rows allow it, and others lack it: by giving another, or by not mentioning it."""
    found, sets = {}, model.main.usable(sets_of(rows, model.scheme, model.scheme))
    for name, column in zip(model.scheme, sets.T, strict=True):
        allows = (column[:, None] >> torch.arange(63)) & 1
        is_told_apart = len(column[column != 0].unique()) > 1 or rows["text"][column.numpy() != 0].notna().any()
        if bits := int(((allows.sum(0) >= FEWEST_ROWS).long() << torch.arange(63)).sum()) * is_told_apart:
            found[name] = int(bits)
    return found


def _claim(folder: Path, job: str) -> AbstractContextManager[object]:
    """An empty folder, or this same job's unfinished one, under a lock."""
    stamp = folder / "training" / "job"
    if (folder / RUN).exists():
        raise HarmonizeError(f"{folder}: holds a finished run; choose another -o")
    if stamp.exists() and stamp.read_text() != job and any(stamp.parent.glob("*.safetensors")):
        raise HarmonizeError(
            f"{folder}: holds an unfinished run with other data or settings; repeat that command, or choose another -o"
        )
    if not stamp.parent.exists() and folder.exists() and any(folder.iterdir()):
        raise HarmonizeError(f"{folder}: holds other files; choose another -o")
    lock = exclusively(stamp.parent, folder)
    stamp.write_text(job)
    return lock


def _batches(branch: Branch, rows: pd.DataFrame, rank: int) -> Batches:
    image_features = text_features = None
    encoders, sets = branch.encoders, branch.usable(sets_of(rows, branch.scheme, branch.scheme))
    if encoders.config.frozen:
        pictures, texts = rows.drop_duplicates("key"), rows["text"].dropna().tolist()
        with progress("images encoded", len(pictures)) as advance:
            image_features = encoders.cached_images(pictures["crop"].tolist(), pictures["key"].tolist(), advance)
        if texts and encoders.text:
            with progress("descriptions encoded", len(texts)) as advance:
                text_features = encoders.cached_texts(texts, advance)
    return Batches(
        branch.config,
        encoders.text.tokenize if encoders.text else None,
        rows,
        sets,
        rank,
        image_features,
        text_features,
    )


def _networks(config: BranchConfig) -> list[BranchConfig]:
    return [
        config,
        *(config.changed("encoders", lambda _, name=name: {"image_encoder": name}) for name in config.training.peers),
    ]


@dataclass
class _Job:
    dataset: Dataset
    sources: Sequence[str]
    folder: Path
    accelerator: Accelerator
    report: Report
    rows: TrainingRows
    seen: list[pd.DataFrame] = field(default_factory=list)
    figures: Figures = field(default_factory=dict)

    def _fit(self, phase: Phase) -> Figures:
        figures = fit(phase, self.folder, self.accelerator, self.report)
        self.figures |= {f"{phase.name}.{name}": value for name, value in figures.items()}
        return figures

    def branch(self, name: str, config: BranchConfig) -> Retriever:
        """Train one branch and its re-rankers, as a retriever by itself."""
        rows, settings, rank = self.rows.chosen(config.data), config.training, self.accelerator.process_index
        validation, persons = validator_rows(rows.validation), rows.train["person_id"].nunique()
        self.seen += [rows.train, validation]
        self.report(
            f"{name}: training on {len(rows.train):,} rows: {rows.train['key'].nunique():,} images, {persons:,} persons, "
            f"{rows.train['text'].count():,} descriptions. Validating on {validation['key'].nunique():,} images."
        )
        torch.manual_seed(settings.seed)
        networks = [
            Branch(own, self.dataset.scheme, Encoders(own.encoders)).to(self.accelerator.device)
            for own in _networks(config)
        ]
        for network in networks if config.encoders.compile and self.accelerator.device.type == "cuda" else ():
            image: Any = network.encoders.image  # only its shapes never change
            image.lower = torch.compile(image.lower)
        if settings.epochs:
            steps = math.ceil(
                settings.epochs * len(rows.train) / config.data.batch_size / self.accelerator.num_processes
            )
            settings = settings.model_copy(update={"steps": min(steps, settings.steps)})
        model, batches = (
            Retriever({name: networks[0]}, self.dataset.dictionaries),
            partial(_batches, networks[0], rows.train, rank),
        )
        objective = Objective(networks, persons)
        self._fit(
            Phase(name, objective, batches, settings, partial(validate, model, validation), not config.encoders.frozen)
        )
        torch.manual_seed(settings.seed)
        if name == MAIN and config.rerankers.gna_steps and (phase := gna_phase(model, rows.train, validation, rank)):
            self._fit(phase)
        if config.rerankers.context_steps:
            self._company(model, rows)
        return model

    def _company(self, model: Retriever, rows: TrainingRows) -> None:
        company = company_rows(self.dataset, self.sources, rows, self.report)
        if (phase := context_phase(model, company, self.accelerator.process_index)) and (
            rectifier := model.reranker(phase.name)
        ):
            rectifier.weight = self._fit(phase)["weight"]
            self.seen += [company.train, company.validation]
        else:
            self.report(
                "No SR-GCN: it needs training and validation persons who are seen in company, and elsewhere too."
            )

    def finish(self, config: Config, alone: dict[str, Retriever]) -> None:
        """Join the branches, choose every weight on the validation persons, and save."""
        rows = self.rows.chosen(config.data)
        validation = validator_rows(rows.validation)
        model = Retriever({name: alone[name].main for name in config.branches()}, self.dataset.dictionaries)
        for own in alone.values() if len(alone) > 1 else ():
            choose_weights(own, embeddings(own, KINDS, validation))
        figures = choose_weights(model, embedded := embeddings(model, KINDS, validation))
        figures |= add_calibration(model, rows.train, embedded)
        for reranker in (reranker for own in alone.values() for reranker in own.rerankers):
            model.add(reranker)
        if gna := model.reranker("gna"):
            best_weight(model, gna, embedded["text"], GNA_WEIGHTS)
        add_pooling(model, embedded)
        traces = Traces.union(traces_of(pd.concat([*self.seen, validation]), self.dataset).values())
        info = RunInfo(
            config=_with_absolute_folders(config),
            branches={
                name: BranchInfo(
                    frozen_encoders=own.main.encoders.as_pretrained if own.main.config.encoders.frozen else None,
                    encoders=name,
                    shapes=own.main.shapes,
                    weights=(own if len(alone) > 1 else model).weights,
                )
                for name, own in alone.items()
            },
            rerankers=[
                RerankerInfo(name=r.name, branch=r.branch, weight=r.weight, options=r.options) for r in model.rerankers
            ],
            weights=model.weights,
            validation=self.figures | figures,
            predictable=_predictable(model, rows.train) if model.main.knows_attributes else [],
            learnt=_learnt(model, rows.train),
            sources=sorted(set(self.rows.train["source"])),
            scheme=model.scheme.plain(),
            dictionaries=self.dataset.manifest.dictionaries,
            trained_on=sorted(traces.keys),
        )
        save_run(self.folder, model, info, traces.fingerprints)


def train(
    dataset: Dataset, folder: Path, config: Config, sources: Sequence[str] = (), report: Report = to_stderr
) -> Run:
    """Train on the `train` rows of the named sources, or of all. The same call resumes an unfinished run."""
    accelerator = Accelerator(
        cpu=best_device().type == "cpu",
        kwargs_handlers=[
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(backend=None, timeout=PATIENCE),
        ],
    )
    dataset, leads, branches = with_arrived_images(dataset), accelerator.is_main_process, config.branches()
    report = report if leads else lambda message: None
    dataset.require_sources([source for own in branches.values() for source in own.data.most_persons])
    job = _Job(dataset, sources, folder, accelerator, report, training_rows(dataset, sources, report))
    for own in branches.values():
        require_measurable(validator_rows(job.rows.chosen(own.data).validation))
    for later in _networks(config.reid) if config.reid else ():  # so that a slip in their settings shows now
        Encoders(later.encoders).shapes()
    facts = f"{config.model_dump_json()} {dataset.manifest.job} {accelerator.num_processes} {''.join(job.rows.train['key'])}"
    with _claim(folder, hashlib.sha256(facts.encode()).hexdigest()) if leads else nullcontext():
        alone = {name: job.branch(name, branches[name]) for name in sorted(branches, key=lambda name: name != MAIN)}
        if leads:
            job.finish(config, alone)
        accelerator.wait_for_everyone()
    if leads:
        shutil.rmtree(folder / "training")
    return load_run(folder)


def _with_absolute_folders(config: Config) -> Config:
    """So that the run opens from any working directory."""

    def absolute(name: str | None) -> str | None:
        place = (name or "").removeprefix(TIMM)
        return name.removesuffix(place) + str(Path(place).resolve()) if name and Path(place).is_dir() else name

    return config.changed(
        "encoders", lambda own: {key: absolute(getattr(own, key)) for key in ("image_encoder", "text_encoder")}
    )
