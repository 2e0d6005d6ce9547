"""`validate`: a dataset against its data contracts and a user's own expectations."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harmonize.columns import EXCLUDED, TABLES
from harmonize.persons.evidence import pictured, store_near_copies, whole_frame_sources
from harmonize.quality.suites import Contract, contracts
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import Connection, connect, view

SAMPLES = 5
PARTS_AT_A_TIME = 5
_MACHINE_FAULTS = (duckdb.OutOfMemoryException, duckdb.InterruptException)  # they say nothing of the dataset
_ALIGNED = ("attributes", "mapping_matrix", "evidence")


class Breach(NamedTuple):
    table: str
    expectation: str
    found: str
    samples: list[dict[str, Any]]

    def lines(self) -> list[str]:
        return [f"BREACH {self.table}: {self.expectation} ({self.found})", *(f"    {row}" for row in self.samples)]


@dataclass
class Validation:
    checked: int
    breaches: list[Breach]
    unchecked: list[str] = field(default_factory=list)  # what the tables hold no evidence on

    @property
    def ok(self) -> bool:
        return not self.breaches


def _stored(dataset: Dataset) -> tuple[dict[str, list[Path]], dict[str, pd.DataFrame]]:
    """The readable parts of each table, and what the files say of themselves beside what the manifest says."""
    manifest, files, parts = dataset.manifest, dict[str, list[Path]](), []
    columns: dict[tuple[str, ...], str] = {}
    for table, schema in schemas(manifest.scheme).items():
        stated, files[table] = {part.name: f"{part.rows} rows" for part in manifest.parts.get(table, [])}, []
        present = {path.name for path in (dataset.folder / table).glob("[!._]*")}
        for name in sorted(present | set(stated)):
            path = dataset.folder / table / name
            try:
                with pq.ParquetFile(path) as file:
                    found, types = f"{file.metadata.num_rows} rows", {f.name: str(f.type) for f in file.schema_arrow}
                files[table].append(path)
                wanted = {field.name: str(field.type) for field in schema}
                for column in wanted | types:
                    fact = column, types.get(column, "absent").replace("large_", ""), wanted.get(column, "absent")
                    columns.setdefault((table, *fact), f"{table}/{name}")
            except (OSError, pa.ArrowException):
                found = "unreadable" if name in present else "absent"
            parts.append((f"{table}/{name}", found, stated.get(name, "absent")))
    sources = [(s.name, s.rows, s.rejected, s.rows_in) for s in manifest.sources]
    return files, {
        "stored_parts": pd.DataFrame(parts, columns=["example", "found", "stated"]),
        "stored_columns": pd.DataFrame(
            [(v, *k[1:]) for k, v in columns.items()], columns=["example", "column", "found", "stated"]
        ),
        "stored_sources": pd.DataFrame(sources, columns=["source", "rows", "rejected", "rows_in"]),
    }


def _groups(files: dict[str, list[Path]]) -> Iterator[slice]:
    if len({tuple(path.name for path in files[table]) for table in _ALIGNED}) > 1:
        yield slice(None)
    else:
        yield from (
            slice(start, start + PARTS_AT_A_TIME) for start in range(0, len(files["attributes"]) or 1, PARTS_AT_A_TIME)
        )


def _answer(db: Connection, contract: Contract, files: dict[str, list[Path]]) -> pd.DataFrame:
    answers = []
    for group in _groups(files) if contract.by_part else [slice(None)]:
        for table in (table for table in _ALIGNED if files[table]):
            view(db, table, files[table][group])
        answers += [db.sql(query).df() for query in contract.queries]
    if len(answers) == 1 or not contract.by_part:
        return pd.concat(answers, ignore_index=True)
    together = pd.concat(answers)
    facts = [column for column in together if column not in ("rows", "example")]
    return together.groupby(facts, dropna=False, as_index=False).agg({"rows": "sum", "example": "min"})


@contextmanager
def _unless_broken() -> Iterator[None]:
    """A table that no query can read is reported by the suites."""
    try:
        yield
    except _MACHINE_FAULTS:
        raise
    except duckdb.Error:
        pass


def _unchecked(db: Connection, whole_frames: list[str]) -> list[str]:
    in_use = f"split != '{EXCLUDED}'"
    nobody = db.sql(
        f"SELECT source, count(*) FROM attributes WHERE person_id IS NULL AND {in_use} GROUP BY 1 ORDER BY 1"
    ).fetchall()
    unseen = db.sql(f"""
        SELECT source, count(DISTINCT image) FROM {pictured(whole_frames)} WHERE width IS NULL AND {in_use} GROUP BY 1 ORDER BY 1""").fetchall()
    return [f"{source}: {rows:,} rows name no person, so only their images are compared" for source, rows in nobody] + [
        f"{source}: {images:,} images were missing or broken, so their copies cannot be known"
        for source, images in unseen
    ]


def _breach(contract: Contract, result: Any, frame: pd.DataFrame) -> Breach:
    config, outcome = result.expectation_config, result.result
    name = (
        config.description
        or f"{config.type}({', '.join(f'{k}={v}' for k, v in config.kwargs.items() if k != 'batch_id')})"
    )
    if not outcome:
        causes = [info["exception_message"] for info in result.exception_info.values() if isinstance(info, dict)]
        cause = causes[0] if causes else result.exception_info.get("exception_message")
        return Breach(contract.table, name, f"could not be checked: {cause}" if cause else "does not hold", [])
    if "unexpected_count" not in outcome:
        return Breach(contract.table, name, f"found {outcome.get('observed_value')}", [])
    bad = frame.loc[outcome.get("unexpected_index_list") or outcome.get("partial_unexpected_index_list") or []]
    is_digest = "rows" in frame and "example" in frame
    rows = int(bad["rows"].sum()) if is_digest else outcome["unexpected_count"]
    judged = {config.kwargs.get(key) for key in ("column", "column_A", "column_B")}
    shown = bad[[column for column in bad if column in judged or not pd.api.types.is_bool_dtype(bad[column])]].head(
        SAMPLES
    )
    samples = shown.astype(object).where(shown.notna(), None).to_dict("records")
    return Breach(contract.table, name, f"broken by {rows:,}", samples)


def _with_persons(db: Connection, files: dict[str, list[Path]], breach: Breach) -> Breach:
    """Each sample that names a record gets that record's person."""
    records = [str(sample.get("example") or sample.get("record_id")) for sample in breach.samples]
    if not (records and files["attributes"]):
        return breach
    with _unless_broken():
        view(db, "every_row", files["attributes"])
        query = "SELECT record_id, person_id FROM every_row WHERE record_id IN (SELECT unnest(?::VARCHAR[]))"
        if persons := dict(db.execute(query, [records]).fetchall()):
            for sample, record in zip(breach.samples, records, strict=True):
                sample.setdefault("person_id", persons.get(record))
    return breach


