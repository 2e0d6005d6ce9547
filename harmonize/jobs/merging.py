"""`merge`: several datasets to one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from os import fspath
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.claims import NO_SPAN, Claims
from harmonize.columns import RECORD_COLUMNS
from harmonize.errors import HarmonizeError
from harmonize.jobs.engines import usable_cores
from harmonize.jobs.finishing import finish
from harmonize.persons import splits
from harmonize.scheme.reconciling import reconcile
from harmonize.scheme.values import Scheme
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import SourceInfo, part_name
from harmonize.tables.parts import Parts, claim_files
from harmonize.tables.staging import AlreadyPublishedError, job_digest, staged

ROW_TABLES = ("attributes", "mapping_matrix", "evidence", "rejected")


def _check_fits(dataset: Dataset, scheme: Scheme) -> None:
    for attribute, values in dataset.manifest.scheme.items():
        if unknown := set(values) - set(scheme.plain().get(attribute, ())):
            raise HarmonizeError(
                f"{dataset.name}: the merged dictionaries have no {attribute} = {min(unknown)}; convert it again"
            )


def _recoded(files: dict[str, Path], old: dict[str, list[str]], scheme: Scheme) -> dict[str, bytes]:
    """A part under another scheme, rebuilt from its evidence with each value looked up by name."""
    described, evidence = (
        pq.read_table(files["attributes"], columns=list(RECORD_COLUMNS)),
        pq.read_table(files["evidence"]),
    )
    names = list(scheme)
    attribute = pc.index_in(evidence["attribute"], pa.array(names)).to_numpy().astype(np.int64)
    before, mask = evidence["values"].to_numpy(), np.zeros(len(evidence), np.int64)
    for name, values in old.items():
        at = np.flatnonzero(attribute == names.index(name))
        for code, value in enumerate(values):
            mask[at] |= (before[at] >> code & 1) * scheme.bits(name, value)
    row = pc.index_in(evidence["record_id"], described["record_id"]).to_numpy().astype(np.int64)
    start, end = (evidence[side].fill_null(NO_SPAN).to_numpy().astype(np.int64) for side in ("start", "end"))
    rules = evidence["rule"].combine_chunks().dictionary_encode()
    claims = Claims(
        row, attribute, mask, start, end, rules.indices.to_numpy().astype(np.int64), rules.dictionary.to_pylist()
    )
    return claim_files([column.combine_chunks() for column in described.columns], claims, scheme)


def _part(dataset: Dataset, number: int, scheme: Scheme) -> Parts:
    files = {table: dataset.folder / table / part_name(number) for table in ROW_TABLES}
    same = list(dataset.manifest.scheme.items()) == list(scheme.plain().items())
    recoded = {} if same else _recoded(files, dataset.manifest.scheme, scheme)
    return Parts({table: recoded.get(table) or file.read_bytes() for table, file in files.items()})


def merge(
    datasets: Sequence[Location],
    output: Location,
    *,
    split: str | None = None,
    seed: int = 0,
    image_roots: Mapping[str, Location] | None = None,
    overwrite: bool = False,
    progress: Callable[[int], None] = lambda rows: None,
) -> Dataset:
    """Merge converted or merged datasets. The result does not depend on their order."""
    if split:
        splits.shares(split)
    opened = [Dataset(location) for location in datasets]
    if not opened:
        raise HarmonizeError("name at least one dataset to merge")
    held = sorted(
        ((source, d) for d in opened for source in d.manifest.sources), key=lambda pair: (pair[0].name, pair[0].sha256)
    )
    for name, root in (image_roots or {}).items():
        holders = [dataset for dataset in opened if name in dataset.sources]
        for dataset in holders or opened[:1]:
            dataset.move_images(name, root)
    dictionaries = reconcile([dataset.manifest.dictionaries for dataset in opened])
    for dataset in opened:
        _check_fits(dataset, dictionaries.scheme)
        for table in ROW_TABLES:
            dataset.files(table)
    facts = [(source.model_dump(), dataset.manifest.job) for source, dataset in held]
    job = job_digest(facts, dictionaries.digest, split, seed)
    with suppress(AlreadyPublishedError), staged(fspath(output), job, overwrite, [d.folder for d in opened]) as stage:
        sources: list[SourceInfo] = []
        for source, dataset in held:
            first = sum(len(earlier.parts) for earlier in sources)
            sources.append(source.model_copy(update={"parts": list(range(first, first + len(source.parts)))}))
            for old, new in zip(source.parts, sources[-1].parts, strict=True):
                if not stage.has(new):
                    stage.put(new, _part(dataset, old, dictionaries.scheme))
                progress(pq.read_metadata(stage.path("attributes", new)).num_rows)

        finish(stage, sources, dictionaries, split=split, seed=seed, threads=usable_cores(), images=ImageFiles(sources))
    return Dataset(output)
