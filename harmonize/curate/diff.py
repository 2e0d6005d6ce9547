"""What an edit to the dictionaries changes in a corpus."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from harmonize.api import extractor_for
from harmonize.claims import Ints
from harmonize.curate.corpus import sets_of
from harmonize.curate.gold import GoldRow, accepted_sets, score
from harmonize.errors import HarmonizeError
from harmonize.language.links import UNNAMED
from harmonize.quality.changes import Change, by_attribute, changes, have_same_codes
from harmonize.scheme import phrases
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import Term


@dataclass
class Diff:
    changed: int = 0  # descriptions
    by_attribute: dict[str, int] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    gold: dict[str, dict[str, float]] = field(default_factory=dict)  # before and after


def _essence(term: Term | None) -> object:
    return term and (term.cue, term.form, term.traits, term.senses, term.thing and vars(term.thing))


def _touched(texts: Sequence[str], before: Dictionaries, after: Dictionaries) -> Sequence[str]:
    """The texts that the edit can reach, since reading the others twice would tell nothing."""
    old, new = before.vocabulary, after.vocabulary
    if before.foreign_words != after.foreign_words or any(
        after.scheme.get(name) != attribute for name, attribute in before.scheme.items()
    ):
        return texts
    added = [attribute for name, attribute in after.scheme.items() if name not in before.scheme]
    if any(attribute.derived_from or attribute.name in before.scheme.whole for attribute in added):
        return texts
    new_regions = {attribute.of for attribute in added}
    if any(
        vars(old.things[name]) != vars(new.things[name]) or new_regions & set(new.things[name].covers)
        for name in UNNAMED.values()
    ):
        return texts
    edited = {
        text
        for text in old.terms.keys() | new.terms.keys()
        if _essence(old.terms.get(text)) != _essence(new.terms.get(text))
    }
    edited |= {text for text, term in new.terms.items() if term.thing and new_regions & set(term.thing.covers)}
    edited |= {slip for slip, _ in old.spellings.items() ^ new.spellings.items()}
    words = [set(phrases.split(phrases.fold(text))) for text in texts]
    spellers = [extractor_for(dictionaries).with_all_words.tokenize.speller for dictionaries in (before, after)]
    # A phrase can occur only where its longest word does, as typed or as corrected.
    keys = {max(text.split(), key=len) for text in edited}
    listed = {word for text in old.terms.keys() & new.terms.keys() for word in text.split()} - {
        *old.spellings,
        *new.spellings,
    }
    reached = set()
    for word in set[bytes]().union(*words):
        meant = (
            [word.decode()] * 2
            if word.decode() in listed
            else [speller.correct(word.decode()) or "" for speller in spellers]
        )
        if meant[0] != meant[1] or keys & {word.decode(), *meant[0].split()}:
            reached.add(word)
    return [text for text, own in zip(texts, words, strict=True) if not reached.isdisjoint(own)]


def _rows(texts: Sequence[str], dictionaries: Dictionaries) -> dict[str, Ints]:
    return dict(zip(dictionaries.scheme, sets_of(texts, dictionaries), strict=True))


def _is_known(dictionaries: Dictionaries, attribute: str, label: str) -> bool:
    with suppress(HarmonizeError):
        accepted_sets(dictionaries.scheme, attribute, label)
        return True
    return False


def diff(texts: Sequence[str], before: Dictionaries, after: Dictionaries, gold: list[GoldRow] | None = None) -> Diff:
    texts = _touched(texts, before, after)
    old, new, nothing = _rows(texts, before), _rows(texts, after), np.zeros(len(texts), np.int64)
    moves = []
    for name in old | new:
        was, now = old.get(name, nothing), new.get(name, nothing)
        by_pair: dict[tuple[int, int], list[int]] = {}
        for row in np.flatnonzero(
            was != now if have_same_codes(name, before.scheme, after.scheme) else was | now
        ).tolist():
            by_pair.setdefault((int(was[row]), int(now[row])), []).append(row)
        for pair, rows in by_pair.items():
            samples = sorted({texts[row].strip() for row in rows[:50]}, key=lambda text: (len(text), text))
            moves.append(((name, *pair, len(rows), samples), rows))
    real = [rows for move, rows in moves if changes([move], before.scheme, after.scheme)]
    found = changes((move for move, _ in moves), before.scheme, after.scheme)
    result = Diff(len({row for rows in real for row in rows}), by_attribute(found), found)
    if gold:  # labels that only the edit makes possible are left out of the earlier score
        known = [
            GoldRow(row.text, {a: label for a, label in row.labels.items() if _is_known(before, a, label)})
            for row in gold
        ]
        result.gold = {"before": score(known, before).totals, "after": score(gold, after).totals}
    return result
