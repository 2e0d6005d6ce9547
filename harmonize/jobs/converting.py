"""`convert`: one source to one dataset."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Literal

from harmonize.errors import DRAFT_HINT, HarmonizeError, require_extra
from harmonize.jobs.correcting import read_corrections
from harmonize.jobs.engines import run_locally, usable_cores
from harmonize.jobs.fingerprinting import fingerprint_images
from harmonize.jobs.finishing import counted, finish
from harmonize.jobs.step import Step
from harmonize.persons import splits
from harmonize.progress import progress
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.formats import open_source
from harmonize.sources.records import Batch, ReadOptions, Source
from harmonize.tables import remote
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.sql import connect
from harmonize.tables.staging import AlreadyPublishedError, Stage, job_digest, staged

MOST_REJECTED = 0.9


def _digest(source: Source) -> str:
    digest = hashlib.sha256("\n".join(source.listing).encode(errors="replace") if len(source.listing) > 1 else b"")
    for path in source.files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _check_usable(stage: Stage, info: SourceInfo, location: str) -> None:
    if not info.rows_in:
        raise HarmonizeError(f"{location}: holds no records")
    if info.rejected >= MOST_REJECTED * info.rows_in:
        with connect({"rejected": stage.read_files("rejected")}, stage.scratch) as db:
            query = "SELECT reason, count(*), arg_min(place, (file_index, file_row_number)) FROM rejected GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"
            reasons = "".join(
                f"\n  {count:,}: {reason} (first at {place})" for reason, count, place in db.sql(query).fetchall()
            )
        raise HarmonizeError(
            f"{location}: {info.rejected:,} of {info.rows_in:,} records cannot be used, so nothing was written:{reasons}"
        )


def _check_yields(stage: Stage, info: SourceInfo, location: str) -> None:
    """Descriptions that give no value and name no person were most likely something else."""
    if info.silent_descriptions < info.rows:
        return
    with connect({"attributes": stage.read_files("attributes")}, stage.scratch) as db:
        ((persons, example),) = db.sql("SELECT count(person_id), first(text) FROM attributes").fetchall()
    if not persons:
        cause = (
            "they are not in English"
            if 2 * info.foreign_descriptions > info.rows
            else f"if another column holds the descriptions, name it with --text-column; if these are labels, {DRAFT_HINT}"
        )
        raise HarmonizeError(
            f"{location}: none of its {info.rows:,} descriptions gives a value, such as `{example[:80]}`, "
            f"and it names no person, so nothing was written; {cause}"
        )


def _sources(
    info: SourceInfo, opened: Source, stage: Stage, parts: list[int], known: Collection[str]
) -> list[SourceInfo]:
    """One, unless the input is a table of our own that holds several."""
    by_name: dict[str, list[int]] = {}
    for part in parts:
        by_name.setdefault(stage.counts(part).source, []).append(part)
    learnt = {"columns": opened.columns, "file_splits": opened.file_splits, "files_skipped": opened.skipped[:20]}
    return [
        counted(
            info.model_copy(
                update=learnt | {"name": name, "kind": name if info.named and name in known else info.kind}
            ),
            stage,
            own,
        )
        for name, own in by_name.items()
    ]


def _image_root(location: str, local: str, source: Source, options: ReadOptions) -> str | None:
    if options.image_root and not (source.image_root and source.image_root.is_relative_to(options.image_root)):
        return (
            remote.shown(options.image_root)
            if remote.is_url(options.image_root)
            else str(Path(options.image_root).resolve())
        )
    return str(source.image_root.resolve()) if source.image_root and location == local else None


def _given(options: ReadOptions) -> dict[str, object]:
    given = {name: value for name, value in asdict(options).items() if value != getattr(ReadOptions, name)}
    return given | ({"image_root": remote.shown(options.image_root)} if options.image_root else {})


def _names_give_way(opened: Source, split: str | None) -> bool:
    """To the user's `--split`; but a test file never becomes training data unasked."""
    stated = set(opened.file_splits.values())
    return bool(split) and stated != {split} and (stated == {"train"} or (split == "test" and len(stated) == 1))


