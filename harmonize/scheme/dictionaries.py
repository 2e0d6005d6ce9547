"""The built-in dictionaries with a user's files laid over them."""

import hashlib
import json
import os
import re
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from harmonize.garbage import without_collection
from harmonize.scheme.encodings import build_scheme
from harmonize.scheme.entries import DictionaryFile, FileName, SourceEntry
from harmonize.scheme.files import BUILT_IN, MAX_FILE_BYTES, Faults, Layer, read_folder, yaml_files
from harmonize.scheme.values import did_you_mean
from harmonize.scheme.vocabulary import Vocabulary

NAME_GROUPS = ("person", "camera", "frame", "junk", "distractor")


Meanings = dict[str, dict[str, str]]  # a column's values -> attribute -> label


def _overlaid_labels(old: Meanings, new: Meanings) -> Meanings:
    """An entry replaces only the attributes that it names. An empty label takes one away."""
    joined = {value: old.get(value, {}) | says for value, says in new.items()}
    return old | {value: {name: label for name, label in says.items() if label} for value, says in joined.items()}


class Dictionaries:
    """Checked dictionaries. Building them raises one error that lists every fault."""

    @without_collection()
    def __init__(self, layers: list[Layer], faults: Faults | None = None) -> None:
        faults = Faults() if faults is None else faults
        self.layers = layers
        whole, self.value_sets = build_scheme(layers, faults)
        self.scheme = whole.hiding([name for layer in layers for name in layer.content.hide])
        self.schemes = {name: own for layer in layers for name, own in layer.content.schemes.items()}
        self.vocabulary = Vocabulary(layers, self.value_sets, faults)
        self.sources: dict[str, SourceEntry] = {}
        self.columns: dict[str, list[str]] = {}
        self.splits: dict[str, str] = {}
        self.placeholders = frozenset(word.lower() for layer in layers for word in layer.content.placeholders)
        self.periods = frozenset(word.lower() for layer in layers for word in layer.content.periods)
        self.person_classes = frozenset(word.lower() for layer in layers for word in layer.content.person_classes)
        self.foreign_words = frozenset(word.lower() for layer in layers for word in layer.content.foreign_words)
        self.roles: dict[str, str] = {}
        self.label_words: dict[str, str] = {}
        self.file_names: dict[str, FileName] = {}  # in the order in which they are tried
        for file, _, content in layers:
            self.roles |= {word.lower(): role for role, words in content.roles.items() for word in words}
            self.label_words |= {word: meant for meant, words in content.label_words.items() for word in words}
            self._add_file_names(file, content, faults)
            for role, names in content.columns.items():
                self.columns[role] = names + self.columns.get(role, [])
            self.splits |= {word.lower(): split for split, words in content.splits.items() for word in words}
            for name, source in content.sources.items():
                self._add_source(file, name, source, faults)
            self._check_regions(file, content, faults)
            self._check_names(file, content, faults)
        faults.raise_any()

    def _add_file_names(self, file: str, content: DictionaryFile, faults: Faults) -> None:
        self.file_names = content.file_names | self.file_names | content.file_names  # later ones come first, and win
        for name, entry in content.file_names.items():
            try:
                unknown = set(re.compile(entry.match).groupindex) - set(NAME_GROUPS)
            except re.error as error:
                faults.add(file, "file_names", name, problem=f"'{entry.match}': {error}")
                continue
            for group in sorted(unknown):
                faults.add(file, "file_names", name, problem=f"no group '{group}'; {did_you_mean(group, NAME_GROUPS)}")

    def _check_names(self, file: str, content: DictionaryFile, faults: Faults) -> None:
        whole = self.scheme.whole
        for section, names in [("hide", content.hide), *((f"schemes.{n}", own) for n, own in content.schemes.items())]:
            for name in (name for name in names if name not in whole):
                faults.add(file, section, problem=f"'{name}' is no attribute; {did_you_mean(name, list(whole))}")
        if content.hide and not self.scheme:
            faults.add(file, "hide", problem="no attribute is left")
        stated = [
            *content.synonyms,
            *(key for t in content.things.values() for key in (*t.implies, *t.denies, *t.when)),
        ]
        stated += [
            key for s in content.sources.values() for by in s.labels.values() for says in by.values() for key in says
        ]
        for name in stated:
            if name in whole and (origin := whole[name].derived_from):
                faults.add(
                    file, problem=f"'{name}' is derived, so it takes no words or labels; give them to '{origin}'"
                )

    def _check_regions(self, file: str, content: DictionaryFile, faults: Faults) -> None:
        regions = sorted({region for thing in self.vocabulary.things.values() for region in thing.covers})
        for name, entry in content.attributes.items():
            if entry.of and entry.of not in regions:
                problem = f"of: '{entry.of}' is no thing, and no thing covers it; {did_you_mean(entry.of, regions)}"
                faults.add(file, "attributes", name, problem=problem)

    def _add_source(self, file: str, name: str, entry: SourceEntry, faults: Faults) -> None:
        labels = dict(entry.labels)
        for column, attribute in entry.same_codes.items():
            with faults.at(file, "sources", name, "same_codes", column):
                labels[column] = {
                    str(code): {attribute: v} for code, v in enumerate(self.scheme.whole[attribute].value_set.values)
                }
        for column, by_value in entry.labels.items():
            for value, says in by_value.items():
                if value.count("+") != column.count("+") and "+" in column:
                    faults.add(file, "sources", name, "labels", column, value, problem="give one value for each field")
                for attribute, label in says.items():
                    with faults.at(file, "sources", name, "labels", column, value):
                        if label:
                            self.scheme.whole.stated_bits(attribute, label)
        for pattern, key in [(entry.image_names or "", ""), *((link.match, link.key) for link in entry.links)]:
            try:
                re.compile(pattern).sub(key, "")
            except (re.error, IndexError) as error:
                faults.add(file, "sources", name, problem=f"'{pattern}': {error}")
        old = self.sources.get(name, SourceEntry())
        self.sources[name] = SourceEntry(
            fields=entry.fields or old.fields,
            files=old.files + entry.files,
            images=entry.images or old.images,
            image_names=entry.image_names or old.image_names,
            whole_frames=entry.whole_frames or old.whole_frames,
            lists=old.lists | entry.lists,
            test_counts_afresh=entry.test_counts_afresh or old.test_counts_afresh,
            silent=old.silent + entry.silent,
            labels=old.labels
            | {column: _overlaid_labels(old.labels.get(column, {}), new) for column, new in labels.items()},
            ignore=old.ignore + entry.ignore,
            links=old.links + entry.links,
            shares_people_with=old.shares_people_with | entry.shares_people_with,
        )

    def source_of_image(self, image: str) -> str | None:
        """The known source whose images are named like this one."""
        patterns = ((name, entry.image_names) for name, entry in self.sources.items())
        return next(
            (name for name, pattern in patterns if pattern and re.search(pattern, image.replace("\\", "/"))), None
        )

    @staticmethod
    def load(folder: "Dictionaries | str | os.PathLike[str] | None" = None) -> "Dictionaries":
        """The built-in dictionaries, with the YAML files under `folder` laid over them."""
        if folder is None:
            return _built_in()
        if isinstance(folder, Dictionaries):
            return folder
        files = tuple(
            (path, path.read_bytes() if path.stat().st_size <= MAX_FILE_BYTES else b"")
            for path in yaml_files(Path(folder))
        )
        return _overlaid(Path(folder), files)

    def dump(self) -> list[dict[str, Any]]:
        """Plain data for a manifest or checkpoint, from which `restore` builds the same dictionaries."""
        return [
            {"name": name, "level": level, "content": content.model_dump(exclude_unset=True, by_alias=True)}
            for name, level, content in self.layers
        ]

    @staticmethod
    def restore(dumped: list[dict[str, Any]]) -> "Dictionaries":
        return _restored(json.dumps(dumped))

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


@lru_cache(maxsize=4)
def _overlaid(folder: Path, _contents: object) -> Dictionaries:
    """Built again only when a file has changed."""
    faults = Faults()
    return Dictionaries([*built_in_layers(), *read_folder(folder, 1, faults)], faults)


@lru_cache(maxsize=4)
def _restored(dumped: str) -> Dictionaries:
    """The datasets of one job mostly hold the same."""
    return Dictionaries(
        [Layer(own["name"], own["level"], DictionaryFile(**own["content"])) for own in json.loads(dumped)]
    )
