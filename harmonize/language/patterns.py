"""Patterns over word classes, written with their names and compiled to regular expressions.

`{colour}` is one word of that class or group, `{comma and}` one of either, and `{not colour}` any other word.
`...` is any run of words. Spaces mean nothing, and the rest is as in any regular expression.
"""

import re

from harmonize.language.classes import classes

_NAMES = re.compile(r"\{([a-z_ ]+)\}")


def expression(text: str) -> str:
    named = _NAMES.sub(lambda match: f"[{''.join(sorted(classes(match[1])))}]", text)
    return re.sub("[ \n]", "", named.replace("...", ".*"))


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(expression(text))


def in_context(text: str) -> tuple[str, str, str]:
    """The three expressions of `before [words] after`."""
    before, words, after = re.split(r"[\[\]]", text)
    return f"(?:{expression(before)})", f"(?:{expression(words)})", f"(?:{expression(after)})"
