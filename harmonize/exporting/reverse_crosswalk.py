"""A crosswalk read backwards: from value sets to a source's own codes, without guessing."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import orjson
import pyarrow as pa

from harmonize.columns import ANY, CORRECTION, UNKNOWN
from harmonize.scheme.reconciling import reconcile
from harmonize.sources.avss import KIND as AVSS
from harmonize.sources.crosswalk import LISTED, field_key, value_key
from harmonize.tables.dataset import Dataset

Row = dict[str, Any]


@lru_cache(maxsize=1)
def _corrected(dataset: Dataset) -> dict[str, list[str]]:
    if not dataset.manifest.corrections:
        return {}
    with dataset.sql() as db:
        query = f"SELECT record_id, list(attribute) FROM evidence WHERE starts_with(rule, '{CORRECTION}') GROUP BY 1"
        return dict(db.sql(query).fetchall())


def with_corrections(dataset: Dataset, rows: pa.Table) -> Iterator[Row]:
    """Each row with the attributes that were `corrected` in it, for which its source's own codes no longer hold."""
    corrected = _corrected(dataset)
    for batch in rows.to_batches(20_000):
        for row in batch.to_pylist():
            row["corrected"] = corrected.get(row["record_id"], ())
            yield row


class Encoder:
    """A field gets a code where the row's sets entail that code and no rival; else its no if they rule its yes out; else -1."""

    def __init__(self, dataset: Dataset, kind: str) -> None:
        dictionaries = reconcile([dataset.manifest.dictionaries])  # those of format 1 list fewer fields
        entry, self._scheme, self._shown = dictionaries.sources[kind], dictionaries.scheme.whole, list(dataset.scheme)
        self._own_sources = {source.name for source in dataset.manifest.sources if source.kind == kind}
        self._one_hot, self._no = (one_hot := kind != AVSS), (entry.silent or ["0"])[0]
        self.fields = entry.fields or list(dict.fromkeys(field for rule in entry.labels for field in rule.split("+")))
        wanted = {field_key(field): field for field in self.fields}
        self.codes: dict[str, list[str]] = {}  # of two, the second means yes
        for field in self.fields:
            given = {
                code
                for rule, by_value in entry.labels.items()
                for value in by_value
                for name, code in zip(rule.split("+"), value.split("+"), strict=False)
                if field_key(name) == field_key(field)
            }
            self.codes[field] = sorted(
                given if len(given) > 1 else {self._no, *(given - {self._no} or LISTED)},
                key=lambda code: (code in ("yes", "true"), code != self._no, code),
            )
        self._entries = [
            (rule, dict(zip((wanted[field_key(f)] for f in rule.split("+")), value.split("+"), strict=True)), bits)
            for rule, by_value in entry.labels.items()
            if all(field_key(field) in wanted for field in rule.split("+"))
            for value, says in by_value.items()
            if (bits := {attribute: self._scheme.stated_bits(attribute, label)[0] for attribute, label in says.items()})
        ]
        self.attributes = list(dict.fromkeys(attribute for _, _, says in self._entries for attribute in says))
        self._seconds = {a.second_of: name for name, a in self._scheme.items() if a.second_of and one_hot}
        self._read = [*self.attributes, *self._seconds.values()]
        self._own_codes = lru_cache(maxsize=1 << 16)(self._as_given)
        self._encode = lru_cache(maxsize=1 << 16)(self._codes)

    def _codes(self, masks: tuple[int, ...]) -> dict[str, str]:
        sets = dict(zip(self._read, masks, strict=True))

        def ways(attribute: str) -> list[int]:  # a one-hot colour may be the first or the second
            return [mask for mask in (sets[attribute], sets.get(self._seconds.get(attribute, ""), 0)) if mask]

        def entails(says: Mapping[str, int]) -> bool:
            return all(any(not mask & ~bits for mask in ways(attribute)) for attribute, bits in says.items())

        def refutes(says: Mapping[str, int]) -> bool:
            attribute, bits = next(iter(says.items()))  # the first is what the label is about
            return bool(sets[attribute]) and not any(mask & bits for mask in ways(attribute))

        entailed = [entry for entry in self._entries if entails(entry[2])]
        possible: dict[str, set[str]] = {field: set() for field in self.fields}
        for rule, values, says in entailed:
            rivals = (other for name, _, other in entailed if name != rule and other.keys() == says.keys())
            has_rival = self._one_hot and any(all(says[a] & other[a] for a in says) for other in rivals)
            for field, value in values.items():
                possible[field] |= {value, str(UNKNOWN)} if has_rival and value != self._no else {value}
        for field in (field for field in self.fields if self._one_hot and not possible[field]):
            ones = [says for _, values, says in self._entries if values.get(field, self._no) != self._no]
            is_ruled_out = (
                ones and len(self.codes[field]) == 2 and self._no in self.codes[field] and all(map(refutes, ones))
            )
            possible[field] = {self._no} if is_ruled_out else set()
        return {field: next(iter(values)) if len(values) == 1 else str(UNKNOWN) for field, values in possible.items()}

    def own_labels(self, row: Row) -> Any:
        """The row's labels as its source gave them, if that source is of this kind."""
        return orjson.loads(row["source_labels"]) if row["source_labels"] and row["source"] in self._own_sources else {}

    def _as_given(self, labels: str, masks: tuple[int, ...], corrected: tuple[str, ...]) -> dict[str, str]:
        own, encoded = orjson.loads(labels), self._encode(masks)
        if isinstance(own, list):  # an entailed label may be listed under another spelling
            listed = set(map(field_key, own))
            own = {f: LISTED if field_key(f) in listed or encoded[f] == LISTED else self._no for f in self.fields}
        given = {field_key(field): value_key(str(value)) for field, value in own.items()}
        if not all(field_key(field) in given for field in self.fields):
            return encoded
        stale = {field for _, values, says in self._entries if says.keys() & corrected for field in values}
        return {field: encoded[field] if field in stale else given[field_key(field)] for field in self.fields}

    def __call__(self, row: Row) -> dict[str, str]:
        """A source's own codes come back unchanged, those that the scheme lacks too, unless they were corrected."""
        masks = tuple(row.get(attribute + ANY, 0) for attribute in self._read)
        if row["source_labels"] and row["source"] in self._own_sources:
            return self._own_codes(row["source_labels"], masks, tuple(row["corrected"]))
        return self._encode(masks)

    def dropped(self) -> str:
        return ", ".join(name for name in self._shown if name not in self._read)
