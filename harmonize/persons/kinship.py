"""Which sources may share a numbering of persons: those that lay in one folder, are named alike, or were one file."""

from pathlib import PurePath

from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.splits import words_of
from harmonize.tables.manifest import SourceInfo


def _telling_words(name: str, dictionaries: Dictionaries) -> list[str]:
    """Numbers, splits and months only say which part of a whole it is."""
    return [word for word in words_of(name) if word not in dictionaries.splits and word not in dictionaries.periods]


def place_of(source: SourceInfo, dictionaries: Dictionaries) -> str | None:
    """`data/train`, `data/test` and `data/2024-01` are one place. A known dataset shares its place with no other."""
    if source.folder is None:
        return None
    folder = PurePath(source.folder)
    while folder.name and not _telling_words(folder.name, dictionaries):
        folder = folder.parent
    return f"{folder} {source.kind}" if source.is_known_dataset else str(folder)


def families_of(source: SourceInfo, dictionaries: Dictionaries) -> set[str]:
    """Two sources are kin if they have one of these in common."""
    stem = source.kind if source.is_known_dataset else next(iter(_telling_words(source.name, dictionaries)), "")
    place = place_of(source, dictionaries)
    return {f"named {stem}", *([f"in {place}", f"file {source.sha256}"] if place else [])}
