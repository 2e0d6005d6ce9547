"""A source's own labels to claims, by the `labels` of its dictionary entry."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import orjson

from harmonize.claims import NO_SPAN, Claims, spread
from harmonize.errors import DRAFT_HINT, HarmonizeError
from harmonize.scheme.deriving import for_tables
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.entries import SourceEntry
from harmonize.scheme.values import Scheme

LISTED, UNLISTED = "1", "0"  # the values of labels that come as a list of names


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """A column name without what people vary: case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def fields_of(entry: SourceEntry) -> set[str]:
    return {field_key(field) for fields in entry.labels for field in fields.split("+")}


def crosswalk_for(
    keys: Iterable[str], dictionaries: Dictionaries, wanted: str | None, own_name: str = ""
) -> str | None:
    """The wanted source's crosswalk if any of its fields is there; else one whose fields all are."""
    present, built_in = set(map(field_key, keys)), Dictionaries.load().sources
    fields = {name: own for name, entry in dictionaries.sources.items() if (own := fields_of(entry))}
    if wanted in dictionaries.sources:
        return wanted if fields.get(wanted or "", set()) & present else None
    if own_name not in built_in and fields.get(own_name, set()) & present:
        return own_name
    fitting = [name for name, own in fields.items() if own <= present]
    if len(fitting) > 1:
        raise HarmonizeError(f"the crosswalks {' and '.join(fitting)} both fit these columns; choose with --source")
    # Datasets reuse each other's column names with other codes, so a near fit counts only with a user's own.
    for name, own in fields.items() if not (fitting or wanted) else ():
        if name not in built_in and 0 < 2 * len(lacking := own - present) <= len(own & present):
            raise HarmonizeError(
                f"it has most columns of your crosswalk '{name}', but not {', '.join(sorted(lacking))}. If it has the same codes, "
                f"--source {name} uses that crosswalk; if not, give another --source, and {DRAFT_HINT}"
            )
    return next(iter(fitting), None)


def flatten(labels: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in labels.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


@lru_cache(maxsize=4096)
def value_key(value: str) -> str:
    """A spreadsheet writes 1 as 1.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", value.strip().lower())


def value_keys(value: object) -> tuple[str, ...]:
    """A labelling tool gives a list where several choices were ticked."""
    return tuple(value_key(str(item)) for item in value) if isinstance(value, list) else (value_key(str(value)),)


class Reading(NamedTuple):
    claims: list[tuple[int, int, str]]  # attribute, value set, rule
    uncovered: list[str]


class Crosswalk:
    def __init__(self, entry: SourceEntry, scheme: Scheme, stated: bool = False) -> None:
        """With `stated`, a label gives the value that it names, in place of the set that it allows."""
        self._shown, self._scheme = scheme, (scheme := scheme.whole)
        self._number = {name: number for number, name in enumerate(scheme)}
        self._rules = [
            (
                name,
                [field_key(field) for field in name.split("+")],
                {
                    tuple(map(value_key, value.split("+") if "+" in name else [value])): {
                        attribute: scheme.stated_bits(attribute, label)[stated] for attribute, label in says.items()
                    }
                    for value, says in by_value.items()
                },
            )
            for name, by_value in entry.labels.items()
        ]
        self._silent = {"", "none", *map(value_key, entry.silent)}
        self._ignored = set(map(field_key, entry.ignore))
        self._read = lru_cache(maxsize=1 << 15)(self.read)

    def read(self, labels: str) -> Reading:
        """Labels that occur together give their union."""
        given = orjson.loads(labels)
        listed = isinstance(given, list)
        if listed:
            given = dict.fromkeys(given, LISTED)
        given = flatten({name: value for name, value in given.items() if field_key(name) not in self._ignored})
        values = {field_key(name): value_keys(value) for name, value in given.items()}
        absent = (UNLISTED if listed else "",)
        said: dict[str, dict[str, int]] = {}
        used: set[str] = set()
        for rule, fields, by_value in self._rules:
            for combination in product(*[values.get(field, absent) for field in fields]):
                if (says := by_value.get(combination)) is not None:
                    used.update(fields)
                    for name, mask in says.items():
                        said.setdefault(name, {})[rule] = mask | said.get(name, {}).get(rule, 0)
        claims = []
        for name, attribute in self._scheme.items():
            masks = said.get(name, {})
            # Two unordered colours: either may be the first, so either may be the second.
            if not masks and len(set(said.get(attribute.second_of or "", {}).values())) > 1:
                masks = said[attribute.second_of or ""]
            union = 0
            for mask in masks.values():
                union |= mask
            if union not in (0, attribute.value_set.everything):
                claims.append((self._number[name], union, "crosswalk:" + ",".join(masks)))
        left = (
            name
            for name in given
            if field_key(name) not in used and not self._silent.issuperset(values[field_key(name)])
        )
        return Reading(claims, [name if listed else f"{name}={str(given[name])[:40]}" for name in left])

    def __call__(self, labels: Sequence[str]) -> tuple[Claims, Counter[str]]:
        """The claims of each row, and how many rows have each label that no rule covers."""
        distinct: dict[str, int] = {}
        which = np.array([distinct.setdefault(text, len(distinct)) for text in labels], np.int64)
        readings = list(map(self._read, distinct))
        uncovered: Counter[str] = Counter()
        for reading, rows in zip(readings, np.bincount(which).tolist(), strict=True):
            uncovered.update(dict.fromkeys(reading.uncovered, rows))
        rules: dict[str, int] = {}
        flat = [
            (a, mask, rules.setdefault(rule, len(rules))) for reading in readings for a, mask, rule in reading.claims
        ]
        counts = np.array([len(reading.claims) for reading in readings], np.int64)
        at = spread((np.cumsum(counts) - counts)[which], counts[which])
        attribute, mask, rule = np.array(flat, np.int64).reshape(-1, 3).T[:, at]
        row, no_span = np.repeat(np.arange(len(labels)), counts[which]), np.full(len(at), NO_SPAN)
        return for_tables(Claims(row, attribute, mask, no_span, no_span, rule, list(rules)), self._shown), uncovered
