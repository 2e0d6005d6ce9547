"""Values that changed, counted by attribute and by old and new label. Both kinds of diff end here."""

from collections.abc import Iterable
from dataclasses import dataclass

from harmonize.scheme.values import Scheme

SAMPLES = 3
Moves = Iterable[tuple[str, int, int, int, list[str]]]  # attribute, old set, new set, how often, examples


@dataclass
class Change:
    attribute: str
    old: str  # empty for unknown
    new: str
    count: int
    samples: list[str]


def have_same_codes(name: str, before: Scheme, after: Scheme) -> bool:
    """Two overlays may give one code to different values, and then equal sets are not the same."""
    old, new = (scheme.plain().get(name, ()) for scheme in (before, after))
    return all(one == other for one, other in zip(old, new, strict=False))


def changes(moves: Moves, before: Scheme, after: Scheme) -> list[Change]:
    """The commonest first. Values are compared by name."""
    found = []
    for name, old, new, count, samples in moves:
        sides = (before, old), (after, new)
        was, now = ({*scheme[name].value_set.names(mask)} if mask else set() for scheme, mask in sides)
        if was != now:
            old_label, new_label = (scheme.label(name, mask) if mask else "" for scheme, mask in sides)
            found.append(Change(name, old_label, new_label, count, samples[:SAMPLES]))
    return sorted(found, key=lambda change: (-change.count, change.attribute, change.old, change.new))


def by_attribute(found: Iterable[Change]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for change in found:
        counts[change.attribute] = counts.get(change.attribute, 0) + change.count
    return counts
