"""The lists that a word can go into, under names that a curator understands."""

from collections import Counter

from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import NOUN_FORMS

Path = tuple[str, ...]
_GROUPS = {"garment": "Garments", "bag": "Bags", "detail": "Details", "body": "The body", "person": "People"}
_CUES = {"modifier": "an adjective that gives no value", "object": "a part of the scenery", "filler": "a word to skip"}


def name_of(path: Path) -> str:
    section, key, *rest = (part.replace("_", " ").replace("|", " or ") for part in path)
    if section == "synonyms":
        return f"a shade of {rest[0]}" if key == "colour" else f"{key}: {rest[0]}"
    if section == "things":
        if rest[0] == "when":
            return f"said of {key}, {rest[1]}: {rest[2]}"
        return f"a kind of {key}" + {"attributive": ", before another noun", "headings": ", as a heading"}.get(
            rest[0], ""
        )
    return f"a misspelling of {key}" if section == "spellings" else _CUES.get(path[1], f"a cue: {key}")


def choices(dictionaries: Dictionaries) -> dict[str, list[Path]]:
    """By group. Each thing is offered once, with the list that holds most of its words."""
    vocabulary, groups = dictionaries.vocabulary, dict[str, list[Path]]()
    sizes = Counter(listing.path for term in vocabulary.terms.values() for listing in term.listings)
    for name, value_set in {
        own.value_set.name: own.value_set for own in dictionaries.scheme.values() if own.of
    }.items():
        groups[name.replace("_", " ").capitalize()] = [("synonyms", name, value) for value in value_set.values]
    for name, thing in sorted(vocabulary.things.items()):
        if thing.kind in _GROUPS:
            fullest = max((("things", name, form) for form in NOUN_FORMS[:2]), key=sizes.__getitem__)
            groups.setdefault(_GROUPS[thing.kind], []).append(fullest)
    return groups | {"Neither": [("cues", cue) for cue in _CUES]}
