"""Text to words, the same way for descriptions and for dictionary phrases."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import product
from math import prod

from harmonize.errors import HarmonizeError

MARKS = b".,:&/?*"
BULLET = "\v"  # what `language.layout` puts before an item of a list
MAX_CHOICES = 5000  # phrases that one entry may stand for

_SAME_MARK = dict(zip("!;\n\r|()[]=+•—…，。；：", "..,,,,,,,:&,,.,..:", strict=True)) | {"*": " ", BULLET: "*"}


class _Fold(dict[int, str]):
    """One ASCII character for each character, so that positions in the text are kept."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        base = _SAME_MARK.get(character) or unicodedata.normalize("NFKD", character)[0].lower()
        if not base.isascii():
            base = "0" if base.isalnum() else " "
        self[code] = base if base.isalnum() or base.encode() in MARKS else " "
        return self[code]


_FOLD = _Fold()
_ASCII_FOLD = "".join(_FOLD[code] for code in range(128)).encode().ljust(256)
_CHOICE = re.compile(r"\(([^()]*)\)")


def fold(text: str) -> bytes:
    """Lower-case letters, digits, `MARKS` and spaces, as long as the text itself."""
    if text.isascii():
        return text.encode().translate(_ASCII_FOLD)
    return text.translate(_FOLD).encode()


def split(folded: bytes) -> list[bytes]:
    for mark in MARKS:
        folded = folded.replace(b"%c" % mark, b" %c " % mark)
    return folded.split()


def expand(entry: str, patterns: Mapping[str, str]) -> list[str]:
    """The phrases that `(short|cap) sleeves` or `in $his hand` stands for, as folded words."""

    def pattern(match: re.Match[str]) -> str:
        if match[1] not in patterns:
            raise HarmonizeError(f"'{entry}' uses ${match[1]}, which no `patterns` section defines")
        return patterns[match[1]]

    pieces = _CHOICE.split(re.sub(r"\$(\w+)", pattern, entry))
    if any(mark in piece for piece in pieces[::2] for mark in "()|"):
        raise HarmonizeError(f"'{entry}': write choices as (a|b), and do not nest them")
    choices = [[" ".join(map(bytes.decode, split(fold(c)))) for c in piece.split("|")] for piece in pieces]
    if prod(map(len, choices)) > MAX_CHOICES:
        raise HarmonizeError(f"'{entry}' stands for more than {MAX_CHOICES} phrases; split it")
    phrases = [" ".join(filter(None, parts)) for parts in product(*choices)]
    if not all(phrases):
        raise HarmonizeError(f"'{entry}' holds no word")
    return phrases
