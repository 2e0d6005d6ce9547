"""What `convert` and `merge` print."""

from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING, Any

from harmonize.columns import EXCLUDED, SPLITS, TABLES
from harmonize.terminal import print_json, print_table

if TYPE_CHECKING:
    from harmonize import Dataset
    from harmonize.tables.manifest import Manifest

SHOWN = 6


def _notes(manifest: "Manifest") -> list[str]:
    notes = []
    if excluded := sum(splits.rows.get(EXCLUDED, 0) for splits in manifest.splits.values()):
        notes.append(
            f"{excluded:,} rows are excluded, because their person is in a stronger split (test, then val, then train)."
        )
    for name, splits in manifest.splits.items():
        if splits.unchecked and set(splits.rows) != {"none"}:
            notes.append(f"{name}: {splits.unchecked:,} rows name no person, so they cannot be checked for leaks.")
        if set(splits.rows) == {"none"}:
            notes.append(f"{name} has no split; --split train or --split 80/10/10 assigns one.")
    for source in manifest.sources:
        if source.rejected:
            notes.append(f"{source.name}: {source.rejected:,} rows were rejected; the table `rejected` says why.")
        if source.files_skipped:
            notes.append(
                f"{source.name}: these files in its folder were not read: {', '.join(source.files_skipped[:SHOWN])}."
            )
        if source.images_outside_root:
            notes.append(
                f"{source.name}: {source.images_outside_root:,} image paths lead outside {source.image_root}, and are kept "
                "in source_labels only; --image-root names the folder that holds them."
            )
        if labels := source.uncovered_labels:
            common = ", ".join(f"{label} ({count:,})" for label, count in Counter(labels).most_common(SHOWN))
            more = f" and {len(labels) - SHOWN} more, listed in the manifest" if len(labels) > SHOWN else ""
            notes.append(f"{source.name}: no crosswalk covers {common}{more}.")
    links = manifest.links
    if len(manifest.sources) > 1:
        notes.append(f"Links made: {links.by_name:,} by file name, {links.by_bytes:,} more by identical image bytes.")
    if links.refused:
        examples = "; ".join(" = ".join(pair) for pair in links.refused_examples[:2])
        notes.append(
            f"{links.refused:,} links would join two persons of one source, and were not made ({examples}). Each pair still shares one split."
        )
    notes += [
        f"{name}: {count:,} images were not found, so not compared."
        for name, count in links.images_not_compared.items()
    ]
    return notes + [f"Shared people that cannot be linked: {note}." for note in links.unlinkable]


def _print_agreement(manifest: "Manifest") -> None:
    pairs = {
        pair: {a.attribute: a for a in group}
        for pair, group in groupby(manifest.agreement, lambda a: (a.source, a.reference))
    }
    rows = [
        [
            name,
            *(
                f"{a.agree / a.persons:.1%} of {a.persons:,}" if (a := found.get(name)) and a.answered else ""
                for found in pairs.values()
            ),
        ]
        for name in manifest.scheme
    ]
    if rows := [row for row in rows if any(row[1:])]:
        title = "Agreement: of the shared persons that the second source labels, those given the same or a narrower set by the first"
        print_table(["attribute", *(f"{source}\nwith {reference}" for source, reference in pairs)], rows, title)


def print_summary(dataset: "Dataset", as_json: bool) -> None:
    manifest = dataset.manifest
    if as_json:
        shown: dict[str, Any] = manifest.model_dump(include={"sources", "splits", "links", "agreement"})
        print_json({"output": dataset.name, "tables": {table: manifest.rows(table) for table in TABLES}, **shown})
        return
    rows, persons, claims, rejected = map(manifest.rows, ("attributes", "persons", "evidence", "rejected"))
    print(f"Wrote {dataset.name}: {rows:,} rows, {persons:,} persons, {claims:,} claims, {rejected:,} rejected.\n")
    splits = (*SPLITS, EXCLUDED, "none")
    by_source = ([name, *(found.rows.get(split, 0) for split in splits)] for name, found in manifest.splits.items())
    print_table(["source", *splits[:-1], "no split"], by_source)
    _print_agreement(manifest)
    if notes := _notes(manifest):
        print("", *notes, sep="\n")
