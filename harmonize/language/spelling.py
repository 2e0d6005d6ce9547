"""Misspellings, read as the dictionary word that they are nearest to. A real word is never changed."""

import gzip
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from string import digits

SHORTEST, LONGEST = 3, 24
TWO_EDITS_FROM = 8


@cache
def english() -> Collection[str]:
    """pyspellchecker's word list, read directly: its own loader takes four times as long."""
    import orjson

    words: dict[str, int] = orjson.loads(gzip.decompress((files("spellchecker") / "resources/en.json.gz").read_bytes()))
    return words


def is_english(word: str) -> bool:
    return word in english()


class Speller:
    def __init__(self, phrases: Collection[str], slips: dict[str, str]) -> None:
        self.slips = slips
        # "tanktop" and "flipflops" are phrases typed without their space.
        self._phrases = {p.replace(" ", ""): p for p in phrases if p.count(" ") <= 1 and p.replace(" ", "").isalpha()}
        self._phrases |= {word: word for phrase in phrases for word in phrase.split() if word.isalpha()}
        self._choices = list(self._phrases)

    def correct(self, word: str) -> str | None:
        """What an unlisted word stands for: one word or two, or None to leave it alone."""
        if word in self.slips:
            return self.slips[word]
        if (unit := word.lstrip(digits)) != word and len(unit) > 1 and unit in self._phrases:  # "25yrs"
            return f"{word.removesuffix(unit)} {unit}"
        if not (SHORTEST <= len(word) <= LONGEST and word.isalpha()):
            return None
        if english.cache_info().currsize and is_english(word):
            return None  # the cheaper test, once the word list is loaded
        guess = self._phrases.get(word) or self._run_together(word) or self._nearest(word, 1)
        if not guess and len(word) >= TWO_EDITS_FROM:
            guess = self._nearest(word, 2)
        return guess if guess and not is_english(word) else None

    def _nearest(self, word: str, edits: int) -> str | None:
        from rapidfuzz import distance, process

        near = process.extract(word, self._choices, scorer=distance.OSA.distance, score_cutoff=edits, limit=None)

        def likelihood(choice: str) -> tuple[bool, bool, int]:
            # Swapped letters first, then the same first letter, then a dropped letter.
            return sorted(choice) == sorted(word), choice[0] == word[0], len(choice)

        choices = [choice for choice, _, _ in near if len(choice) >= SHORTEST]
        if len(word) == SHORTEST:  # too short for anything but swapped letters
            choices = [choice for choice in choices if sorted(choice) == sorted(word)]
        return self._phrases[max(choices, key=likelihood)] if choices else None

    def _run_together(self, word: str) -> str | None:
        for cut in range(3, len(word) - 2):
            if self._phrases.get(word[:cut]) == word[:cut] and self._phrases.get(word[cut:]) == word[cut:]:
                return f"{word[:cut]} {word[cut:]}"
        return None
