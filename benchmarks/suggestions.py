"""How many removed synonyms `suggest` brings back: `python -m benchmarks.suggestions SOURCE [SEED...]`."""

import random
import sys

from harmonize import Dictionaries, ReadOptions
from harmonize.curate.corpus import Corpus
from harmonize.curate.mining import mine
from harmonize.curate.proposals import meaning_of
from harmonize.curate.suggest import suggest
from harmonize.scheme.entries import DictionaryFile
from harmonize.scheme.files import Layer

REMOVED, COMMON = 50, 10  # a common word has this many uses


def gives(dictionaries: Dictionaries, path: tuple[str, ...]) -> tuple[object, ...]:
    """Two lists are equally right if their words give the same values, as `words` and `plural` of one thing do."""
    if path[0] != "things" or "when" in path:
        return path
    thing = dictionaries.vocabulary.things[path[1]]
    regions = {attribute.of for attribute in dictionaries.scheme.values()} & set(thing.covers)
    return thing.kind, thing.implies, regions


def main(source: str, seeds: list[int]) -> None:
    full = Dictionaries.load()
    texts, terms = Corpus.read([source], ReadOptions(), full).texts, full.vocabulary.terms
    meanings = {}
    for word, usage in sorted(mine(texts, full).known.items()):
        path, thing = meaning_of(terms[word]), terms[word].thing
        says_something = path and (
            path[0] == "synonyms"
            or (thing and thing.kind in ("garment", "bag", "person") and any(gives(full, path)[1:]))
        )
        if path and says_something and word.isalpha() and len(word) > 2 and len(usage.rows) >= COMMON:
            meanings[word] = path
    for seed in seeds:
        removed = random.Random(seed).sample(list(meanings), REMOVED)
        without = Dictionaries([*full.layers, Layer("removed", 1, DictionaryFile(remove=removed))])
        found = {s.word: s.proposals[0] for s in suggest(texts, without).entries if s.word in removed and s.proposals}
        right = {
            word for word, proposal in found.items() if gives(full, proposal.entry.path) == gives(full, meanings[word])
        }
        print(f"seed {seed}: of {REMOVED} drawn from {len(meanings)}, {len(found)} proposed, {len(right)} right")
        print(
            "  wrong:",
            *(f"{word}={'.'.join(found[word].entry.path[1:])}" for word in found.keys() - right),
            "| missed:",
            *set(removed) - found.keys(),
        )


if __name__ == "__main__":
    main(sys.argv[1], list(map(int, sys.argv[2:])) or [1, 2, 3])
