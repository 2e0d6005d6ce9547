"""Commands that say how good a dataset is, and what changed in it."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import harmonize
from harmonize import terminal
from harmonize.terminal import DatasetArgument, ImageRootsOption, JsonOption, OverwriteOption

if TYPE_CHECKING:
    from harmonize.quality.changes import Change

SHOWN = 25


def print_changes(changes: Sequence["Change"], counted: str, title: str) -> None:
    if rows := [[c.attribute, c.old or "-", c.new or "-", c.count, c.samples[0]] for c in changes[:SHOWN]]:
        terminal.print_table(["attribute", "old", "new", counted, "example"], rows, title)


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    as_json: JsonOption = False,
) -> None:
    """Say which rows and persons came or went, who changed split, and which values changed."""
    found = harmonize.diff(old, new)
    if as_json or found.is_empty:
        terminal.say(as_json, asdict(found), "They hold the same rows, persons, splits and values.")
        return
    for name in ("rows_added", "rows_removed", "persons_added", "persons_removed"):
        some = getattr(found, name)
        print(f"{some.count:,} {name.replace('_', ' ')}" + f", such as {', '.join(some.samples)}" * bool(some.count))
    for name in ("attributes_added", "attributes_removed"):
        if attributes := getattr(found, name):
            print(f"{name.replace('_', ' ')}: {', '.join(attributes)}")
    print_changes(found.person_splits, "persons", "Persons who changed split")
    print_changes(found.row_splits, "rows", "Rows that changed split")
    print_changes(
        found.values, "rows", f"{found.rows_changed:,} rows changed a value; --json lists every kind of change"
    )


def suspects(
    dataset: DatasetArgument,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE.csv", help="Write all of them.")
    ] = None,
    origin: Annotated[
        Literal["label", "text", "predicted"] | None,
        typer.Option(help="Whose values to judge. Default: coded labels, or descriptions if no label has a witness."),
    ] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Rank labels by how likely they are wrong, and persons by how much they look like two people."""
    from harmonize.disk import check_overwrite

    mixed_file = output and output.with_name(f"{output.stem}.mixed{output.suffix}")
    for file in filter(None, [output, mixed_file]):
        check_overwrite(file, overwrite)
    found = harmonize.suspects(dataset, origin=origin)
    if output and mixed_file:
        found.write(output, mixed_file)
    if as_json:
        terminal.print_json(
            {"labels": [s._asdict() for s in found.labels], "mixed": [m._asdict() for m in found.mixed]}
        )
        return
    rows = (
        [s.source_person_id, s.attribute, s.value, s.suggested, s.doubt, s.words[:70]] for s in found.labels[:SHOWN]
    )
    terminal.print_table(
        ["person", "attribute", "value", "suggested", "doubt", "the others' words"],
        rows,
        f"{len(found.labels):,} doubtful values",
    )
    mixed = ([m.person_id, m.score, m.one, m.other] for m in found.mixed[:5])
    terminal.print_table(
        ["person", "score", "some images", "the others"], mixed, f"{len(found.mixed):,} persons may be two people"
    )
    print(f"\nWrote {output} and {mixed_file}." if output else "\n-o FILE.csv writes all of them.")


def report(
    dataset: DatasetArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")],
    image_root: ImageRootsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one page on a dataset: coverage, values, agreement, conflicts, splits and rejects."""
    from harmonize.pages import write_page
    from harmonize.quality.report import render

    write_page(output, render(harmonize.Dataset(dataset, terminal.image_roots(image_root))))
    terminal.say(as_json, {"output": str(output)}, f"Wrote {output}.")
