"""WordNet, where it is installed: "crimson" is a red, and "anorak" a jacket."""

import io
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

HOW_TO_GET = "python -m nltk.downloader wordnet (or Debian's wordnet-base)"
DEBIAN = "/usr/share/wordnet"
LEXICOGRAPHER_FILES, DEPTH = 45, 2
FIELD_SHARE, FIELD_PURITY = 0.04, 0.7


@cache
def reader() -> Any:
    """NLTK's download, else the folder that WNSEARCHDIR or Debian names, else None."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    try:
        nltk.corpus.wordnet.ensure_loaded()
        return nltk.corpus.wordnet
    except LookupError:
        folder = os.environ.get("WNSEARCHDIR", DEBIAN)
    if not Path(folder, "data.noun").exists():
        return None

    class Plain(WordNetCorpusReader):  # type: ignore[misc]
        """Princeton's own files lack two things that NLTK's copy has."""

        def open(self, file: str) -> Any:
            if file == "lexnames":
                return io.StringIO("".join(f"{number} file{number} 0\n" for number in range(LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "wordnet") -> None:
            return None

    nltk.data.path.append(folder)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the other languages, which we do not use
        return Plain(folder, None)


def _broader(sense: Any) -> list[Any]:
    """An adjective leans on its head, as "ruddy" on "red", the way a noun does on its hypernym."""
    broader: list[Any] = sense.hypernyms() + (sense.similar_tos() if sense.pos() == "s" else [])
    return broader


@cache
def _lineage(sense: Any) -> frozenset[Any]:
    return frozenset([sense]).union(*map(_lineage, _broader(sense)))


def _senses(word: str) -> list[Any]:
    """All of them: the first sense of "maroon" is a person."""
    return [sense for sense in reader().synsets(word.replace(" ", "_")) if sense.pos() in "nas"]


class Relatives:
    """Finds the known words that mean the same as a word, or something broader.

    "Peach" is also a sweetheart, so a sense counts only within its group's own field. A field is a concept that
    many of a group's words fall under and few of the others do, such as clothing for garments.
    """

    def __init__(self, group_of: Mapping[str, str]) -> None:
        self._group_of, sizes = group_of, Counter(group for word, group in group_of.items() if _senses(word))
        under: dict[Any, Counter[str]] = defaultdict(Counter)
        for word, group in group_of.items():
            for concept in frozenset().union(*map(_lineage, _senses(word))):
                under[concept][group] += 1
        self._fields: dict[str, set[Any]] = defaultdict(set)
        for concept, counts in under.items():
            group, count = counts.most_common(1)[0]
            if count >= max(2, FIELD_SHARE * sizes[group]) and count >= FIELD_PURITY * counts.total():
                self._fields[group].add(concept)

    def _is_in_field(self, name: str, sense: Any) -> bool:
        return name in self._group_of and not self._fields[self._group_of[name]].isdisjoint(_lineage(sense))

    def __call__(self, word: str) -> Iterator[tuple[str, int, int]]:
        """Each known word, with how many steps up it lies and which of the word's senses leads there."""
        for rank, sense in enumerate(_senses(word)):
            level = [sense]
            for steps in range(DEPTH + 1):
                for synset in level:
                    for name in (name.replace("_", " ").lower() for name in synset.lemma_names()):
                        if self._is_in_field(name, synset):
                            yield name, steps, rank
                level = [up for synset in level for up in _broader(synset)]
            # Failing that, its definition may name one: salmon is "a pale pinkish orange color".
            named = [
                name
                for name in re.findall("[a-z]+", sense.definition().split(";")[0])
                if self._is_in_field(name, sense)
            ]
            yield from ((name, DEPTH + 1, rank) for name in named[-1:])
