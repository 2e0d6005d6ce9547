"""The built-in dictionaries with a user's files laid over them."""

import hashlib
import json
import os
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from harmonize.scheme.encodings import build_scheme
from harmonize.scheme.entries import DictionaryFile, SourceEntry
from harmonize.scheme.files import BUILT_IN, Faults, Layer, read_folder
from harmonize.scheme.values import did_you_mean
from harmonize.scheme.vocabulary import Vocabulary


class Dictionaries:
    """Checked dictionaries. Building them raises one error that lists every fault."""

    def __init__(self, layers: list[Layer], faults: Faults | None = None) -> None:
        faults = Faults() if faults is None else faults
        self.layers = layers
        self.scheme, value_sets = build_scheme(layers, faults)
        self.vocabulary = Vocabulary(layers, value_sets, faults)
        self.sources: dict[str, SourceEntry] = {}
        self.columns: dict[str, list[str]] = {}
        self.splits: dict[str, str] = {}
        for file, _, content in layers:
            for role, names in content.columns.items():
                self.columns[role] = names + self.columns.get(role, [])
            self.splits |= {word.lower(): split for split, words in content.splits.items() for word in words}
            for name, source in content.sources.items():
                self._add_source(file, name, source, faults)
            self._check_regions(file, content, faults)
        faults.raise_any()

    def _check_regions(self, file: str, content: DictionaryFile, faults: Faults) -> None:
        regions = sorted({region for thing in self.vocabulary.things.values() for region in thing.covers})
        for name, entry in content.attributes.items():
            if entry.of and entry.of not in regions:
                problem = f"of: '{entry.of}' is no thing, and no thing covers it; {did_you_mean(entry.of, regions)}"
                faults.add(file, "attributes", name, problem=problem)

    def _add_source(self, file: str, name: str, entry: SourceEntry, faults: Faults) -> None:
        for column, by_value in entry.labels.items():
            for value, says in by_value.items():
                for attribute, label in says.items():
                    with faults.at(file, "sources", name, "labels", column, value):
                        self.scheme.bits(attribute, label)
        for link in entry.links:
            try:
                re.compile(link.image).sub(link.person, "")
            except (re.error, IndexError) as error:
                faults.add(file, "sources", name, "links", problem=f"'{link.image}': {error}")
        old = self.sources.get(name, SourceEntry())
        self.sources[name] = SourceEntry(
            files=old.files + entry.files,
            images=entry.images or old.images,
            labels=old.labels | {column: old.labels.get(column, {}) | new for column, new in entry.labels.items()},
            ignore=old.ignore + entry.ignore,
            links=old.links + entry.links,
            shares_people_with=old.shares_people_with | entry.shares_people_with,
        )

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> "Dictionaries":
        """The built-in dictionaries, with the YAML files under `folder` laid over them."""
        if folder is None:
            return _built_in()
        faults = Faults()
        return cls([*built_in_layers(), *read_folder(Path(folder), 1, faults)], faults)

    def dump(self) -> list[dict[str, Any]]:
        """Plain data for a manifest or checkpoint, from which `restore` builds the same dictionaries."""
        return [
            {"name": name, "level": level, "content": content.model_dump(exclude_unset=True)}
            for name, level, content in self.layers
        ]

    @classmethod
    def restore(cls, dumped: list[dict[str, Any]]) -> Self:
        return cls([Layer(file["name"], file["level"], DictionaryFile(**file["content"])) for file in dumped])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.dump()).encode()).hexdigest()


@cache
def built_in_layers() -> tuple[Layer, ...]:
    faults = Faults()
    layers = read_folder(BUILT_IN, 0, faults)
    faults.raise_any()
    return tuple(layers)


@cache
def _built_in() -> Dictionaries:
    return Dictionaries(list(built_in_layers()))
