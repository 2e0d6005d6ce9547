"""The scheme that the value encodings of all files add up to."""

import re
from typing import Any

from harmonize.columns import RESERVED, SUFFIXES
from harmonize.errors import HarmonizeError
from harmonize.scheme.entries import AttributeEntry, ValueSetEntry
from harmonize.scheme.files import Faults, Layer
from harmonize.scheme.values import Attribute, Scheme, ValueSet, did_you_mean


def _extend(known: ValueSet, entry: ValueSetEntry) -> ValueSet:
    """Add values. A code that is taken keeps its meaning, since stored datasets and models rely on it."""
    values = list(known.values)
    for value, code in sorted(entry.codes.items(), key=lambda item: item[1]):
        if value in values:
            if values.index(value) != code:
                raise HarmonizeError(f"'{value}' has code {values.index(value)}, and codes are never renumbered")
        elif code < len(values):
            raise HarmonizeError(
                f"code {code} is '{values[code]}', and codes are never renumbered; give '{value}' code {len(values)}"
            )
        elif code > len(values):
            raise HarmonizeError(f"codes leave no gaps; give '{value}' code {len(values)}")
        else:
            values.append(value)
    extended = ValueSet(known.name, tuple(values), {**known.sets, **entry.sets})
    for name in entry.sets:
        extended.bits(name)
    return extended


def _attribute(name: str, entries: dict[str, AttributeEntry], value_sets: dict[str, ValueSet]) -> Attribute:
    entry = entries[name]
    if name in RESERVED or re.search(f"({'|'.join(SUFFIXES)})$", name):
        raise HarmonizeError("this name is taken by a column of the tables")
    if entry.second_of:
        if entry.second_of not in entries or entries[entry.second_of].second_of:
            raise HarmonizeError(f"second_of: '{entry.second_of}' is no first attribute")
        first = _attribute(entry.second_of, entries, value_sets)
        return Attribute(name, first.value_set, second_of=first.name, avss=entry.avss)
    set_name = entry.values or name
    if set_name not in value_sets:
        hint = did_you_mean(set_name, list(value_sets))
        raise HarmonizeError(f"needs `codes` of its own, or the name of a value set under `values`; {hint}")
    if len(value_sets[set_name].values) < 2:
        raise HarmonizeError("needs two values or more, since a set of all values says nothing")
    if entry.derived_from or entry.map:
        return _derived(name, value_sets[set_name], entries, value_sets)
    return Attribute(name, value_sets[set_name], entry.of, None, entry.prefer == "lowest_code", entry.avss)


def _derived(
    name: str, own: ValueSet, entries: dict[str, AttributeEntry], value_sets: dict[str, ValueSet]
) -> Attribute:
    entry, chain = entries[name], [name]
    if not (entry.derived_from and entry.map) or entry.of:
        raise HarmonizeError("a derived attribute has `from` and `map`, and no `of`")
    while step := entries[chain[-1]].derived_from:
        if step in chain:
            raise HarmonizeError("`from` goes round in a circle")
        if step not in entries:
            raise HarmonizeError(f"from: '{step}' is no attribute; {did_you_mean(step, list(entries))}")
        chain.append(step)
    theirs = _attribute(entry.derived_from, entries, value_sets).value_set
    sets = dict.fromkeys(theirs.values, 0)
    for given, label in entry.map.items():
        for value in theirs.names(theirs.bits(given)):
            if sets[value] not in (0, own.bits(label)):
                raise HarmonizeError(f"map: '{value}' is mapped twice; write `{value}: a|b` if it may be either")
            sets[value] = own.bits(label)
    return Attribute(name, own, avss=entry.avss, derived_from=entry.derived_from, set_of_code=tuple(sets.values()))


def build_scheme(layers: list[Layer], faults: Faults) -> tuple[Scheme, dict[str, ValueSet]]:
    """The attributes, and the value sets by their own names and by those of their attributes."""
    value_sets: dict[str, ValueSet] = {}
    entries: dict[str, AttributeEntry] = {}
    declared_in: dict[str, str] = {}
    for file, _, content in layers:
        for name, codes in content.value_sets.items():
            with faults.at(file, "value_sets", name):
                value_sets[name] = _extend(value_sets.get(name, ValueSet(name, ())), codes)
        for name, entry in content.attributes.items():
            with faults.at(file, "attributes", name):
                changes: dict[str, Any] = entry.model_dump(exclude_unset=True)
                if name in entries:
                    changes["map"] = entries[name].map | entry.map
                merged = entries.get(name, entry).model_copy(update=changes)
                for key in ("values", "second_of", "avss", "derived_from"):
                    if name in entries and getattr(merged, key) != getattr(entries[name], key):
                        raise HarmonizeError(
                            f"changing `{key.removeprefix('derived_')}` would renumber it; add a new attribute instead"
                        )
                if entry.codes or entry.sets:
                    if shared := merged.values or merged.second_of:
                        raise HarmonizeError(f"its codes are those of '{shared}'; add values there")
                    value_sets[name] = _extend(value_sets.get(name, ValueSet(name, ())), entry)
                entries[name], declared_in[name] = merged, file
    scheme = Scheme()
    for name, file in declared_in.items():
        with faults.at(file, "attributes", name):
            scheme[name] = _attribute(name, entries, value_sets)
    return scheme, value_sets | {name: attribute.value_set for name, attribute in scheme.items()}
