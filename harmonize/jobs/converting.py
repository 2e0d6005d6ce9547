"""`convert`: one source to one dataset."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from harmonize.errors import HarmonizeError, require_extra
from harmonize.jobs.engines import run_locally, usable_cores
from harmonize.jobs.finishing import counted, finish
from harmonize.jobs.step import Step
from harmonize.persons import splits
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
        with connect({"rejected": stage.files("rejected")}, stage.scratch) as db:
            query = "SELECT reason, count(*), arg_min(place, (file_index, file_row_number)) FROM rejected GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"
            reasons = "".join(
                f"\n  {count:,}: {reason} (first at {place})" for reason, count, place in db.sql(query).fetchall()
            )
        raise HarmonizeError(
            f"{location}: {info.rejected:,} of {info.rows_in:,} records cannot be used, so nothing was written:{reasons}"
        )


def _image_root(location: str, local: str, source: Source, options: ReadOptions) -> str | None:
    if options.image_root and not (source.image_root and source.image_root.is_relative_to(options.image_root)):
        return options.image_root if remote.is_url(options.image_root) else str(Path(options.image_root).resolve())
    return str(source.image_root.resolve()) if source.image_root and location == local else None


def convert(
    source: Location,
    output: Location,
    *,
    options: ReadOptions | None = None,
    dictionaries: Dictionaries | Location | None = None,
    split: str | None = None,
    seed: int = 0,
    workers: int | None = 1,
    engine: Literal["local", "ray"] = "local",
    address: str | None = None,
    overwrite: bool = False,
    progress: Callable[[int], None] = lambda rows: None,
) -> Dataset:
    """Convert a file, folder, glob or URL. `workers=None` uses every core; `progress` hears of each batch's rows."""
    location, output, options = os.fspath(source), os.fspath(output), options or ReadOptions()
    dictionaries, workers = Dictionaries.load(dictionaries), workers or usable_cores()
    if split:
        splits.shares(split)
    if engine == "ray":
        require_extra("ray", "ray")
    elif address:
        raise HarmonizeError("--address names a Ray cluster, so it needs --engine ray")
    with remote.local_copy(location) as local:
        format_name, opened = open_source(local, options, dictionaries)
        root = _image_root(location, local, opened, options)
        info = SourceInfo(
            name=opened.name,
            kind=opened.kind,
            format=format_name,
            sha256=_digest(opened),
            image_root=root,
            files_skipped=opened.skipped[:20],
        )
        job = job_digest(info.model_dump(), opened.listing[:1], asdict(options), dictionaries.digest, split, seed)
        with suppress(AlreadyPublishedError), staged(output, job, overwrite, [Path(local), *opened.files]) as stage:
            numbers: list[int] = []

            def unfinished() -> Iterator[tuple[int, Batch]]:
                for number, batch in enumerate(opened.batches):
                    numbers.append(number)
                    if stage.has(number):
                        progress(stage.counts(number).rows_in)
                    else:
                        yield number, batch

            step = Step(opened.name, opened.kind, dictionaries)
            if engine == "ray":
                from harmonize.jobs.ray_engine import run_on_ray

                results = run_on_ray(step, unfinished(), workers, address)
            else:
                results = run_locally(step, unfinished(), workers)
            with closing(results):  # else a failed write leaves the workers running while its traceback lives
                for number, parts in results:
                    stage.put(number, parts)
                    progress(parts.rows_in)
            info = counted(info, stage, numbers)
            _check_usable(stage, info, location if location == local else remote.shown(location))
            finish(stage, [info], dictionaries, split=split, seed=seed, threads=workers)
    return Dataset(output)
