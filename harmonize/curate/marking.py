"""A description cut into pieces, so that a page can highlight its evidence."""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32


class Piece(NamedTuple):
    text: str
    labels: list[str]  # empty outside evidence
    hue: int


def pieces(text: str, spans: Iterable[tuple[int, int, str, str]]) -> list[Piece]:
    """From (start, end, attribute, label). Spans that overlap, as "black shirt" and "shirt" do, become one."""
    groups: list[tuple[int, int, list[str], str]] = []
    for start, end, attribute, label in sorted(spans):
        shown = attribute if label == "yes" else f"no {attribute}" if label == "no" else label
        if groups and start < groups[-1][1]:
            first, last, labels, region = groups.pop()
            groups.append((first, max(last, end), [*labels, shown], region))
        else:
            groups.append((start, end, [shown], attribute.split("_")[0]))
    found, at = [], 0
    for start, end, labels, region in groups:
        found += [
            Piece(text[at:start], [], 0),
            Piece(text[start:end], list(dict.fromkeys(labels)), crc32(region.encode()) % 360),
        ]
        at = end
    return [*found, Piece(text[at:], [], 0)]
