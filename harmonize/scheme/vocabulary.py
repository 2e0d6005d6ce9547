"""Things and phrases: what the synonym dictionaries of all files add up to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from harmonize.errors import HarmonizeError
from harmonize.scheme.entries import ThingEntry
from harmonize.scheme.files import Faults, Layer
from harmonize.scheme.phrases import expand
from harmonize.scheme.values import ValueSet, did_you_mean

NOUN_FORMS = ("words", "plural", "attributive", "headings")
# These cues add a trait to a modifier; the others say what a phrase is.
TRAITS = ("shade", "colour_like", "non_person", "age_word", "reports")


@dataclass(eq=False)
class Thing:
    """What a noun names. `implies` and `denies` are keyed by attribute or by value set."""

    name: str
    kind: str
    lineage: tuple[str, ...]
    covers: dict[str, int]
    implies: dict[str, int]
    denies: dict[str, int]
    own_colour: bool = False


class Listing(NamedTuple):
    """Where a phrase stands in the dictionaries, and what it is said to be there.

    Two listings of a phrase compete when they share a `slot`, and agree when they share a `meaning`.
    """

    file: str
    level: int
    path: tuple[str, ...]
    entry: str
    slot: tuple[str, ...]
    meaning: str | int


@dataclass(eq=False)
class Term:
    """A word or phrase with all that the dictionaries say of it."""

    text: str
    cue: str | None = None
    thing: Thing | None = None
    form: str | None = None
    traits: set[str] = field(default_factory=set)
    # (thing, or "" for any) -> attribute or value set -> bits
    senses: dict[str, dict[str, int]] = field(default_factory=dict)
    listings: list[Listing] = field(default_factory=list)


class Vocabulary:
    def __init__(self, layers: list[Layer], value_sets: dict[str, ValueSet], faults: Faults) -> None:
        self._value_sets, self._faults = value_sets, faults
        self._patterns = {name: text for layer in layers for name, text in layer.content.patterns.items()}
        self.things: dict[str, Thing] = {}
        self.terms: dict[str, Term] = {}
        self.spellings: dict[str, str] = {}
        self._build_things(layers)
        for level in sorted({layer.level for layer in layers}):
            for layer in (layer for layer in layers if layer.level == level):
                for _, phrase in self._phrases(layer, ("remove",), layer.content.remove):
                    self.terms.pop(phrase, None)
                    self.spellings.pop(phrase, None)
            for layer in (layer for layer in layers if layer.level == level):
                self._add_phrases(layer)

    def _value_set(self, name: str) -> ValueSet:
        if name not in self._value_sets:
            raise HarmonizeError(f"'{name}' is no attribute or value set; {did_you_mean(name, list(self._value_sets))}")
        return self._value_sets[name]

    def _build_things(self, layers: list[Layer]) -> None:
        declared: dict[str, list[tuple[str, ThingEntry]]] = {}
        for layer in layers:
            for name, entry in layer.content.things.items():
                declared.setdefault(name, []).append((layer.name, entry))

        def build(name: str, heirs: tuple[str, ...]) -> Thing:
            if name in self.things:
                return self.things[name]
            thing = Thing(name, "", (name,), {name: 1}, {}, {})
            # What a thing takes from another comes first, so that all of its own entries win over it.
            for file, entry in sorted(declared[name], key=lambda pair: not pair[1].like):
                with self._faults.at(file, "things", name):
                    if entry.like in (name, *heirs):
                        raise HarmonizeError("`like` goes round in a circle")
                    if entry.like:
                        if entry.like not in declared:
                            raise HarmonizeError(f"like: no such thing; {did_you_mean(entry.like, list(declared))}")
                        parent = build(entry.like, (name, *heirs))
                        thing.kind, thing.lineage = parent.kind, (name, *parent.lineage)
                        thing.own_colour = parent.own_colour
                        thing.covers |= parent.covers
                        thing.implies |= parent.implies
                        thing.denies |= parent.denies
                    thing.kind = entry.kind or thing.kind
                    if entry.own_colour is not None:
                        thing.own_colour = entry.own_colour
                    thing.covers |= entry.covers
                    thing.implies |= {key: self._value_set(key).bits(label) for key, label in entry.implies.items()}
                    thing.denies |= {key: self._value_set(key).bits(label) for key, label in entry.denies.items()}
            if not thing.kind:
                self._faults.add(declared[name][0][0], "things", name, problem="a new thing needs `kind` or `like`")
            self.things[name] = thing
            return thing

        for name in declared:
            build(name, ())

    def _phrases(self, layer: Layer, path: tuple[str, ...], entries: list[str]) -> Iterator[tuple[str, str]]:
        for entry in entries:
            try:
                for phrase in expand(entry, self._patterns):
                    yield entry, phrase
            except HarmonizeError as error:
                self._faults.add(layer.name, *path, problem=str(error))

    def _list(
        self, layer: Layer, path: tuple[str, ...], entries: list[str], slot: tuple[str, ...], meaning: str | int
    ) -> Iterator[Term]:
        for entry, phrase in self._phrases(layer, path, entries):
            term = self.terms.get(phrase) or self.terms.setdefault(phrase, Term(phrase))
            term.listings.append(Listing(layer.name, layer.level, path, entry, slot, meaning))
            self.spellings.pop(phrase, None)
            yield term

    def _add_senses(
        self, layer: Layer, path: tuple[str, ...], thing: str, key: str, by_value: dict[str, list[str]]
    ) -> None:
        for label, entries in by_value.items():
            with self._faults.at(layer.name, *path, key, label):
                value_set = self._value_set(key)
                mask = value_set.bits(label)
                name = key if thing else value_set.name
                for term in self._list(layer, (*path, key, label), entries, ("sense", thing, name), mask):
                    term.senses.setdefault(thing, {})[name] = mask
                    if not thing and all(old.level < layer.level for old in term.listings if old.slot == ("role",)):
                        term.cue = term.thing = None  # a user's synonym wins over a built-in noun or cue

    def _add_phrases(self, layer: Layer) -> None:
        content = layer.content
        for key, by_value in content.synonyms.items():
            self._add_senses(layer, ("synonyms",), "", key, by_value)
        for name, entry in content.things.items():
            for key, by_value in entry.when.items():
                self._add_senses(layer, ("things", name, "when"), name, key, by_value)
            for form in NOUN_FORMS:
                for term in self._list(layer, ("things", name, form), getattr(entry, form), ("role",), name):
                    term.cue, term.thing, term.form = None, self.things[name], form
        for cue, entries in content.cues.items():
            for term in self._list(layer, ("cues", cue), entries, (cue,) if cue in TRAITS else ("role",), cue):
                if cue in TRAITS:
                    term.traits.add(cue)
                else:
                    term.cue, term.thing = cue, None
        for word, slips in content.spellings.items():
            for _, slip in self._phrases(layer, ("spellings", word), slips):
                if " " in slip or word.count(" ") > 1:
                    self._faults.add(layer.name, "spellings", word, problem="a spelling maps one word to one or two")
                self.spellings[slip] = word.lower()
