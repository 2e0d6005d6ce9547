"""Words and pairs that the dictionaries leave unread, with the company that they keep."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.api import extract_many, extractor_for
from harmonize.errors import HarmonizeError, require_extra
from harmonize.language.classes import LETTER, classes
from harmonize.scheme import phrases
from harmonize.scheme.dictionaries import Dictionaries

PARSED = 3000  # descriptions that a spaCy pipeline reads; it manages a few hundred a second
CONTENT = classes("colour adjective adjective_or_garment thing human object action")


@dataclass
class Usage:
    """Where a word stands, and between which word classes and terms."""

    rows: list[int] = field(default_factory=list)
    slots: Counter[tuple[str, str]] = field(default_factory=Counter)
    neighbours: Counter[str] = field(default_factory=Counter)


@dataclass
class Mined:
    unknown: dict[str, Usage]  # words that the dictionaries lack, and pairs of such a word and a noun
    known: dict[str, Usage]  # by term


def mine(texts: Sequence[str], dictionaries: Dictionaries) -> Mined:
    tokenize = extractor_for(dictionaries).with_all_words.tokenize
    term, start, end = tokenize.phrases(texts)
    folded = b"$".join(map(phrases.fold, texts)).decode()
    kinds = [tokenize.classes[number] for number in term.tolist()]
    words = [
        tokenize.terms[n].text if n else folded[a:b]
        for n, a, b in zip(term.tolist(), start.tolist(), end.tolist(), strict=True)
    ]
    rows = np.cumsum([kind == "end" for kind in kinds]).tolist()
    mined = Mined(defaultdict(Usage), defaultdict(Usage))
    for at, kind in enumerate(kinds):
        if kind == "unknown" and words[at].isalpha() and len(words[at]) > 2:
            usages = [mined.unknown[words[at]]]
            if LETTER[kinds[at + 1]] in classes("wearable"):
                usages.append(mined.unknown[f"{words[at]} {words[at + 1]}"])
        elif LETTER[kind] in CONTENT:
            usages = [mined.known[words[at]]]
        else:
            continue
        for usage in usages:
            after = at + 1 + (usage is not usages[0])
            usage.rows.append(rows[at])
            usage.slots[kinds[at - 1], kinds[after]] += 1
            usage.neighbours.update((f"{words[at - 1]} _", f"_ {words[after]}", f"{kinds[at - 1]} {kinds[after]}"))
    return mined


def load_pipeline(name: str | None) -> Any:
    """The named spaCy pipeline; with no name, the small English one if it is installed."""
    from importlib.util import find_spec

    if name is None and not find_spec("en_core_web_sm"):
        return None
    require_extra("spacy", "spacy")
    import spacy

    try:
        return spacy.load(name or "en_core_web_sm", exclude=["ner", "lemmatizer"])
    except OSError:
        raise HarmonizeError(
            f"--pipeline: no spaCy pipeline '{name}'; get one with: python -m spacy download en_core_web_sm"
        ) from None


def parsed_pairs(texts: Sequence[str], dictionaries: Dictionaries, pipeline: Any) -> Iterator[tuple[str, str, str]]:
    """(adjective, noun, text) that the parser links and that lie in no claim of ours, one of the two being known."""
    chosen, terms = texts[:: max(len(texts) // PARSED, 1)][:PARSED], dictionaries.vocabulary.terms
    for doc, reading in zip(pipeline.pipe(chosen), extract_many(chosen, dictionaries), strict=True):
        for token in doc:
            subjects = [child for child in token.head.children if child.dep_ == "nsubj"]
            noun = token.head if token.dep_ == "amod" else subjects[0] if token.dep_ == "acomp" and subjects else None
            if noun is None or noun.pos_ != "NOUN" or any(c.start <= token.idx < c.end for c in reading.claims):
                continue
            adjective, head = terms.get(token.lower_), terms.get(noun.lower_)
            if (adjective and adjective.senses and not head) or (head and head.thing and not adjective):
                yield token.lower_, noun.lower_, doc.text
