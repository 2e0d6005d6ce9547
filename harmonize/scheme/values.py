"""Attributes, and value sets as bits: bit k stands for code k."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from harmonize.errors import HarmonizeError


def did_you_mean(name: str, known: Sequence[str]) -> str:
    close = get_close_matches(name, known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"known: {', '.join(known)}"


@dataclass(frozen=True)
class ValueSet:
    """The values of an attribute in code order, and the named sets of them."""

    name: str
    values: tuple[str, ...]
    sets: Mapping[str, str] = field(default_factory=dict)

    @property
    def everything(self) -> int:
        return (1 << len(self.values)) - 1

    def bits(self, label: str) -> int:
        """The bit set of a label such as `red`, `blue|green` or `dark`."""
        mask = 0
        for part in label.split("|"):
            name = part.strip().lower()
            for value in [name] if name in self.values else self.sets.get(name, name).split("|"):
                if value not in self.values:
                    hint = did_you_mean(value, [*self.values, *self.sets])
                    raise HarmonizeError(f"'{value}' is no value of {self.name}; {hint}")
                mask |= 1 << self.values.index(value)
        return mask

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(value for code, value in enumerate(self.values) if mask >> code & 1)

    def label(self, mask: int) -> str:
        """The label that `bits` reads back: a set's name where it has one, else `a|b`."""
        named = (name for name in self.sets if self.bits(name) == mask)
        return next(named, "|".join(self.names(mask)))


@dataclass(frozen=True)
class Attribute:
    name: str
    value_set: ValueSet
    of: str | None = None
    second_of: str | None = None
    prefer_lowest_code: bool = False
    avss: str | None = None
    derived_from: str | None = None
    set_of_code: tuple[int, ...] = ()  # for each code of that attribute, our set; 0 where it says nothing of ours


class Scheme(dict[str, Attribute]):
    """The attributes by name, in column order."""

    _whole: "Scheme | None" = None

    @property
    def whole(self) -> "Scheme":
        """With the hidden attributes, which are still read, since others may be derived from them."""
        return self._whole or self

    def hiding(self, names: Collection[str]) -> "Scheme":
        shown = Scheme({name: attribute for name, attribute in self.items() if name not in names})
        shown._whole = self
        return shown

    def parse(self, text: str) -> dict[str, int]:
        """The bit sets that `gender=female torso_color=red|pink` asks for."""
        asked: dict[str, int] = {}
        for pair in re.sub(r"\s*([=|])\s*", r"\1", text).replace(",", " ").split():
            name, equals, label = pair.lower().partition("=")
            if not equals:
                raise HarmonizeError(f"attributes: write '{pair}' as NAME=VALUE, such as torso_color=red|pink")
            asked[name] = asked.get(name, 0) | self.bits(name, label)
        return asked

    def __missing__(self, name: str) -> Attribute:
        if name in self.whole:
            raise HarmonizeError(f"'{name}' is hidden by your dictionaries")
        raise HarmonizeError(f"'{name}' is no attribute; {did_you_mean(name, list(self))}")

    def plain(self) -> dict[str, list[str]]:
        """`{attribute: values}`, the form that data contracts and manifests take."""
        return {name: list(attribute.value_set.values) for name, attribute in self.items()}

    def bits(self, attribute: str, label: str) -> int:
        return self[attribute].value_set.bits(label)

    def stated_bits(self, attribute: str, label: str) -> tuple[int, int]:
        """A crosswalk's `red in pink|red` gives the set, and what the label itself states. Otherwise both are the set."""
        stated, _, allowed = label.rpartition(" in ")
        mask = self.bits(attribute, allowed)
        if (own := self.bits(attribute, stated) if stated else mask) & ~mask:
            raise HarmonizeError(f"'{stated}' does not lie in '{allowed}'")
        return mask, own

    def label(self, attribute: str, mask: int) -> str:
        return self[attribute].value_set.label(mask)
