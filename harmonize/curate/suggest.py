"""`suggest`: unmapped words and pairs, each with a proposed entry, ranked by how many descriptions it would change."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.curate import wordnet
from harmonize.curate.corpus import sets_of
from harmonize.curate.mining import mine, parsed_pairs
from harmonize.curate.overlay import commented, extended
from harmonize.curate.proposals import Proposal, Proposer
from harmonize.language.extractor import MAX_DESCRIPTION
from harmonize.scheme.dictionaries import Dictionaries

SURE = 0.6  # below it, a word is listed with no guess
TRIED = 200  # descriptions on which each proposal is tried out; the count for the rest is scaled from them
EXAMPLES = 3


@dataclass
class Suggestion:
    word: str
    uses: int
    proposals: list[Proposal]
    changes: int = 0  # descriptions that the first proposal would change
    examples: list[str] = field(default_factory=list)

    def plain(self) -> dict[str, Any]:
        proposals = [
            {"entry": ".".join(p.entry.path), "basis": p.basis, "confidence": p.confidence} for p in self.proposals
        ]
        return vars(self) | {"proposals": proposals}

    def excerpt(self) -> str:
        found = _whole(self.word).search(text := " ".join(self.examples[0].split()))
        return text[max(found.start() - 30, 0) : found.end() + 25] if found else text[:60]


@dataclass
class Suggestions:
    entries: list[Suggestion]
    passed_over: list[tuple[str, int, str]]  # pairs that only the parser linked: the pair, how often, an example
    used_wordnet: bool
    unknown: list[tuple[str, int, str]]  # the other unknown words, each with its uses and an example

    def overlay(self) -> str:
        noted = ((s.proposals[0].entry, f"changes {s.changes:,}; {s.proposals[0].basis}") for s in self.entries)
        return f"# Suggested entries. Delete any line that is wrong.\n{commented(noted)}"


def _whole(word: str) -> re.Pattern[str]:
    return re.compile("(?<![a-z])" + r"[\W_]+".join(word.split()) + "(?![a-z])", re.IGNORECASE)


def _try_out(
    found: dict[str, Suggestion], rows: dict[str, list[int]], texts: Sequence[str], dictionaries: Dictionaries
) -> None:
    """All entries go into one trial dictionary under stand-in words, and each is then swapped into its own texts."""
    stand_ins = {word: f"{number}q0" for number, word in enumerate(found)}
    trial = extended(dictionaries, (s.proposals[0].entry._replace(word=stand_ins[word]) for word, s in found.items()))
    tried = {word: own[:: -(-len(own) // TRIED)] for word, own in rows.items()}
    originals = [texts[row] for own in tried.values() for row in own]
    swapped = [
        _whole(word).sub(stand_ins[word], texts[row])[:MAX_DESCRIPTION] for word, own in tried.items() for row in own
    ]
    differs, start = (sets_of(originals, dictionaries) != sets_of(swapped, trial)).any(0), 0
    for word, own in tried.items():
        changed = [originals[start + at].strip() for at in np.flatnonzero(differs[start : start + len(own)]).tolist()]
        found[word].changes = round(len(changed) * len(rows[word]) / len(own))
        found[word].examples = sorted(set(changed), key=lambda text: (len(text), text))[:EXAMPLES]
        start += len(own)


def suggest(texts: Sequence[str], dictionaries: Dictionaries, top: int = 100, pipeline: Any = None) -> Suggestions:
    mined, has_wordnet = mine(texts, dictionaries), wordnet.reader() is not None
    propose = Proposer(mined, dictionaries, has_wordnet)
    found = {}
    for word, usage in mined.unknown.items():
        if proposals := [proposal for proposal in propose(word, usage) if proposal.confidence >= SURE]:
            found[word] = Suggestion(word, len(usage.rows), proposals)
    _try_out(found, {word: sorted(set(mined.unknown[word].rows)) for word in found}, texts, dictionaries)
    ranked = sorted(
        (s for s in found.values() if s.changes), key=lambda s: (-s.changes * s.proposals[0].confidence ** 2, s.word)
    )

    pairs, examples = Counter[str](), {}
    for adjective, noun, text in parsed_pairs(texts, dictionaries, pipeline) if pipeline else ():
        pairs[f"{adjective} {noun}"] += 1
        examples[f"{adjective} {noun}"] = text.strip()
    guessed = {suggestion.word for suggestion in ranked}
    # A word matters most where it stands as a colour or a garment would.
    others = sorted(
        ((word, usage) for word, usage in mined.unknown.items() if " " not in word and word not in guessed),
        key=lambda pair: (
            -sum(n for (left, right), n in pair[1].slots.items() if left == "colour" or "garment" in right),
            -len(pair[1].rows),
            pair[0],
        ),
    )
    unknown = [(word, len(usage.rows), texts[usage.rows[0]].strip()) for word, usage in others[:top]]
    passed_over = [(pair, count, examples[pair]) for pair, count in pairs.most_common(top)]
    return Suggestions(ranked[:top], passed_over, has_wordnet, unknown)
