"""A source's own labels to claims, by the `labels` of its dictionary entry."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import orjson

from harmonize.claims import NO_SPAN, Claims, spread
from harmonize.scheme.entries import SourceEntry
from harmonize.scheme.values import Scheme

LISTED, UNLISTED = "1", "0"  # the values of labels that come as a list of names


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """A column name without what people vary: case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def fields_of(entry: SourceEntry) -> set[str]:
    return {field_key(field) for fields in entry.labels for field in fields.split("+")}


def flatten(labels: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in labels.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


@lru_cache(maxsize=4096)
def _value_key(value: str) -> str:
    """A spreadsheet writes 1 as 1.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", value.strip().lower())


class Reading(NamedTuple):
    claims: list[tuple[int, int, str]]  # attribute, value set, rule
    uncovered: list[str]


class Crosswalk:
    def __init__(self, entry: SourceEntry, scheme: Scheme) -> None:
        self._scheme = scheme
        self._number = {name: number for number, name in enumerate(scheme)}
        self._rules = [
            (
                name,
                [field_key(field) for field in name.split("+")],
                {
                    tuple(map(_value_key, value.split("+") if "+" in name else [value])): {
                        attribute: scheme.bits(attribute, label) for attribute, label in says.items()
                    }
                    for value, says in by_value.items()
                },
            )
            for name, by_value in entry.labels.items()
        ]
        self._silent = {"", "none", *map(_value_key, entry.silent)}
        self._ignored = set(map(field_key, entry.ignore))
        self._read = lru_cache(maxsize=1 << 15)(self.read)

    def read(self, labels: str) -> Reading:
        """Labels that occur together give their union."""
        given = orjson.loads(labels)
        listed = isinstance(given, list)
        if listed:
            given = dict.fromkeys(given, LISTED)
        given = flatten({name: value for name, value in given.items() if field_key(name) not in self._ignored})
        values = {field_key(name): _value_key(str(value)) for name, value in given.items()}
        said: dict[str, dict[str, int]] = {}
        used: set[str] = set()
        for rule, fields, by_value in self._rules:
            says = by_value.get(tuple([values.get(field, UNLISTED if listed else "") for field in fields]))
            if says is not None:
                used.update(fields)
                for name, mask in says.items():
                    said.setdefault(name, {})[rule] = mask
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
        left = (name for name in given if field_key(name) not in used and values[field_key(name)] not in self._silent)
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
        return Claims(row, attribute, mask, no_span, no_span, rule, list(rules)), uncovered
