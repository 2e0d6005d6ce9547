"""`train`: from a dataset to a finished run."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

import pandas as pd
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from torch import Tensor

from harmonize import Dataset, HarmonizeError, Traces, with_arrived_images
from harmonize.disk import exclusively
from harmonize.progress import progress
from retrieval.config import REID, TIMM, Config
from retrieval.data.rows import Report, TrainingRows, company_rows, sets_of, to_stderr, traces_of, training_rows
from retrieval.model.checkpoint import RUN, Run, RunInfo, load_run, save_run, seen_by
from retrieval.model.encoders import Encoders, fingerprint
from retrieval.model.model import Model
from retrieval.training.batches import Batches
from retrieval.training.context_phase import context_phase
from retrieval.training.gna_phase import gna_phase, reranking_weight
from retrieval.training.loop import Figures, Phase, fit
from retrieval.training.objective import Objective
from retrieval.training.validation import calibrate, require_measurable, validate, validator_rows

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
    if stamp.exists() and stamp.read_text() != job and any(stamp.parent.glob("*.safetensors")):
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
            image_features = model.encoders.image_features(pictures["crop"].tolist(), pictures["key"].tolist(), advance)
        if texts and model.encoders.text:
            with progress("descriptions encoded", len(texts)) as advance:
                text_features = model.encoders.text_features(texts, advance)
    tokenize = model.encoders.text.tokenize if model.encoders.text else None
    return Batches(model.config, tokenize, rows.train, sets, rank, image_features, text_features)


def _networks(config: Config) -> list[Config]:
    return [config, *(config.model_copy(update={"image_encoder": name}) for name in config.peers)]


def _fit_main(
    model: Model, rows: TrainingRows, sets: Tensor, fit_phase: Callable[[Phase], Figures], accelerator: Accelerator
) -> Figures:
    config, validation = model.config, validator_rows(rows.validation)
    models = [model, *(Model(peer, model.dictionaries, Encoders(peer)) for peer in _networks(config)[1:])]
    for each in models if config.compile and accelerator.device.type == "cuda" else ():
        each.encoders.image.compile()  # only the image encoder's shapes never change
    objective = Objective(models, rows.train["person_id"].nunique())
    with accelerator.main_process_first():
        batches = _batches(model, rows, sets, accelerator.process_index)
    validating = partial(validate, model, validation, model.scheme)
    return fit_phase(
        Phase("model", objective, batches, config.steps, config.validate_every, validating, not config.frozen)
    )


def _reid_run(dataset: Dataset, folder: Path, config: Config, sources: Sequence[str], report: Report) -> Run:
    if (folder / RUN).exists():  # finished before the rest was stopped
        run = load_run(folder)
        if not run.info or run.info.config != _with_absolute_folders(config):
            raise HarmonizeError(f"{folder}: was trained with other settings; repeat those, or delete this folder")
        return run
    return train(dataset, folder, config, sources, lambda message: report(f"{REID}: {message}"))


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
    dataset = with_arrived_images(dataset)
    leads, rank, scheme = accelerator.is_main_process, accelerator.process_index, dataset.scheme
    report = report if leads else lambda message: None
    fit_phase = partial(fit, config=config, folder=folder, accelerator=accelerator, report=report)
    rows = training_rows(dataset, sources, config.images_per_person, report)
    validation, persons = validator_rows(rows.validation), set(rows.train["person_id"].dropna())
    report(
        f"Training on {len(rows.train):,} rows: {rows.train['key'].nunique():,} images, {len(persons):,} persons, "
        f"{rows.train['text'].count():,} descriptions. Validating on {validation['key'].nunique():,} images."
    )
    require_measurable(validation)
    for later in _networks(config.reid) if config.reid else ():  # so that a slip in their settings shows now
        Encoders(later).shapes()
    torch.manual_seed(config.seed)
    model = Model(config, dataset.dictionaries, Encoders(config)).to(accelerator.device)
    frozen = fingerprint(model.encoders) if config.frozen else None
    sets, seen = model.usable(sets_of(rows.train, scheme, scheme)), [rows.train, rows.validation]
    earlier: list[Traces] = []
    settings = config.model_dump_json(exclude={REID})  # that network is a job of its own
    job = f"{settings} {dataset.manifest.job} {accelerator.num_processes} {''.join(rows.train['key'])}"
    with _claim(folder, hashlib.sha256(job.encode()).hexdigest()) if leads else nullcontext():
        figures, vocabulary = _fit_main(model, rows, sets, fit_phase, accelerator), None
        torch.manual_seed(config.seed)
        if config.gna_steps and (made := gna_phase(model, rows.train, validation, scheme, rank)):
            phase, vocabulary = made
            figures = fit_phase(phase) | figures
        if config.reid:
            reid = _reid_run(dataset, folder / REID, config.reid, sources, report)
            assert reid.info
            model.reid, earlier = reid.model, [seen_by(reid)]
        elif config.context_steps:
            company = company_rows(dataset, sources, rows, report)
            if context := context_phase(model, company, scheme, rank):
                figures, seen = fit_phase(context) | figures, [*seen, company.train, company.validation]
            else:
                report(
                    "No SR-GCN: it needs training and validation persons who are seen in company, and elsewhere too."
                )
        if leads:
            figures = calibrate(model, validation, scheme, figures)
            if model.gna:
                model.calibration.gna = reranking_weight(model, validation, scheme)
            traces = Traces.union([*earlier, *traces_of(pd.concat(seen), dataset).values()])
            info = RunInfo(
                config=_with_absolute_folders(config),
                frozen_encoders=frozen,
                shapes=model.shapes,
                calibration=model.calibration,
                validation=figures,
                predictable=_predictable(model, rows.train, sets) if config.losses.attributes else [],
                gna_vocabulary=vocabulary,
                has_rectifier=model.rectifier is not None,
                sources=sorted(set(rows.train["source"])),
                scheme=scheme.plain(),
                dictionaries=dataset.manifest.dictionaries,
                trained_on=sorted(traces.keys),
            )
            save_run(folder, model, info, traces.fingerprints)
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
