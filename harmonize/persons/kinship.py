"""Which sources may share a numbering of persons: those that lay in one folder, are named alike, or were one file."""

from collections.abc import Mapping
from pathlib import PurePath

from harmonize.sources.splits import words_of
from harmonize.tables.manifest import SourceInfo


def place_of(source: SourceInfo, splits: Mapping[str, str]) -> str | None:
    """`data/train` and `data/test` are one place. A known dataset shares its place with no other."""
    if source.folder is None:
        return None
    folder = PurePath(source.folder)
    while folder.name.lower() in splits:
        folder = folder.parent
    return f"{folder} {source.kind}" if source.is_known_dataset else str(folder)


def families_of(source: SourceInfo, splits: Mapping[str, str]) -> set[str]:
    """Two sources are kin if they have one of these in common."""
    words = (word for word in words_of(source.name) if word not in splits)
    stem = source.kind if source.is_known_dataset else next(words, "")
    place = place_of(source, splits)
    return {f"named {stem}", *([f"in {place}", f"file {source.sha256}"] if place else [])}
