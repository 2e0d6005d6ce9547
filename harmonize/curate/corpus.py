"""The descriptions of a source, held in memory with what the dictionaries make of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harmonize.api import extractor_for
from harmonize.claims import Ints
from harmonize.columns import MANIFEST
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.formats import open_source
from harmonize.sources.records import ReadOptions
from harmonize.tables import remote

MOST_DESCRIPTIONS = 200_000


def _descriptions(location: str, options: ReadOptions, dictionaries: Dictionaries) -> Iterator[str | None]:
    with remote.local_copy(location) as local:
        if Path(local, MANIFEST).is_file():
            from harmonize.tables.dataset import Dataset

            for part in Dataset(local).parts("attributes", ["text"]):
                yield from part["text"].to_pylist()
        else:
            for batch in open_source(local, options, dictionaries)[1].batches:
                yield from (record.text for record in batch.records().rows)


@dataclass
class Corpus:
    texts: list[str]
    is_whole: bool = True  # false if the source holds more than MOST_DESCRIPTIONS

    @classmethod
    def read(cls, locations: Sequence[str], options: ReadOptions, dictionaries: Dictionaries) -> "Corpus":
        """Sources, or datasets that were converted from them."""
        texts = (text for location in locations for text in _descriptions(location, options, dictionaries) if text)
        first = list(islice(texts, MOST_DESCRIPTIONS + 1))
        if not first and not all(Path(location, MANIFEST).is_file() for location in locations):
            raise HarmonizeError(f"{', '.join(locations)}: holds no descriptions")
        return cls(first[:MOST_DESCRIPTIONS], len(first) <= MOST_DESCRIPTIONS)

    @property
    def size(self) -> str:
        return f"{'' if self.is_whole else 'the first '}{len(self.texts):,} descriptions"


def sets_of(texts: Sequence[str], dictionaries: Dictionaries) -> Ints:
    """(attributes, texts) bit sets."""
    return extractor_for(dictionaries)(texts).masks(len(texts), len(dictionaries.scheme))
