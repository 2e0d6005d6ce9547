"""Our own `attributes` table or CSV export, read back after a user has filtered it."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from harmonize.cells import from_text
from harmonize.columns import ANY, EXCLUDED, ORIGINS, RECORD_COLUMNS, ROLES, SPLITS
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.values import ValueSet
from harmonize.sources.crosswalk import field_key, fields_of
from harmonize.sources.image_paths import under_root
from harmonize.sources.recognising import Tables
from harmonize.sources.records import Record, Records, Reject, Source, Stored, as_json, image_root, source_name
from harmonize.sources.table_rows import UnusableError, identifier

_KEPT = ("person_id", "split", "origin")


def _set(row: dict[str, Any], name: str, values: ValueSet) -> int:
    """From the bit set where that column was kept, else from a code or a label."""
    if said := identifier(row.get(name + ANY), name, frozenset()):
        mask = int(said) if said.isdecimal() else -1
    elif not (said := identifier(row.get(name), name, frozenset())) or said == "-1":
        return 0
    elif said.isdecimal() and said not in values.values:
        mask = 1 << min(int(said), 64)
    else:
        return values.bits(said) % values.everything
    if not 0 <= mask <= values.everything:
        raise HarmonizeError(f"'{said}' is no value of {name}")
    return mask % values.everything


def _record(cells: dict[str, Any]) -> Record:
    def local(column: str) -> str | None:
        return cells[column] and str(cells[column]).removeprefix(f"{cells['source']}:")

    if cells["split"] not in (None, EXCLUDED, *SPLITS) or cells["origin"] not in ORIGINS:
        raise UnusableError("its split or origin is none of ours")
    if (cells["origin"] == "text") != bool(cells["text"]):
        raise UnusableError("only a row whose origin is text has a description, and it must have one")
    split = (
        cells["split"]
        if cells["split"] != EXCLUDED
        else cells["source_split"]
        if cells["source_split"] in SPLITS
        else None
    )
    sides = re.findall(r"[\d.]+(?:e[+-]?\d+)?", str(cells["box"] or ""))
    return Record(
        local("record_id"),
        local("annotation_id") or local("record_id"),
        local("source_person_id") or local("person_id"),
        split,
        cells["image"] and under_root(cells["image"], None),
        identifier(cells["camera"], "camera", frozenset()),
        cells["text"],
        cells["source_labels"],
        cells["role"] if cells["role"] in ROLES else None,
        identifier(cells["frame"], "frame", frozenset()),
        (float(sides[0]), float(sides[1]), float(sides[2]), float(sides[3])) if len(sides) == 4 else None,
    )


def _check_codes(file: str, keys: set[str], first: Any, dictionaries: Dictionaries) -> None:
    """Some exports have our columns too, but other codes in them."""
    scheme, present = dictionaries.scheme, set(map(field_key, keys))
    ours = set(map(field_key, [*RECORD_COLUMNS, *scheme]))
    others = ((name, fields_of(entry)) for name, entry in dictionaries.sources.items())
    coded_as = [name for name, fields in others if fields <= present and fields - ours]
    is_for_the_hub = "image_path" in keys and isinstance(first, dict) and not isinstance(first.get("image"), str)
    if other := "Hugging Face" if is_for_the_hub else next(iter(coded_as), None):
        raise HarmonizeError(
            f"{file}: this export holds the codes of {other}; read back the dataset, or a plain `--to csv` export"
        )
    if unknown := sorted(key for key in keys if key.endswith(ANY) and key.removesuffix(ANY) not in scheme):
        raise HarmonizeError(
            f"{file}: {unknown[0].removesuffix(ANY)} is no attribute; give the --dictionaries that it was made with"
        )


def _batch(name: str, file: str, unit: str, rows: list[tuple[int, Any]], dictionaries: Dictionaries) -> Records:
    keys, scheme = {key for _, row in rows if isinstance(row, dict) for key in row}, dictionaries.scheme
    _check_codes(file, keys, rows[0][1], dictionaries)
    stored = Stored(name, {a: [] for a in scheme if {a, a + ANY} & keys}, {column: [] for column in _KEPT})
    out = Records(len(rows), [], stored=stored)
    for place, row in rows:
        try:
            if not isinstance(row, dict):
                raise UnusableError("not a row of our table")
            given = {column: row.get(column) for column in RECORD_COLUMNS}
            cells = {c: from_text(v) or None if isinstance(v, str) else v if v == v else None for c, v in given.items()}
            record, sets = _record(cells), [_set(row, a, scheme[a].value_set) for a in stored.sets]
        except (UnusableError, ValueError, TypeError) as error:
            out.rejected.append(Reject(f"{file}, {unit} {place}", str(error), as_json(row)))
            continue
        except HarmonizeError as error:
            raise HarmonizeError(
                f"{file}, {unit} {place}: {error}. If it was made with --dictionaries, give those"
            ) from None
        out.rows.append(record)
        for column, value in zip(
            [*stored.sets.values(), *stored.columns.values()], [*sets, *map(cells.get, _KEPT)], strict=True
        ):
            column.append(value)  # type: ignore[attr-defined]
    return out


def read(name: str, folder: Path, files: list[Path], tables: Tables) -> Source:
    """Each row goes back to the source that it names."""

    def source_of(pair: tuple[int, Any]) -> str:
        return source_name(str(pair[1].get("source") or name) if isinstance(pair[1], dict) else name)

    def batches() -> Iterator[Records]:
        for file in files:
            for chunk in tables.chunks(file):
                for source, rows in groupby(
                    sorted(zip(chunk.places, chunk.parsed(), strict=True), key=source_of), source_of
                ):
                    yield _batch(source, file.name, chunk.unit, list(rows), tables.dictionaries)

    return Source(name, None, files, batches(), image_root(tables.options, folder), named=True)
