"""A batch's shape, cut into the segments that are read one at a time.

The shorter they are, the oftener one has been read before, and that is where the speed comes from.
"""

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints
from harmonize.language.classes import LETTER, classes
from harmonize.language.patterns import pattern

STOP, SOFT_STOP, END = LETTER["stop"], LETTER["soft_stop"], LETTER["end"]
# A sentence that refers back is read together with the one before.
_BEFORE_A_REFERENCE = pattern("{stop} (?= {not stop end it they their place}* {it they their place} )")
# An item of a plain list needs nothing from the items before it, so it is a segment of its own.
_BEFORE_AN_ITEM = pattern(
    """{wearable body} (?= (?: {join}* {wearing carrying with} {indefinite}? | {join}+ {indefinite}? (?= {colour}) )
    {colour adjective and}* (?: {attributive_detail} {colour adjective}* )? {wearable} )"""
)
_REACHES_FORWARD = "negation scenery scene any_stranger crowd colon bullet break unsure doubt they it soft_stop"
_REACHES_BACK = "finite_verb apostrophe_s it they their layer matching likewise colon bullet anybody place soft_stop"
# A segment's last words change nothing if they are all of these, beyond the few that rules look ahead to.
_UNTELLING = "".join(
    classes(
        "finite_verb participle unknown object preposition scenery definite indefinite in with join break relative "
        "layer apostrophe_s boundary scene"
    )
)
_LOOKS_AHEAD = 3


def _are(letters: NDArray[np.uint8], names: str) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(map(ord, classes(names))))[letters]


def _item_starts(shape: str, letters: NDArray[np.uint8], stops: Ints) -> Ints:
    starts = np.fromiter((match.end() for match in _BEFORE_AN_ITEM.finditer(shape)), np.int64)
    sentence = np.searchsorted(stops, starts)
    opening, closing = np.append(0, stops)[sentence], stops[sentence]

    def count(names: str, first: Ints, last: Ints) -> Ints:
        at = np.flatnonzero(_are(letters, names))
        return np.searchsorted(at, last) - np.searchsorted(at, first)

    is_plain = count(_REACHES_FORWARD, opening, starts) + count(_REACHES_BACK, starts, closing) == 0
    goes_on_carrying = (count("carrying carries", opening, starts) > 0) & _are(letters[starts], "and")
    people = np.append(0, np.flatnonzero(_are(letters, "human he_or_she")))
    last_person = people[np.searchsorted(people, starts, "right") - 1]
    is_the_subject = (
        count("not determiner adjective colour attributive_body unknown stop end", opening, last_person) <= 0
    )
    return starts[is_plain & ~goes_on_carrying & is_the_subject]


def segments(shape: str) -> tuple[Ints, list[str], list[bool]]:
    """The position before each, the segments, and whether each opens a description."""
    shape = _BEFORE_A_REFERENCE.sub(SOFT_STOP, shape)
    letters = np.frombuffer(shape.encode("latin-1"), np.uint8)
    stops = np.flatnonzero(_are(letters, "stop end"))
    starts = np.sort(np.concatenate([[0], stops + 1, _item_starts(shape, letters, stops)]))
    starts, ends = starts[:-1], starts[1:] - _are(letters[starts[1:] - 1], "stop end") if shape else starts[1:]
    opens = _are(letters[starts - 1], "end")
    return (
        starts - 1,
        [shape[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)],
        opens.tolist(),
    )


def telling_part(segment: str) -> str:
    """With a stop on either side."""
    return STOP + segment[: len(segment.rstrip(_UNTELLING)) + _LOOKS_AHEAD].rstrip(SOFT_STOP) + STOP
