"""Which column of a table is which."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qs

from harmonize.sources.chunks import BOX, READ
from harmonize.sources.crosswalk import field_key
from harmonize.sources.label_studio import CLASS

ROLES = ("text", "image", "person", "split", "camera", "ids_within")


class Layout(NamedTuple):
    text: list[str]
    image: str | None
    person: str | None
    split: str | None
    camera: str | None
    ids_within: str | None
    others: list[str]  # kept in source_labels
    labels: list[str]  # those of the others that a crosswalk may read
    read: dict[str, list[str]]  # what an exported reject says of itself

    def taken(self) -> dict[str, list[str]]:
        chosen = {role: getattr(self, role) for role in ROLES}
        return {role: names if isinstance(names, list) else [names] for role, names in chosen.items() if names}


@dataclass(frozen=True)
class Columns:
    names: dict[str, list[str]]  # that each role may go by, best first
    chosen: dict[str, list[str]] = field(default_factory=dict)  # by a flag or by a look at the rows; [] for none
    has_labels: bool = False  # the other columns are labels
    fields: frozenset[str] = frozenset()  # those that its crosswalk reads

    def among(self, keys: Iterable[str], *roles: str) -> list[str]:
        """The keys that are names of these roles, best first."""
        return _matching(keys, [name for role in roles for name in self.names.get(role, ())])

    def layout(self, keys: Sequence[str], read: object = None) -> Layout:
        said = parse_qs(read, keep_blank_values=True) if isinstance(read, str) else {}
        chosen = {role: names for role, names in said.items() if role in ROLES} | self.chosen
        numbered = {*map(field_key, self.names["text"])}
        usual = {
            "text": [
                key for key in keys if re.sub(r"\d+$", "", field_key(key)) in numbered or field_key(key) in numbered
            ],
            "person": self.among(keys, "person", "track", "row_id"),
            "ids_within": [],
        }
        found = {
            role: _matching(keys, chosen[role]) if role in chosen else usual.get(role, self.among(keys, role))
            for role in ROLES
        }
        image, person, split, camera, within = (next(iter(found[role]), None) for role in ROLES[1:])
        used = {*found["text"], image, person, split, camera, READ, BOX, CLASS, *self.among(keys, "ignored")}
        others = [key for key in keys if key not in used or field_key(key) in self.fields]
        no_labels = {within, *self.among(keys, "row_id", "task", "bookkeeping")}
        labels = [key for key in others if key not in no_labels or field_key(key) in self.fields]
        return Layout(found["text"], image, person, split, camera, within, others, labels, said)


def _matching(keys: Iterable[str], names: Iterable[str]) -> list[str]:
    by_key = {field_key(key): key for key in keys}
    return [by_key[name] for name in dict.fromkeys(map(field_key, names)) if name in by_key]
