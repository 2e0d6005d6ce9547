"""Reading single descriptions from Python."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from harmonize.errors import HarmonizeError
from harmonize.garbage import without_collection
from harmonize.language.extractor import Extractor
from harmonize.scheme.dictionaries import Dictionaries

DictionariesLike = Dictionaries | str | os.PathLike[str] | None


@dataclass(frozen=True, slots=True)
class Claim:
    """What a description says of one attribute, with the words and the rule that gave it."""

    attribute: str
    label: str
    values: tuple[str, ...]
    code: int  # -1 unless exactly one value is possible
    bits: int
    start: int
    end: int
    words: str
    rule: str


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    claims: tuple[Claim, ...]

    @property
    def labels(self) -> dict[str, str]:
        return {claim.attribute: claim.label for claim in self.claims}


_extractor = lru_cache(maxsize=4)(Extractor)


def extractor_for(dictionaries: DictionariesLike) -> Extractor:
    return _extractor(Dictionaries.load(dictionaries))


@without_collection()
def extract_many(texts: Iterable[str], dictionaries: DictionariesLike = None) -> list[Reading]:
    is_one, texts = isinstance(texts, str), list(texts)
    if is_one or not all(isinstance(text, str) for text in texts):
        raise HarmonizeError(
            "`extract` takes one text and `extract_many` a list of texts; `extract_column` allows gaps"
        )
    extractor = extractor_for(dictionaries)
    found, attributes = extractor(texts), list(extractor.scheme.values())
    claims: list[list[Claim]] = [[] for _ in texts]
    spelt: dict[tuple[int, int], tuple[str, str, tuple[str, ...], int, int]] = {}
    for row, number, mask, start, end, rule in zip(*(column.tolist() for column in found[:6]), strict=True):
        if (number, mask) not in spelt:
            name, value_set = attributes[number].name, attributes[number].value_set
            code = mask.bit_length() - 1 if mask.bit_count() == 1 else -1
            spelt[number, mask] = name, value_set.label(mask), value_set.names(mask), code, mask
        claims[row].append(Claim(*spelt[number, mask], start, end, texts[row][start:end], found.rules[rule]))
    return [Reading(text, tuple(of_text)) for text, of_text in zip(texts, claims, strict=True)]


def extract(text: str, dictionaries: DictionariesLike = None) -> Reading:
    """Read one description. For many, `extract_many` and `extract_column` are far faster."""
    return extract_many([text], dictionaries)[0]
