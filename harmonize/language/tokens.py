"""Descriptions to tokens: dictionary terms with their spans. A whole batch is handled at once, as arrays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints
from harmonize.language.classes import LETTER, MARKS, classes, word_class
from harmonize.language.layout import as_prose
from harmonize.language.rule import Recast
from harmonize.language.spelling import Speller
from harmonize.scheme import phrases
from harmonize.scheme.vocabulary import Term, Vocabulary

Watch = Callable[[Recast], None]  # is told of each one that applies
REMEMBERED_WORDS = 500_000
END, FILLER, COLOUR = (ord(LETTER[name]) for name in ("end", "filler", "colour"))


class Tokens(NamedTuple):
    """The tokens of a batch. Each description ends in one token of class END."""

    term: Ints
    start: Ints  # counted over the whole batch
    end: Ints
    shape: str  # one class letter a token
    row: Ints
    row_start: Ints  # where each description starts
    listed_share: NDArray[np.float64]  # of each description's words, those that the dictionaries know


class _WordIds(dict[bytes, int]):
    """Word -> number. 0 is an unknown word, and a negative number packs two words that were run together."""

    def __init__(self, words: dict[str, int], speller: Speller) -> None:
        super().__init__((word.encode(), number) for word, number in words.items() if word not in speller.slips)
        self._words, self._speller = words, speller

    def __missing__(self, word: bytes) -> int:
        meant = [self._words.get(part, 0) for part in (self._speller.correct(word.decode()) or "").split()] or [0]
        number = meant[0] if len(meant) == 1 else -(meant[0] * len(self._words) + meant[1])
        if len(self) < REMEMBERED_WORDS:
            self[word] = number
        return number


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary, recasts: Sequence[Recast]) -> None:
        self._recasts = recasts
        listed = [term for term in vocabulary.terms.values() if term.text not in MARKS]
        self.terms = [Term(""), *map(Term, MARKS), *listed]
        self.classes = ["unknown", *MARKS.values(), *(word_class(term, vocabulary) for term in listed)]
        self._class = np.array([ord(LETTER[name]) for name in self.classes], np.uint8)
        self._is_shade = np.array(["shade" in term.traits for term in self.terms])
        self._is_mute = np.array([term.cue == "modifier" and not term.senses for term in self.terms])
        self._is_wearable = np.array([LETTER[name] in classes("wearable") for name in self.classes])
        self._build_trie(vocabulary)

    def _build_trie(self, vocabulary: Vocabulary) -> None:
        """Nodes 0 to n are the single words; a longer phrase is a path of (node, word) edges from its first."""
        split = [term.text.split() for term in self.terms]
        words = {word: n for n, word in enumerate(dict.fromkeys(["", *(w for phrase in split for w in phrase)]))}
        self._size = size = len(words)
        edges: dict[int, int] = {}
        ends = {0: 0}
        for number, phrase in enumerate(split[1:], 1):
            node = words[phrase[0]]
            for word in phrase[1:]:
                node = edges.setdefault(node * size + words[word], size + len(edges))
            ends[node] = number
        self._term_at = np.zeros(size + len(edges), np.int64)
        self._term_at[list(ends)] = list(ends.values())
        order = sorted(edges)
        self._edge = np.array([*order, np.iinfo(np.int64).max])
        self._edge_target = np.array([edges[edge] for edge in order], np.int64)
        self._word_length = np.array([len(word) for word in words])
        self._goes_on = np.zeros(len(self._term_at), bool)
        self._goes_on[self._edge[:-1] // size] = True
        self.speller = Speller(vocabulary.terms, vocabulary.spellings)
        self._word_ids = _WordIds(words, self.speller)

    def _words(self, folded: bytes) -> tuple[Ints, Ints, Ints]:
        characters = np.frombuffer(b" " + folded + b" ", np.uint8)
        letter = (characters >= ord("a")) | ((characters >= ord("0")) & (characters <= ord("9")))
        joined = letter[:-1] & letter[1:]
        visible = characters != ord(" ")
        start, end = np.flatnonzero(visible[1:] & ~joined), np.flatnonzero(visible[:-1] & ~joined)
        pieces = phrases.split(folded.replace(b"$", b" $ "))
        word = np.fromiter(map(self._word_ids.__getitem__, pieces), np.int64, len(pieces))
        if len(pairs := np.flatnonzero(word < 0)):
            first, second = np.divmod(-word[pairs], self._size)
            cut = np.minimum(start[pairs] + self._word_length[first], end[pairs] - 1)
            word[pairs] = second
            word, start, end = (
                np.insert(word, pairs, first),
                np.insert(start, pairs + 1, cut),
                np.insert(end, pairs, cut),
            )
        return word, start, end

    def _longest_phrases(self, word: Ints) -> tuple[Ints, Ints]:
        """The term that starts at each word, and how many further words it takes."""
        term, extra = self._term_at[word], np.zeros(len(word), np.int64)
        at = np.flatnonzero(self._goes_on[word])
        node, step = word[at], 0
        while len(at):
            step += 1
            edge = node * self._size + word[at + step]  # the END token stops every path
            slot = np.searchsorted(self._edge, edge)
            found = np.flatnonzero(self._edge[slot] == edge)
            at, node = at[found], self._edge_target[slot[found]]
            whole = self._term_at[node] > 0
            term[at[whole]], extra[at[whole]] = self._term_at[node[whole]], step
            at, node = at[self._goes_on[node]], node[self._goes_on[node]]
        return term, extra

    def phrases(self, texts: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        """The terms, fillers included, with their starts and ends."""
        word, start, end = self._words(b"$".join([*map(phrases.fold, texts), b""]))
        term, extra = self._longest_phrases(word)
        first = _leftmost(np.flatnonzero(extra), extra)
        last = first + extra[first]
        end[first] = end[last]
        inside = np.zeros(len(word) + 1, np.int8)
        inside[first + 1] = 1
        inside[last + 1] -= 1
        kept = np.flatnonzero(np.cumsum(inside[:-1], dtype=np.int8) == 0)
        return term[kept], start[kept], end[kept]

    def __call__(self, texts: Sequence[str], watch: Watch | None = None) -> Tokens:
        term, start, end = self.phrases(list(map(as_prose, texts)))
        is_end = self._class[term] == END
        listed, unknown = (np.diff(np.cumsum(words)[is_end], prepend=0) for words in (term > len(MARKS), term == 0))
        listed_share = listed / np.maximum(listed + unknown, 1)
        kept = np.flatnonzero(self._class[term] != FILLER)
        term, start, end = term[kept], start[kept], end[kept]

        # A shade joins the colour after it, and a run of unknown words is one token.
        letter = self._class[term]
        joins = (self._is_shade[term[:-1]] & (letter[1:] == COLOUR)) | ((term[:-1] == 0) & (term[1:] == 0))
        # So does an adjective that says nothing, between a colour and a noun: fewer shapes are left to parse.
        joins[1:] |= (letter[:-2] == COLOUR) & self._is_mute[term[1:-1]] & self._is_wearable[term[2:]]
        kept = np.flatnonzero(np.append(~joins, True)[: len(term)])
        start = start[np.append(0, kept + 1)[:-1]]
        term, end, letter = term[kept], end[kept], letter[kept]
        kept, letter = self._recast(letter, watch)
        term, start, end, is_end = term[kept], start[kept], end[kept], letter == END
        row = np.cumsum(is_end) - is_end
        return Tokens(term, start, end, _shape(letter), row, np.append(0, end[is_end]), listed_share)

    def _recast(self, letters: NDArray[np.uint8], watch: Watch | None) -> tuple[Ints, NDArray[np.uint8]]:
        """Which tokens stay, and their classes. An end stands before the first, as it does before each later text."""
        kept, letters = np.arange(-1, len(letters)), np.append(np.uint8(END), letters)
        shape = _shape(letters)
        for recast in self._recasts:
            if positions := recast.positions(shape):
                if watch:
                    watch(recast)
                letters[positions] = ord(LETTER[recast.into])
                if recast.into == "filler":
                    kept, letters = kept[stays := letters != FILLER], letters[stays]
                shape = _shape(letters)
        return kept[1:], letters[1:]


def _shape(letters: NDArray[np.uint8]) -> str:
    return letters.tobytes().decode("latin-1")


def _leftmost(first: Ints, extra: Ints) -> Ints:
    """Of phrases that overlap, keep the one that starts first."""
    last = first + extra[first]
    overlaps = np.flatnonzero(first[1:] <= np.maximum.accumulate(last)[:-1]) + 1
    keep = np.ones(len(first), bool)
    reach = previous = -1
    rows = zip(
        overlaps.tolist(), first[overlaps].tolist(), last[overlaps].tolist(), last[overlaps - 1].tolist(), strict=True
    )
    for index, begins, ends, before in rows:
        if index - 1 != previous:
            reach = before
        if begins <= reach:
            keep[index] = False
        else:
            reach = ends
        previous = index
    return first[keep]
