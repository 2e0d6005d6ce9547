"""Entries that are valid, yet do not do what their author meant: clashing, shadowed or never used."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from harmonize.api import extractor_for
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import Listing, Term

_VERBS = ("action", "carrying", "carries")  # under `when`, they describe their object


class Finding(NamedTuple):
    kind: Literal["clash", "shadowed", "unused"]
    file: str
    entry: str
    problem: str


def _where(listing: Listing) -> str:
    return ".".join(listing.path)


def _finding(kind: Literal["clash", "shadowed", "unused"], listing: Listing, problem: str) -> Finding:
    return Finding(kind, listing.file, f"{_where(listing)}: {listing.entry}", problem)


def _competing(term: Term) -> Iterator[Finding]:
    for earlier, later in combinations(term.listings, 2):
        if earlier.slot == later.slot and earlier.meaning != later.meaning:
            if earlier.level == later.level:
                yield _finding("clash", later, f"'{term.text}' also stands under {_where(earlier)} in {earlier.file}")
            else:
                yield _finding("shadowed", earlier, f"'{term.text}' is overridden by {_where(later)} in {later.file}")
    role = next((listing for listing in reversed(term.listings) if listing.slot == ("role",)), None)
    for sense in (listing for listing in term.listings if listing.slot[0] == "sense"):
        if role and role.level < sense.level and not (term.cue or term.thing):
            yield _finding("shadowed", role, f"'{term.text}' is overridden by {_where(sense)} in {sense.file}")
        # A garment may double as an adjective ("short"); any other noun or cue hides the word's value.
        elif (
            role
            and not (term.cue in _VERBS and sense.slot[1])
            and term.cue not in ("modifier", "number", "small_number", "age")
            and not (term.thing and term.thing.kind == "garment")
        ):
            yield _finding(
                "shadowed",
                sense,
                f"never gives this value, since '{term.text}' stands under {_where(role)} in {role.file}",
            )


def _unused(dictionaries: Dictionaries, texts: Sequence[str], level: int) -> Iterator[Finding]:
    """An entry with choices counts as used if any of its phrases is."""
    tokenize = extractor_for(dictionaries).with_all_words.tokenize
    seen = set(np.unique(tokenize.phrases(texts)[0]).tolist())
    used: defaultdict[Listing, bool] = defaultdict(bool)
    for number, term in enumerate(tokenize.terms):
        for listing in term.listings:
            used[listing] |= number in seen
    for listing, is_used in used.items():
        if not is_used and listing.level >= level:
            yield _finding("unused", listing, "the corpus never uses it, or only inside a longer phrase")


def check(dictionaries: Dictionaries, texts: Sequence[str] | None = None) -> list[Finding]:
    """Unused entries are looked for in the user's files if there are any, else in the built-in ones."""
    found = [finding for term in dictionaries.vocabulary.terms.values() for finding in _competing(term)]
    if texts is not None:
        found += _unused(dictionaries, texts, max(layer.level for layer in dictionaries.layers))
    return sorted(set(found))