def _folder(location: str, local: str, source: Source) -> str | None:
    if source.named:  # it holds rows of sources that lay elsewhere
        return None
    if location != local:
        shown = remote.shown(location).rstrip("/")
        return shown if Path(local).is_dir() else shown.rpartition("/")[0]
    return str((Path(local) if Path(local).is_dir() else source.files[0].parent).resolve())


def convert(
    source: Location,
    output: Location,
    *,
    options: ReadOptions | None = None,
    dictionaries: Dictionaries | Location | None = None,
    split: str | None = None,
    seed: int = 0,
    corrections: Location | None = None,
    workers: int | None = 1,
    engine: Literal["local", "ray"] = "local",
    address: str | None = None,
    overwrite: bool = False,
) -> Dataset:
    """Convert a file, folder, glob or URL. `workers=None` uses every core."""
    location, output, options = os.fspath(source), os.fspath(output), options or ReadOptions()
    dictionaries, workers = Dictionaries.load(dictionaries), workers or usable_cores()
    if split:
        splits.shares(split)
    fixes = read_corrections(corrections, dictionaries.scheme)
    if engine == "ray":
        require_extra("ray", "ray")
    elif address:
        raise HarmonizeError("--address names a Ray cluster, so it needs --engine ray")
    with remote.local_copy(location) as local, progress("rows read") as advance:
        format_name, opened = open_source(local, options, dictionaries)
        if overrules := not options.ignore_splits and _names_give_way(opened, split):
            format_name, opened = open_source(local, options := replace(options, ignore_splits=True), dictionaries)
        root = _image_root(location, local, opened, options)
        info = SourceInfo(
            name=opened.name,
            named=bool(options.source) or opened.named,
            kind=opened.kind,
            folder=_folder(location, local, opened),
            options=_given(options),
            ids_may_span=opened.ids_may_span,
            format=format_name,
            sha256=_digest(opened),
            image_root=root,
        )
        job = job_digest(
            info.model_dump(), opened.listing[:1], asdict(options), dictionaries.digest, split, seed, fixes
        )
        with suppress(AlreadyPublishedError), staged(output, job, overwrite, [Path(local), *opened.files]) as stage:
            numbers: list[int] = []

            def unfinished() -> Iterator[tuple[int, Batch]]:
                for number, batch in enumerate(opened.batches):
                    numbers.append(number)
                    if stage.has(number):
                        advance(stage.counts(number).rows_in)
                    else:
                        yield number, batch

            step = Step(opened.name, opened.kind, dictionaries, options.ids_within == "split", options.ignore_splits)
            if engine == "ray":
                from harmonize.jobs.ray_engine import run_on_ray

                results = run_on_ray(step, unfinished(), workers, address)
            else:
                results = run_locally(step, unfinished(), workers)
            with closing(results):  # else a failed write leaves the workers running while its traceback lives
                for number, parts in results:
                    stage.put(number, parts)
                    advance(parts.rows_in)
            whole, shown = counted(info, stage, numbers), remote.shown(location)
            if overrules and ("split" in opened.columns or not _names_give_way(opened, split)):  # sheets are seen late
                raise HarmonizeError(f"{shown}: states splits of its own; leave --split out, or add --ignore-splits")
            _check_usable(stage, whole, shown)
            _check_yields(stage, whole, shown)
            sources = _sources(info, opened, stage, numbers, dictionaries.sources)
            if opened.image_root and not root:  # they were downloaded with the source, and will be gone after this job
                fingerprint_images(
                    stage, [own.model_copy(update={"image_root": str(opened.image_root)}) for own in sources], workers
                )
            finish(stage, sources, dictionaries, split=split, seed=seed, corrections=fixes, workers=workers)
    return Dataset(output)
