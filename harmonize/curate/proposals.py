"""Guessing what an unmapped word means: from its spelling, from WordNet, and from the company that it keeps."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import distance, process

from harmonize.curate import wordnet
from harmonize.curate.mining import Mined, Usage
from harmonize.curate.overlay import Entry
from harmonize.language.classes import word_class
from harmonize.language.spelling import is_english
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import Term

Path = tuple[str, ...]
SMOOTHING, MANY = 0.5, 50
ALIKE, LEAST_FIT = 0.5, 0.1
WITNESSES = 3  # uses before a word's company says anything
MODELS = 25  # the commonest words of a kind, to compare company with
# Classes that stand in the same places.
_ALIKE = {
    "plural_garment": "garment",
    "attributive_garment": "garment",
    "adjective_or_garment": "adjective",
    "man": "person",
    "woman": "person",
    "attributive_body": "body",
}


class Proposal(NamedTuple):
    entry: Entry
    basis: str
    confidence: float  # 0 to 1


def meaning_of(term: Term) -> Path | None:
    """The list that gives a term its main meaning."""
    meanings = [listing.path for listing in term.listings if listing.slot[0] in ("role", "sense")]
    return min(
        reversed(meanings),
        key=lambda path: (path[0] != "things" or "when" in path, path[:2] != ("synonyms", "colour"), "when" in path),
        default=None,
    )


def _cosine(one: Counter[str], other: Counter[str]) -> float:
    shared = sum(math.sqrt(count * other[key]) for key, count in one.items() if key in other)
    return shared / math.sqrt(one.total() * other.total() or 1)


class Proposer:
    def __init__(self, mined: Mined, dictionaries: Dictionaries, use_wordnet: bool) -> None:
        vocabulary = dictionaries.vocabulary
        self._known = mined.known
        self._meaning = {text: path for text, term in vocabulary.terms.items() if (path := meaning_of(term))}
        self._kind = {
            text: _ALIKE.get(kind := word_class(term, vocabulary), kind) for text, term in vocabulary.terms.items()
        }
        # A value's or thing's own name stands for it, even where no list has that word.
        for path, term in [(path, vocabulary.terms[text]) for text, path in self._meaning.items()]:
            name = {"synonyms": path[-1], "things": path[1]}.get(path[0], "").replace("_", " ")
            if name.replace(" ", "").isalpha() and name not in self._meaning and "when" not in path:
                self._meaning[name], self._kind[name] = path, self._kind[term.text]
        groups = {
            text: path[1] if path[0] == "synonyms" else vocabulary.things[path[1]].kind
            for text, path in self._meaning.items()
            if path[0] != "cues" and "when" not in path
        }
        self._relatives = wordnet.Relatives(groups) if use_wordnet else lambda word: ()
        self._common = [
            text for text in sorted(mined.known, key=lambda text: -len(mined.known[text].rows)) if text in self._meaning
        ]
        # Where each kind of word stands. Each word counts once, so that "shirt" does not speak for all garments.
        slots: dict[str, Counter[tuple[str, str]]] = {}
        for text in self._common:
            usage, counts = mined.known[text], slots.setdefault(self._kind[text], Counter())
            for slot, count in usage.slots.items():
                counts[slot] += count / len(usage.rows) * math.log1p(len(usage.rows))  # type: ignore[assignment]
        # Where unknown words stand is only known once there are many, for each would otherwise vouch for itself.
        for usage in mined.unknown.values() if len(mined.unknown) >= MANY else ():
            slots.setdefault("unknown", Counter()).update(
                {slot: count / len(usage.rows) for slot, count in usage.slots.items()}
            )
        self._slots = {kind: (counts, counts.total()) for kind, counts in slots.items()}

    def _kinds(self, usage: Usage) -> dict[str, float]:
        """How likely the word is a colour, a garment and so on, from the classes on either side of it."""
        trust = min(len(usage.rows), 6) / len(usage.rows)  # a word's many uses are not independent witnesses
        trust *= min(len(self._common) / MANY, 1) ** 2  # nor does a tiny corpus show where each kind stands
        fits = {
            kind: trust
            * sum(
                n * math.log((counts[slot] + SMOOTHING / 10) / (total + SMOOTHING * 50))
                for slot, n in usage.slots.items()
            )
            for kind, (counts, total) in self._slots.items()
        }
        chances = np.exp(np.array(list(fits.values())) - max(fits.values()))
        return dict(zip(fits, (chances / chances.sum()).tolist(), strict=True))

    def _by_spelling(self, word: str) -> Iterator[tuple[str, str, float]]:
        for term, edits, _ in process.extract(
            word, self._common, scorer=distance.OSA.distance, score_cutoff=2, limit=6
        ):
            if len(word) >= 3 * edits + 1:
                common = min(
                    1.5 * math.log1p(len(self._known[term].rows)) / math.log1p(len(self._known[self._common[0]].rows)),
                    1,
                )
                yield term, f"spelt like '{term}'", common * (0.4 if is_english(word) else 0.9) / edits
        for term in sorted({f"{word}s", word.removesuffix("s")} & self._meaning.keys()):
            yield term, f"a form of '{term}'", 0.8
        for term in self._common:  # "raincoat" and "coat"
            if (
                len(term) > 3
                and len(word) > len(term) + 2
                and word.endswith(term)
                and is_english(word.removesuffix(term))
            ):
                yield term, f"built on '{term}'", 0.55

    def _by_wordnet(self, word: str) -> Iterator[tuple[str, str, float]]:
        for relative, steps, rank in self._relatives(word):
            if relative != word:
                common = min(math.log10(len(self._known[relative].rows) + 1), 4) / 40 if relative in self._known else 0
                # WordNet files far too much under words for details, such as "design", "line" and "mark".
                doubt = 0.93 ** min(rank, 10) * (0.65 if self._kind[relative].endswith("detail") else 1)
                how = "a kind of" if steps else "another word for"
                yield relative, f"WordNet: {how} '{relative}'", (0.85 - 0.12 * steps + common) * doubt

    def _by_context(self, usage: Usage, kinds: dict[str, float]) -> Iterator[tuple[str, str, float]]:
        """Company alone never makes a sure entry: it tells a colour from a garment, but not red from blue."""
        kind = max(kinds, key=kinds.__getitem__)
        for term in [term for term in self._common if self._kind[term] == kind][
            : MODELS * (len(usage.rows) >= WITNESSES)
        ]:
            if (likeness := _cosine(usage.neighbours, self._known[term].neighbours)) >= ALIKE:
                yield term, f"used like '{term}'", 0.45 * likeness

    def __call__(self, word: str, usage: Usage) -> list[Proposal]:
        """The best guess for each meaning, likeliest first. A guess counts as far as the word stands where its model does."""
        if word in self._meaning:
            return [Proposal(Entry(self._meaning[word], word), "the name of that entry", 1)]
        if not self._slots:  # the corpus has no known word to compare it with
            return []
        kinds = self._kinds(usage)
        guesses = [*self._by_wordnet(word)]
        if " " not in word:
            guesses += [*self._by_spelling(word), *self._by_context(usage, kinds)]
        likeliest, best = max(kinds.values()), dict[Path, Proposal]()
        for term, basis, strength in guesses:
            fit = max((kinds.get(self._kind[term], 0) / likeliest) ** 0.25, LEAST_FIT)
            likeness = _cosine(usage.neighbours, self._known[term].neighbours) if term in self._known else 0
            path, confidence = self._meaning[term], min(strength * fit * (0.85 + 0.3 * likeness), 1)
            if path not in best or confidence > best[path].confidence:
                best[path] = Proposal(Entry(path, word), basis, round(confidence, 2))
        return sorted((p for p in best.values() if p.confidence >= 0.1), key=lambda proposal: -proposal.confidence)[:4]
