"""What `convert` and `merge` print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from harmonize.columns import EXCLUDED, SPLITS, TABLES
from harmonize.errors import DRAFT_HINT
from harmonize.terminal import print_json, print_table

if TYPE_CHECKING:
    from harmonize import Dataset
    from harmonize.tables.manifest import Agreement, Manifest, SourceInfo

SHOWN = 6
MOST_PAIRS = 12  # of an attribute and two sources
TAKEN = {
    "text": "text",
    "person": "person",
    "image": "image",
    "split": "split",
    "camera": "camera",
    "ids_within": "the scope of ids",
}


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:SHOWN]) + (
        f" and {len(names) - SHOWN} more, listed in the manifest" if len(names) > SHOWN else ""
    )


def _understood(source: "SourceInfo") -> Iterator[str]:
    columns = source.columns
    if taken := [f"{what} from {', '.join(columns[role])}" for role, what in TAKEN.items() if role in columns]:
        yield f"took {'; '.join(taken)}"
    if source.file_splits:
        yield f"took splits from names: {_some([f'{name} is {split}' for name, split in source.file_splits.items()])}"
    for column in columns.get("row_numbers", ()):
        yield f"{column} counts rows or tasks, so it gives no person; if it does count persons, say --person-column {column}"
    if source.ids_may_span:
        within = columns["ids_within"][0]
        yield (
            f"ids start afresh in each {within}, so equal ids are not fused, yet share a split. If they are one person, say "
            f"--ids-within none; if not, --ids-within {within}"
        )
    if unread := columns.get("unread"):
        yield f"these columns look like descriptions, and were not read: {_some(unread)}; --text-column names each that is"
    if source.files_skipped:
        yield f"these files or sheets were not read: {_some(source.files_skipped)}"


def _counted(source: "SourceInfo") -> Iterator[str]:
    if source.rejected:
        yield f"{source.rejected:,} rows were rejected; the table `rejected` says why"
    if source.left_out:
        yield f"{source.left_out:,} rows were not selected"
    if source.repeated:
        yield f"{source.repeated:,} rows repeat those of another file, and are kept once"
    if source.silent_descriptions:
        foreign = f", {source.foreign_descriptions:,} of them because they are not in English" * bool(
            source.foreign_descriptions
        )
        yield f"{source.silent_descriptions:,} descriptions gave no value{foreign}"
    if source.labelled_images:
        yield f"{source.labelled_images:,} images took the labels of their person"
    if source.val_yields:
        yield "its val holds most of the training persons, who stay in train; their val rows are excluded"
    if source.images_outside_root:
        yield (
            f"{source.images_outside_root:,} image paths lead outside {source.image_root}, and are kept in source_labels only; "
            "--image-root names the folder that holds them"
        )
    if labels := source.uncovered_labels:
        common = _some([f"{label} ({count:,})" for label, count in Counter(labels).most_common()])
        yield f"no crosswalk covers {common}" + ("" if source.is_known_dataset else f"; {DRAFT_HINT}")


def _split_notes(manifest: "Manifest") -> Iterator[str]:
    if excluded := sum(splits.rows.get(EXCLUDED, 0) for splits in manifest.splits.values()):
        yield f"{excluded:,} rows are excluded, because their person or image is, or may be, in a stronger split (test, then val, then train)."
    for name, splits in manifest.splits.items():
        if set(splits.rows) == {"none"}:
            yield f"{name} has no split; --split train or --split 80/10/10 assigns one."
        elif splits.unchecked:
            yield f"{name}: {splits.unchecked:,} rows name no person, so only their images can be checked for leaks."
    first, rows = manifest.sources[0], next(iter(manifest.splits.values())).rows
    is_unsure = len(manifest.sources) == 1 and not (
        first.is_known_dataset or first.options.get("ids_within") or first.val_yields
    )
    if is_unsure and excluded > max(rows.get("train", 0), SHOWN) and "test" in rows:
        yield "That is most of the training set. If each split counts its persons afresh, and only then, say --ids-within split."


def _link_notes(manifest: "Manifest") -> Iterator[str]:
    links = manifest.links
    if len(manifest.splits) > 1:
        by_id = f", {links.by_id:,} by shared ids" * bool(links.by_id)
        yield f"Links made: {links.by_name:,} by file name{by_id}, {links.by_bytes:,} more by identical image bytes."
    if links.refused:
        examples = "; ".join(" = ".join(pair) for pair in links.refused_examples[:2])
        yield f"{links.refused:,} links would join two persons of one source, and were not made ({examples}). Each pair still shares one split."
    if links.near_copies:
        yield f"{links.near_copies:,} pairs of images are near copies, and share a split, such as {' and '.join(links.near_copy_examples[0])}."
    if links.doubtful_ids and len(manifest.splits) > 1:
        yield (
            f"{links.doubtful_ids:,} ids occur in sources that may share a numbering. They are not fused, yet share a split; "
            "--ids shared says that they are the same persons, and --ids separate that they are not."
        )
    for name, count in links.images_not_compared.items():
        yield f"{name}: {count:,} images were not found, so not compared; once they are there, merge with --image-root {name}=DIR."
    yield from (f"Shared people that cannot be linked: {note}." for note in links.unlinkable)


def _notes(manifest: "Manifest") -> list[str]:
    # A merge has read no file.
    about = (_understood, _counted) if len(manifest.sources) == 1 else (_counted,)
    of_sources = [f"{source.name}: {note}." for source in manifest.sources for notes in about for note in notes(source)]
    return [*of_sources, *_split_notes(manifest), *_link_notes(manifest), *_correction_notes(manifest)]


def _print_agreement(manifest: "Manifest") -> None:
    """Contradictions are the same from either side, so each pair is shown once, from the side that has more persons."""
    pairs: dict[tuple[object, ...], Agreement] = {}
    for own in sorted(manifest.agreement, key=lambda a: (-a.contradict, -a.persons)):
        if own.answered:
            pairs.setdefault((frozenset((own.source, own.reference)), own.attribute), own)
    rows = [[a.attribute, a.source, a.reference, a.contradict, a.agree, a.coarser, a.silent] for a in pairs.values()]
    if rows:
        more = f" ({MOST_PAIRS} of {len(rows)}; --json lists all)" * (len(rows) > MOST_PAIRS)
        header = ["attribute", "source", "against", "contradict", "agree", "coarser", "silent"]
        print_table(
            header,
            rows[:MOST_PAIRS],
            f"Shared persons, the most contradicted first{more}; `harmonize suspects` names them",
        )


def _correction_notes(manifest: "Manifest") -> Iterator[str]:
    if matched := [fix for fix in manifest.corrections if fix.rows]:
        yield f"{len(matched):,} corrections hold for {sum(fix.rows for fix in matched):,} rows."
    if unmatched := [f"{fix.place} ({fix.image or fix.person_id})" for fix in manifest.corrections if not fix.rows]:
        yield f"{len(unmatched):,} corrections match nothing: {_some(unmatched)}."


def print_summary(dataset: "Dataset", as_json: bool) -> None:
    manifest = dataset.manifest
    if as_json:
        shown: dict[str, Any] = manifest.model_dump(include={"sources", "splits", "links", "agreement", "corrections"})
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
