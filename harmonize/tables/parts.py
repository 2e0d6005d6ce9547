"""Records and their claims as the bytes of Parquet parts."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.claims import NO_SPAN, Claims, Ints, codes
from harmonize.columns import RECORD_COLUMNS
from harmonize.scheme.values import Scheme
from harmonize.sources.records import Record, Records, Reject, content_id
from harmonize.tables.schemas import BOX, schemas

UNCOVERED_KEPT = 200  # a free-text column would otherwise list every value
_MOSTLY_DISTINCT = {"record_id", "annotation_id", "text", "image", "row"}


class Parts(NamedTuple):
    files: dict[str, bytes]  # by table
    rows_in: int = 0
    uncovered: dict[str, int] = {}  # noqa: RUF012  (never changed)
    images_outside_root: int = 0
    silent: int = 0  # descriptions that gave no value
    foreign: int = 0
    source: str = ""
    file: str = ""


def to_parquet(table: pa.Table) -> bytes:
    repeating = [f.name for f in table.schema if f.name not in _MOSTLY_DISTINCT or pa.types.is_dictionary(f.type)]
    sink = pa.BufferOutputStream()
    # Without the Arrow schema in the file, dictionary columns read back as plain strings.
    pq.write_table(
        table, sink, compression="snappy", use_dictionary=repeating, write_statistics=False, store_schema=False
    )
    return bytes(sink.getvalue())


@cache
def empty_part(table: str) -> bytes:
    return to_parquet(schemas({})[table].empty_table())


def from_rows(rows: Sequence[Sequence[object]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def with_columns(table: pa.Table, columns: Mapping[str, pa.Array | pa.ChunkedArray]) -> pa.Table:
    return pa.table({name: columns.get(name, table[name]) for name in table.column_names})


def _words(indices: Ints, words: Sequence[str] | pa.Array) -> pa.Array:
    return pa.DictionaryArray.from_arrays(indices.astype(np.int32), pa.array(words, pa.string()))


def evidence_table(claims: Claims, record_ids: pa.Array, scheme: Scheme) -> pa.Table:
    names = list(scheme)
    masks = pc.dictionary_encode(pa.array(claims.mask))
    pair = masks.indices.to_numpy() * len(names) + claims.attribute
    distinct = masks.dictionary.to_pylist()
    labels: dict[str, int] = {}
    label_of = np.zeros(len(distinct) * len(names), np.int64)
    for key in np.flatnonzero(np.bincount(pair)).tolist():
        label_of[key] = labels.setdefault(
            scheme.label(names[key % len(names)], distinct[key // len(names)]), len(labels)
        )
    no_span = claims.start == NO_SPAN
    columns = {
        "record_id": _words(claims.row, record_ids),
        "attribute": _words(claims.attribute, names),
        "values": claims.mask,
        "label": _words(label_of[pair], list(labels)),
        "start": pa.array(claims.start.astype(np.int32), mask=no_span if no_span.any() else None),
        "end": pa.array(claims.end.astype(np.int32), mask=no_span if no_span.any() else None),
        "rule": _words(claims.rule, claims.rules),
    }
    return pa.table(columns)


def stored_claims(evidence: pa.Table, record_ids: pa.ChunkedArray, attributes: Sequence[str]) -> Claims:
    """The reverse of `evidence_table`. An attribute that is not among these gets -1."""
    row, attribute = (
        pc.index_in(evidence[column], among).fill_null(-1).to_numpy().astype(np.int64)
        for column, among in (("record_id", record_ids), ("attribute", pa.array(attributes)))
    )
    start, end = (evidence[side].fill_null(NO_SPAN).to_numpy().astype(np.int64) for side in ("start", "end"))
    rules = evidence["rule"].combine_chunks().dictionary_encode()
    rule = rules.indices.to_numpy().astype(np.int64)
    return Claims(row, attribute, evidence["values"].to_numpy().copy(), start, end, rule, rules.dictionary.to_pylist())


def claim_files(described: list[pa.Array], claims: Claims, scheme: Scheme) -> dict[str, bytes]:
    """The three tables that claims fill, given the columns that describe each record."""
    names = {table: schema.names for table, schema in schemas(scheme.plain()).items()}
    record_ids = described[0]
    masks = claims.masks(len(record_ids), len(scheme))
    sets = [column for pair in zip(codes(masks), masks, strict=True) for column in pair]
    return {
        "attributes": to_parquet(pa.table([*described, *sets], names["attributes"])),
        "mapping_matrix": to_parquet(pa.table([record_ids, *(masks != 0).view(np.int8)], names["mapping_matrix"])),
        "evidence": to_parquet(evidence_table(claims, record_ids, scheme)),
    }


def _unique_ids(rows: Sequence[Record]) -> list[str]:
    """A row with no id of its own gets one from its content, which stays when other rows come or go."""
    ids = [
        row.id or content_id(f"{row.person}\0{row.image}\0{row.box}\0{row.role}\0{row.text or row.labels}")
        for row in rows
    ]
    if len(set(ids)) < len(ids):
        taken: dict[str, int] = {}
        for at, base in enumerate(ids):
            while ids[at] in taken:
                taken[base] += 1
                ids[at] = f"{base}~{taken[base]}"
            taken[ids[at]] = 1
    return ids


def record_files(source: str, origin: str, records: Records, claims: Claims, scheme: Scheme) -> dict[str, bytes]:
    values = dict(zip(Record._fields, zip(*records.rows, strict=True), strict=False))
    rows, local = len(records.rows), _unique_ids(records.rows)
    values["id"] = tuple(local)
    values["annotation"] = tuple(row.annotation or own for row, own in zip(records.rows, local, strict=True))

    def column(name: str, kind: pa.DataType = pa.string()) -> pa.Array:  # noqa: B008  (immutable)
        return pa.nulls(rows, kind) if values.get(name, ()).count(None) == rows else pa.array(values[name], kind)

    def ids(name: str) -> pa.Array:
        return pc.binary_replace_slice(column(name), 0, 0, f"{source}:")

    record, person, split, text = ids("id"), ids("person"), column("split"), column("text")
    annotation = record if values.get("id") == values.get("annotation") else ids("annotation")
    described = [
        record, _words(np.zeros(rows, np.int64), [source]), annotation, person, person, split, split, column("role"),
        column("image"), column("camera"), column("frame"), column("box", BOX),
        _words(np.asarray(text.is_valid()).astype(np.int64), [origin, "text"]), text, column("labels"),
    ]  # fmt: skip
    for name, stored in records.stored.columns.items() if records.stored else ():
        described[RECORD_COLUMNS.index(name)] = pa.array(stored, pa.string())
    rejected = [{"source": source, **dict(zip(Reject._fields, reject, strict=True))} for reject in records.rejected]
    return claim_files(described, claims, scheme) | {
        "rejected": to_parquet(pa.Table.from_pylist(rejected, schemas({})["rejected"]))
    }