def validate(
    dataset: Dataset | Location, *, expectations: Location | None = None, data_docs: Location | None = None
) -> Validation:
    """Every breach, each with sample rows. `expectations` is a YAML file; `data_docs` a folder to write pages to."""
    dataset = Dataset.of(dataset)
    frames_of = whole_frame_sources(dataset.manifest.sources, dataset.dictionaries)
    built_in = contracts(dataset.manifest.scheme, dataset.sources, frames_of)
    own = []
    if expectations:
        from harmonize.quality.own_expectations import own_contracts

        own = own_contracts(Path(expectations), dataset.manifest.scheme)
    files, stored = _stored(dataset)
    outcome, suites = Validation(0, []), []
    with (
        connect({table: files[table] for table in TABLES if files[table] or table == "images"}) as db,
    ):
        for name, frame in stored.items():
            db.register(name, frame)
        with _unless_broken():
            store_near_copies(db, "stored_copies")
            outcome.unchecked = _unchecked(db, frames_of)
        for number, contract in enumerate([*built_in, *own]):
            name, is_ours = f"{contract.table}: {contract.name}", number < len(built_in)
            outcome.checked += len(contract.checks)
            try:
                frame = _answer(db, contract, files)
            except _MACHINE_FAULTS:
                raise
            except duckdb.Error as error:  # a table is so broken that the query cannot run
                cause, result = f"could not be checked: {str(error).splitlines()[0]}", None
                breaches = [
                    Breach(contract.table, e.description or e.expectation_type, cause, [])
                    for e in contract.expectations
                ]
            else:
                if is_ours and not data_docs and all(check.plainly_holds(frame) for check in contract.checks):
                    continue
                from harmonize.quality.expecting import judged

                result = judged(name, contract.expectations, frame, "COMPLETE" if is_ours else "SUMMARY")
                breaches = [
                    _with_persons(db, files, _breach(contract, one, frame)) for one in result.results if not one.success
                ]
            suites.append((name, len(contract.checks), breaches, result))
            outcome.breaches += breaches
        if data_docs:
            from harmonize.quality.data_docs import Suite, write_data_docs

            write_data_docs(dataset.name, [Suite(*suite) for suite in suites], Path(data_docs))
    return outcome
