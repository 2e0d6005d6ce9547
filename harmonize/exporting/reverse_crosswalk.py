"""A crosswalk read backwards: from value sets to a source's own codes, without guessing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import orjson

from harmonize import Dataset
from harmonize.columns import ANY, UNKNOWN
from harmonize.sources.crosswalk import field_key
from harmonize.tables.likeliest import likeliest_parts

Row = dict[str, Any]


def rows_of(dataset: Dataset, split: str | None) -> Iterator[Row]:
    columns = ["record_id", "source", "person_id", "split", "image", "camera", "box", "source_labels"]
    for part in likeliest_parts(dataset, columns):
        yield from (row for row in part.to_pylist() if split in (None, row["split"]))


def own_labels(dataset: Dataset, kind: str, row: Row) -> dict[str, Any]:
    """The row's labels as its source gave them, if that source is of this kind."""
    is_own = row["source_labels"] and any(s.name == row["source"] and s.kind == kind for s in dataset.manifest.sources)
    labels: dict[str, Any] = orjson.loads(row["source_labels"]) if is_own else {}
    return labels


class Encoder:
    """A field gets a code where the row's sets entail that code and no rival; else 0 if they rule its 1 out; else -1."""

    def __init__(self, dataset: Dataset, kind: str, one_hot: bool) -> None:
        entry, self._scheme, self._one_hot = dataset.dictionaries.sources[kind], dataset.scheme, one_hot
        self.fields: Sequence[str] = entry.fields
        wanted = {field_key(field): field for field in entry.fields}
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
                possible[field] |= {value, str(UNKNOWN)} if has_rival and value != "0" else {value}
        for field in (field for field in self.fields if self._one_hot and not possible[field]):
            ones = [says for _, values, says in self._entries if values.get(field) == "1"]
            possible[field] = {"0"} if ones and all(map(refutes, ones)) else set()
        return {field: next(iter(values)) if len(values) == 1 else str(UNKNOWN) for field, values in possible.items()}

    def __call__(self, row: Row, own: Mapping[str, Any]) -> dict[str, str]:
        """A source's own codes come back unchanged, those that the scheme lacks too."""
        given = {field_key(field): str(value) for field, value in own.items()}
        if all(field_key(field) in given for field in self.fields):
            return {field: given[field_key(field)] for field in self.fields}
        return self._encode(tuple(row[attribute + ANY] for attribute in self._read))

    def dropped(self) -> str:
        return ", ".join(name for name in self._scheme if name not in self._read)
