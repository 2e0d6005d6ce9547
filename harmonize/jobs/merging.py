"""`merge`: several datasets to one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from os import fspath
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from harmonize.columns import RECORD_COLUMNS, ROW_TABLES
from harmonize.errors import HarmonizeError
from harmonize.jobs.correcting import read_corrections
from harmonize.jobs.engines import usable_cores
from harmonize.jobs.fingerprinting import arrived, holders_of
from harmonize.jobs.finishing import finish
from harmonize.persons import splits
from harmonize.progress import progress
from harmonize.scheme.deriving import for_tables
from harmonize.scheme.reconciling import reconcile
from harmonize.scheme.values import Scheme
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import Correction, SourceInfo, part_name
from harmonize.tables.parts import Parts, claim_files, stored_claims
from harmonize.tables.remote import cache_root
from harmonize.tables.staging import AlreadyPublishedError, job_digest, staged


def _check_fits(dataset: Dataset, scheme: Scheme) -> None:
    for attribute, values in dataset.manifest.scheme.items():
        if unknown := set(values) - set(scheme.whole.plain().get(attribute, ())):
            raise HarmonizeError(
                f"{dataset.name}: the merged dictionaries have no {attribute} = {min(unknown)}; convert it again"
            )


def _recoded(files: dict[str, bytes], old: dict[str, list[str]], scheme: Scheme) -> dict[str, bytes]:
    """A part under another scheme, rebuilt from its evidence with each value looked up by name."""
    described, evidence = (
        pq.read_table(pa.BufferReader(files["attributes"]), columns=list(RECORD_COLUMNS)),
        pq.read_table(pa.BufferReader(files["evidence"])),
    )
    names = list(scheme.whole)
    claims = stored_claims(evidence, described["record_id"], names)
    mask = np.zeros_like(claims.mask)
    for name, values in old.items():
        at = np.flatnonzero(claims.attribute == names.index(name))
        for code, value in enumerate(values):
            mask[at] |= (claims.mask[at] >> code & 1) * scheme.whole.bits(name, value)
    claims = for_tables(claims._replace(mask=mask), scheme)
    return claim_files([column.combine_chunks() for column in described.columns], claims, scheme)


def _part(dataset: Dataset, number: int, scheme: Scheme) -> Parts:
    files, same = dataset.part_bytes(number), list(dataset.manifest.scheme.items()) == list(scheme.plain().items())
    return Parts(files if same else files | _recoded(files, dataset.manifest.scheme, scheme))


def _declare_ids(sources: Sequence[SourceInfo], ids: str) -> None:
    if ids not in ("shared", "separate"):
        raise HarmonizeError(f"--ids: '{ids}' is neither shared nor separate")
    known = sorted({source.kind or "" for source in sources if source.is_known_dataset})
    if ids == "shared" and len(known) > 1:
        raise HarmonizeError(
            f"--ids shared: {known[0]} and {known[1]} each number their own persons; first merge only the sources that share ids"
        )
    mark = job_digest(sorted(source.sha256 for source in sources))[:12]
    for source in sources:
        setattr(source, f"ids_{ids}", sorted({*getattr(source, f"ids_{ids}"), mark}))


def _inherited_corrections(dataset: Dataset) -> Iterator[Correction]:
    """One that has matched nothing yet must not come to mean a stranger with the same number."""
    for fix in dataset.manifest.corrections:
        if fix.source or ":" in fix.person_id + fix.image:
            yield fix
        elif len(dataset.sources) == 1:
            yield fix.model_copy(update={"source": dataset.sources[0]})


def merge(
    datasets: Sequence[Dataset | Location],
    output: Location,
    *,
    split: str | None = None,
    seed: int = 0,
    ids: Literal["shared", "separate"] | None = None,
    image_roots: Mapping[str, Location] | None = None,
    corrections: Location | None = None,
    oldest_first: bool = False,
    overwrite: bool = False,
) -> Dataset:
    """Merge converted or merged datasets. Their order counts only with `oldest_first`, when it decides which keep their names."""
    if split:
        splits.shares(split)
    given = list(map(Dataset.of, datasets))
    opened = sorted(given, key=lambda d: d.manifest.job)
    if not opened:
        raise HarmonizeError("name at least one dataset to merge")
    for name, root in (image_roots or {}).items():
        holders = [dataset for dataset in opened if name in dataset.sources]
        for dataset in holders or opened[:1]:
            dataset.move_images(name, root)
    held = sorted(
        (
            source.model_copy(update={"came_with": n, "listed": (given.index(d) + 1) * oldest_first})
            for n, d in enumerate(opened, 1)
            for source in d.manifest.sources
        ),
        key=lambda source: (source.name, source.sha256, source.folder or ""),
    )
    if ids:
        _declare_ids(held, ids)
    dictionaries = reconcile([dataset.manifest.dictionaries for dataset in opened])
    for dataset in opened:
        _check_fits(dataset, dictionaries.scheme)
        for table in ROW_TABLES:
            dataset.files(table)
    facts = [(source.model_dump(), source.listed, opened[source.came_with - 1].manifest.job) for source in held]
    fixes = [fix for dataset in opened for fix in _inherited_corrections(dataset)]
    fixes += read_corrections(corrections, dictionaries.scheme)
    selections = [selection for dataset in opened for selection in dataset.manifest.selections]
    job = job_digest(facts, dictionaries.digest, split, seed, fixes)
    with (
        suppress(AlreadyPublishedError),
        staged(fspath(output), job, overwrite, [d.folder for d in opened]) as stage,
        progress("rows merged") as advance,
    ):
        numbers = count()
        for source in held:
            old_parts, source.parts = source.parts, [next(numbers) for _ in source.parts]
            for old, new in zip(old_parts, source.parts, strict=True):
                if not stage.has(new):
                    stage.put(new, _part(opened[source.came_with - 1], old, dictionaries.scheme))
                advance(pq.read_metadata(stage.read_path("attributes", new)).num_rows)
        finish(
            stage,
            held,
            dictionaries,
            split=split,
            seed=seed,
            corrections=fixes,
            selections=selections,
            threads=usable_cores(),
        )
    return Dataset(output)


def with_arrived_images(dataset: Dataset) -> Dataset:
    """The dataset itself, or, if images have turned up since it was written, a copy whose splits take them into account."""
    sources, has_images, listings = dataset.manifest.sources, bool(dataset.manifest.parts["images"]), []
    for source in sources:
        holders = holders_of(source, sources)
        files = ImageFiles(holders)
        for name in map(part_name, source.parts):
            images = dataset.folder / "images" / name if has_images else None
            batches = arrived(dataset.folder / "attributes" / name, images, holders, files)
            found = (files(source.name, image) for batch in batches for image, _ in batch.rows)
            listings += [(file, stat.st_mtime_ns) for file in found if file and (stat := file.stat()).st_size]
    if not listings:
        return dataset
    folder = (
        cache_root()
        / "settled"
        / job_digest(dataset.manifest.job, listings, [source.image_root for source in sources])[:24]
    )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):  # the processes of one training all come here
        settled = Dataset(folder) if folder.exists() else merge([dataset], folder)
    settled.name = dataset.name
    return settled
