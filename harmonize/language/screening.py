"""Texts that are not ours to read: those in another language, and those about no person."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from harmonize.claims import Ints
from harmonize.language.classes import LETTER
from harmonize.language.patterns import pattern
from harmonize.language.spelling import english
from harmonize.language.tokens import Tokenizer, Tokens

PLAINLY_ENGLISH = 0.6  # with a larger share of its words in the dictionaries, a text is looked at no further
FEWEST_UNKNOWN = 3  # words that English lacks; fewer may be slips or abbreviations
# Some scripts write no spaces. What stands in markup, an address or a file name is no word.
_WORD = re.compile(r"[\u2e80-\ua4cf\u0e00-\u0eff]{1,2}|(?<![\w<=/@.\\])[^\W\d_\u2e80-\ua4cf]++(?![\d_>=/@(\\]|\.\w)")
_PERSON = pattern("{human any_stranger} (?! {apostrophe_s}) | {he_or_she possessive}")
_SOMEBODY_FOR_SURE = pattern("{man woman} (?! {apostrophe_s}) | {he_or_she wears wearing}")
_NOBODY = LETTER["nobody"]
_SUBJECT = """{indefinite definite colour adjective unknown join}*? {object detail}
    (?= {with finite_verb participle in preposition scenery relative and})"""
_PICTURE_OF = """{in}? {indefinite definite colour adjective unknown}* {object unknown scene}? {comma}? {object}?
    {preposition action is has unknown}"""
_SUBJECTS = (pattern(_SUBJECT), pattern(_PICTURE_OF + _SUBJECT))  # "A brown dog with", "A photo of a car that"


class Screen:
    def __init__(self, tokenizer: Tokenizer, foreign_words: Collection[str]) -> None:
        self._tokenizer, self._foreign = tokenizer, foreign_words
        self._listed = {word for term in tokenizer.terms for word in term.text.split()}
        self._is_non_person = np.array(
            ["non_person" in term.traits or term.cue == "nobody" for term in tokenizer.terms]
        )

    def _is_foreign(self, text: str) -> bool:
        ours = listed = unknown = 0
        for at, written in enumerate(_WORD.findall(text)):
            word = written.lower()
            if word in self._foreign:
                listed += 1
            elif word in self._listed or word in self._tokenizer.speller.slips:
                ours += len(word) > 1
            elif not word.isascii():
                unknown += 1
            elif word in english():
                ours += len(word) > 3  # nearly any short string is some English word
            elif not (self._tokenizer.speller.correct(word) or (at and written[0].isupper())):  # a slip, or a name
                unknown += 1
        if listed:
            return 2 * listed + unknown >= ours + (ours > 1)
        return unknown >= (FEWEST_UNKNOWN if text.isascii() else 2) and unknown > 1.5 * ours

    def foreign(self, texts: Sequence[str], tokens: Tokens) -> list[int]:
        doubtful = np.flatnonzero(tokens.listed_share <= PLAINLY_ENGLISH).tolist()
        return [row for row in doubtful if self._is_foreign(texts[row])]

    def about_no_person(self, tokens: Tokens) -> list[int]:
        """It mentions nobody, and either says so or has an animal, a vehicle or the like for its subject."""
        rows: Ints = np.unique(tokens.row[self._is_non_person[tokens.term]])
        starts, ends = (np.searchsorted(tokens.row, rows, side).tolist() for side in ("left", "right"))
        return [
            row
            for row, start, end in zip(rows.tolist(), starts, ends, strict=True)
            if not (_SOMEBODY_FOR_SURE if (says_so := _NOBODY in tokens.shape[start:end]) else _PERSON).search(
                tokens.shape, start, end
            )
            and (
                says_so
                or any(
                    (subject := opening.match(tokens.shape, start, end))
                    and self._is_non_person[tokens.term[subject.end() - 1]]
                    for opening in _SUBJECTS
                )
            )
        ]
