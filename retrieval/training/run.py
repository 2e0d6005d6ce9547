"""`train`: from a dataset to a finished run."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from pathlib import Path

import pandas as pd
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from torch import Tensor

from harmonize import Dataset, HarmonizeError
from harmonize.cli.common import progress
from harmonize.disk import exclusively
from retrieval.config import Config
from retrieval.model.checkpoint import RUN, Run, RunInfo, load_run, save_run
from retrieval.model.encoders import TIMM, Encoders, fingerprint
from retrieval.model.model import Model
from retrieval.rows import Report, TrainingRows, sets_of, to_stderr, training_rows
from retrieval.training.batches import Batches
from retrieval.training.gna_phase import gna_phase, reranking_weight
from retrieval.training.loop import Phase, fit
from retrieval.training.objective import Objective
from retrieval.training.validation import calibration, validate, validator_rows

PATIENCE = timedelta(hours=12)  # the other processes wait while the first fills the cache or validates
ROUTINELY, RAREST_OTHER = 0.8, 0.05


def _predictable(model: Model, rows: pd.DataFrame, sets: Tensor) -> list[str]:
    """Captions mention glasses only on those who wear them, so a model of captions would see glasses on everyone."""
    names = set()
    for positions in rows.groupby(["source", "origin"]).indices.values():
        for name, column in zip(model.scheme, sets[positions].T, strict=True):
            said = column[column != 0]
            if len(said) >= ROUTINELY * len(column):
                allows = (said[:, None] >> torch.arange(63)) & 1
                if 1 - allows.float().mean(0).max() >= RAREST_OTHER:  # no one value fits every label
                    names.add(name)
    return [name for name in model.scheme if name in names]


def _claim(folder: Path, job: str) -> AbstractContextManager[object]:
    """An empty folder, or this same job's unfinished one, under a lock."""
    stamp = folder / "training" / "job"
    if (folder / RUN).exists():
        raise HarmonizeError(f"{folder}: holds a finished run; choose another -o")
    if stamp.exists() and stamp.read_text() != job:
        raise HarmonizeError(
            f"{folder}: holds an unfinished run with other data or settings; repeat that command, or choose another -o"
        )
    if not stamp.parent.exists() and folder.exists() and any(folder.iterdir()):
        raise HarmonizeError(f"{folder}: holds other files; choose another -o")
    lock = exclusively(stamp.parent, folder)
    stamp.write_text(job)
    return lock


def _batches(model: Model, rows: TrainingRows, sets: Tensor, rank: int) -> Batches:
    image_features = text_features = None
    if model.config.frozen:
        pictures, texts = rows.train.drop_duplicates("key"), rows.train["text"].dropna().tolist()
        with progress("images encoded", len(pictures)) as advance:
            image_features = model.cached_image_features(pictures["crop"].tolist(), pictures["key"].tolist(), advance)
        if texts and model.encoders.text:
            with progress("descriptions encoded", len(texts)) as advance:
                text_features = model.cached_text_features(texts, advance)
    tokenize = model.encoders.text.tokenize if model.encoders.text else None
    return Batches(model.config, tokenize, rows.train, sets, rank, image_features, text_features)


def train(
    dataset: Dataset, folder: Path, config: Config, sources: Sequence[str] = (), report: Report = to_stderr
) -> Run:
    """Train on the `train` rows of the named sources, or of all. The same call resumes an unfinished run."""
    accelerator = Accelerator(
        cpu=not torch.cuda.is_available(),
        kwargs_handlers=[
            DistributedDataParallelKwargs(find_unused_parameters=True),
            InitProcessGroupKwargs(backend=None, timeout=PATIENCE),
        ],
    )
    leads, rank, scheme = accelerator.is_main_process, accelerator.process_index, dataset.scheme
    report = report if leads else lambda message: None
    rows = training_rows(dataset, sources, config.images_per_person, report)
    validation, persons = validator_rows(rows.validation), set(rows.train["person_id"].dropna())
    report(
        f"Training on {len(rows.train):,} rows: {rows.train['key'].nunique():,} images, {len(persons):,} persons, "
        f"{rows.train['text'].count():,} descriptions. Validating on {validation['key'].nunique():,} images."
    )
    torch.manual_seed(config.seed)
    model = Model(config, dataset.dictionaries, Encoders(config)).to(accelerator.device)
    if config.compile and accelerator.device.type == "cuda":  # only the image encoder's shapes never change
        model.encoders.image.compile()
    frozen = fingerprint(model.encoders) if config.frozen else None
    sets = model.usable(sets_of(rows.train, scheme, scheme))
    job = f"{config.model_dump_json()} {dataset.manifest.job} {accelerator.num_processes} {''.join(rows.train['key'])}"
    with _claim(folder, hashlib.sha256(job.encode()).hexdigest()) if leads else nullcontext():
        with accelerator.main_process_first():
            batches = _batches(model, rows, sets, rank)
        phase = Phase(
            "model",
            Objective(model, len(persons)),
            batches,
            config.steps,
            lambda: validate(model, validation, scheme),
            not config.frozen,
        )
        figures = fit(phase, config, folder, accelerator, report)
        model.calibration = calibration(model, figures)

        vocabulary = None
        if config.gna_steps and (made := gna_phase(model, rows.train, validation, scheme, rank)):
            phase, vocabulary = made
            figures = fit(phase, config, folder, accelerator, report) | figures
            model.calibration.gna = reranking_weight(model, validation, scheme)
        if leads:
            aliases = dataset.aliases()
            info = RunInfo(
                config=_with_absolute_folders(config),
                frozen_encoders=frozen,
                calibration=model.calibration,
                validation=figures,
                predictable=_predictable(model, rows.train, sets) if config.losses.attributes else [],
                gna_vocabulary=vocabulary,
                sources=sorted(set(rows.train["source"])),
                scheme=scheme.plain(),
                dictionaries=dataset.manifest.dictionaries,
                trained_on=sorted({*rows.train["key"], *(alias for person in persons for alias in aliases[person])}),
            )
            save_run(folder, model, info)
        accelerator.wait_for_everyone()
    if leads:
        shutil.rmtree(folder / "training")
    return load_run(folder)


def _with_absolute_folders(config: Config) -> Config:
    """So that the run opens from any working directory."""

    def absolute(name: str | None) -> str | None:
        place = (name or "").removeprefix(TIMM)
        return name.removesuffix(place) + str(Path(place).resolve()) if name and Path(place).is_dir() else name

    return config.model_copy(update={key: absolute(getattr(config, key)) for key in ("image_encoder", "text_encoder")})
