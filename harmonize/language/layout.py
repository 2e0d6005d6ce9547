"""Lines, bullets, tables, JSON and tags, rewritten as sentences of `key: value`.

Every character keeps its place, so that spans point into the text as it was written.
"""

import re

from harmonize.scheme.phrases import BULLET

_HAS_LAYOUT = re.compile(r"[:=<{|\n0-9—–→•]")
_KEY = r"""["'*_ \t]*+ [^\W\d] [\w /&'()-]{0,32}+ ["*]*+"""
_LINE_START = r"(?:\A|(?<=\n))"
_BULLET_SIGN = r"[ \t]*+ (?:[-*+•·▪◦–]|\d{1,2}[.)]) [ \t]"
# In order. The group `mark` is replaced by the mark, padded with spaces.
_REWRITES = [
    (re.compile(pattern, re.VERBOSE), mark)
    for pattern, mark in [
        (r"(?P<mark> \r | </?(?:a|b|i|u|em|strong|span|font)\b[^<>]{0,200}> )", ""),
        (r"(?P<mark> </[\w-]+> | </?(?:p|br|li|ul|ol|div|tr)\b[^<>]{0,200}> | \} )", "."),
        (r"<[\w-]++ (?P<mark> > )", ":"),
        # Heights, times, scores and shares, which would read as stops, colons and ages.
        (r"(?P<mark> \b\d++ (?: (?:[.:]|['’][ ]?)\d++ (?:[ ]?m\b)? | [ ]?% ) )", ""),
        (_LINE_START + r"(?P<mark> [ \t]*+ \| )", ""),
        (_LINE_START + rf"(?:{_BULLET_SIGN})? {_KEY} (?<=[ ]) (?P<mark> \| | [—–→] | -> | => ) ", ":"),
        (_LINE_START + rf"(?:{_BULLET_SIGN})? [*_]*+ \w++ (?:[ ]\w++)? [*_]*+ [ ] (?P<mark> - ) [ ]", ":"),
        (_LINE_START + rf"(?: \#++ {_KEY} | \*\* {_KEY} (?<=\*) ) (?P<mark> \n (?:{_BULLET_SIGN})? )", ":" + BULLET),
        (rf"(?P<mark> \n++ {_BULLET_SIGN} | (?<=:) [ ]*+ [-•] [ ] )", BULLET),
        (rf"(?: : [*_ \t]*+ ) (?P<mark> \n++ ) (?! {_KEY} : )", ""),
        (r"(?P<mark> \n ) (?! [a-z] )", "."),
        (rf"(?P<mark> [,;|\n] | (?<=[ ]) / (?=[ ]) ) (?= \s*+ {_KEY} [:=] )", "."),
    ]
]


def as_prose(text: str) -> str:
    if _HAS_LAYOUT.search(text) or " - " in text:
        for pattern, mark in _REWRITES:
            for match in pattern.finditer(text):
                start, end = match.span("mark")
                text = text[:start] + mark.ljust(end - start)[: end - start] + text[end:]
    return text
