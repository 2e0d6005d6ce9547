"""A description cut into pieces, so that a page can highlight its evidence."""

from collections.abc import Iterable
from typing import NamedTuple

HUE_STEP = 137  # the golden angle keeps neighbours apart


class Piece(NamedTuple):
    text: str
    labels: list[str]  # empty outside evidence
    hue: int


def pieces(text: str, spans: Iterable[tuple[int, int, str, str]]) -> list[Piece]:
    """From (start, end, attribute, label). Spans that overlap, as "black shirt" and "shirt" do, become one."""
    groups: list[tuple[int, int, list[str]]] = []
    for start, end, attribute, label in sorted(spans):
        shown = attribute if label == "yes" else f"no {attribute}" if label == "no" else label
        if groups and start < groups[-1][1]:
            first, last, labels = groups.pop()
            groups.append((first, max(last, end), [*labels, shown]))
        else:
            groups.append((start, end, [shown]))
    found, at = [], 0
    for number, (start, end, labels) in enumerate(groups):
        found += [
            Piece(text[at:start], [], 0),
            Piece(text[start:end], list(dict.fromkeys(labels)), (48 + number * HUE_STEP) % 360),
        ]
        at = end
    return [*found, Piece(text[at:], [], 0)]
