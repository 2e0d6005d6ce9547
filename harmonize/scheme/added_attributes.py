"""The words of each attribute that a user added, kept apart, so that adding an attribute never changes another.

A new phrase such as "short sleeved" would otherwise swallow words that other attributes need.
"""

from collections.abc import Collection

from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.entries import ThingEntry
from harmonize.scheme.files import Faults, Layer
from harmonize.scheme.vocabulary import NOUN_FORMS, Vocabulary


def _keys(thing: ThingEntry) -> set[str]:
    return {*thing.implies, *thing.denies, *thing.when}


def _without(layer: Layer, keys: Collection[str], things: Collection[str]) -> Layer:
    """Those things stay, with no words, since others may be `like` them."""
    content, wordless = layer.content, ThingEntry().model_dump(include={*NOUN_FORMS, "when"})
    entries = {
        name: entry.model_copy(
            update=wordless if name in things else {"when": {k: own for k, own in entry.when.items() if k not in keys}}
        )
        for name, entry in content.things.items()
    }
    synonyms = {key: own for key, own in content.synonyms.items() if key not in keys}
    return layer._replace(content=content.model_copy(update={"synonyms": synonyms, "things": entries}))


def vocabularies(dictionaries: Dictionaries) -> list[tuple[Vocabulary, list[str]]]:
    """Each with the attributes that are read by it. The first reads the built-in ones."""
    layers, whole = dictionaries.layers, dictionaries.scheme.whole
    built_in = [layer.content for layer in layers if not layer.level]
    old = {name for content in built_in for name in content.attributes}
    old_keys, old_things = old | {whole[name].value_set.name for name in old}, {n for c in built_in for n in c.things}
    declared = [(name, entry) for layer in layers for name, entry in layer.content.things.items()]
    # A new thing belongs to the added attributes alone if nothing in its entries bears on a built-in one.
    shared = old_things | {name for name, e in declared if e.like or e.covers or _keys(e) & old_keys}
    own: dict[str, tuple[set[str], set[str]]] = {}
    for name, attribute in whole.items():
        if name not in old and not attribute.derived_from:
            keys, region = {name, attribute.value_set.name} - old_keys, whole[attribute.second_of or name].of
            things = {thing for thing, entry in declared if thing == region or _keys(entry) & keys} - shared
            has_words = any(keys & {*layer.content.synonyms} for layer in layers)
            if things or has_words or any(keys & {*entry.when} for _, entry in declared):
                own[name] = keys, things
    if not own:
        return [(dictionaries.vocabulary, list(whole))]
    all_keys, all_things = (set[str]().union(*side) for side in zip(*own.values(), strict=True))

    def keeping(keys: set[str], things: set[str]) -> Vocabulary:
        kept = [_without(layer, all_keys - keys, all_things - things) if layer.level else layer for layer in layers]
        return Vocabulary(kept, dictionaries.value_sets, Faults())

    base = keeping(set(), set()), [name for name in whole if name not in own]
    return [base, *((keeping(*entries), [name]) for name, entries in own.items())]
