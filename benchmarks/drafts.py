"""Drafted crosswalks against ours: `python -m benchmarks.drafts PETA PA-100K`, each a dataset's folder.

A label matches if, for each attribute that both name, the draft gives our set or the label's own value, and both name the first of ours.
"""

import sys

from harmonize import Dictionaries, ReadOptions
from harmonize.curate.drafting import draft
from harmonize.sources.crosswalk import field_key


def main(location: str) -> None:
    dictionaries = Dictionaries.load()
    made, scheme = draft(location, ReadOptions(), dictionaries), dictionaries.scheme
    drafted = {(field_key(column), value): says for (column, value), says in made.proposals.items()}
    present = {(field_key(column), value) for column, values in made.counts.items() for value in values}
    ours = {
        (field_key(column), value): says
        for column, by_value in dictionaries.sources[made.name].labels.items()
        for value, says in by_value.items()
        if says and (field_key(column), value) in present
    }

    def matches(label: tuple[str, str]) -> bool:
        both = [name for name in ours[label] if name in drafted.get(label, {})]
        agree = (
            scheme.bits(name, drafted[label][name]) in scheme.stated_bits(name, ours[label][name]) for name in both
        )
        return next(iter(ours[label])) in both and all(agree)

    missed = [label for label in ours if not matches(label)]
    print(f"{made.name}: {1 - len(missed) / len(ours):.0%} of our {len(ours)} entries matched")
    print("  no proposal:", *("=".join(label) for label in missed if label not in drafted))
    print("  another one:", *(f"{'='.join(label)} {drafted[label]}" for label in missed if label in drafted))
    print("  beyond ours:", *(f"{'='.join(label)} {says}" for label, says in drafted.items() if label not in ours))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        main(name)
