"""Commands that write or check datasets."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import harmonize
from harmonize import terminal
from harmonize.cli.reading_options import SourceArgument, with_reading_options
from harmonize.progress import progress
from harmonize.terminal import DatasetArgument, DictionariesOption, ImageRootsOption, JsonOption, OverwriteOption
from harmonize.terminal.summary import print_summary

Output = Annotated[str, typer.Option("-o", "--output", metavar="DIR", help="A folder or URL for the dataset.")]
Split = Annotated[str | None, typer.Option(help="For rows with no split: train, or shares by person such as 80/10/10.")]
Seed = Annotated[int, typer.Option(help="The seed of --split.")]


@with_reading_options
def convert(
    source: SourceArgument,
    output: Output,
    dictionaries: DictionariesOption = None,
    split: Split = None,
    seed: Seed = 0,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one for each core.")] = None,
    engine: Annotated[Literal["local", "ray"], typer.Option(help="Where the batches are converted.")] = "local",
    address: Annotated[str | None, typer.Option(help="A running Ray cluster. Default: start one on loopback.")] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Convert descriptions or coded labels to AVSS-coded Parquet tables."""
    with progress("rows read") as advance:
        dataset = harmonize.convert(
            source, output, options=options, dictionaries=dictionaries, split=split, seed=seed, workers=workers,
            engine=engine, address=address, overwrite=overwrite, progress=advance,
        )  # fmt: skip
    print_summary(dataset, as_json)


def merge(
    datasets: Annotated[list[str], typer.Argument(metavar="DIR...", help="Converted or merged datasets.")],
    output: Output,
    split: Split = None,
    seed: Seed = 0,
    ids: Annotated[
        Literal["shared", "separate"] | None,
        typer.Option(
            help="Whether an id means the same person in all these sources. Default: unsure where they are alike."
        ),
    ] = None,
    image_root: ImageRootsOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Merge datasets into one, with shared persons linked and none in two splits."""
    roots = terminal.image_roots(image_root)
    with progress("rows read") as advance:
        dataset = harmonize.merge(
            datasets, output, split=split, seed=seed, ids=ids, image_roots=roots, overwrite=overwrite, progress=advance
        )
    print_summary(dataset, as_json)


def validate(
    dataset: DatasetArgument,
    expectations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Expectations of your own, in YAML.")
    ] = None,
    data_docs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write Great Expectations' Data Docs there.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a dataset against its data contracts. Exit status 1 means a breach."""
    result = harmonize.validate(dataset, expectations=expectations, data_docs=data_docs)
    if as_json:
        terminal.print_json(
            {
                "ok": result.ok,
                "checked": result.checked,
                "breaches": [b._asdict() for b in result.breaches],
                "unchecked": result.unchecked,
            }
        )
    else:
        for breach in result.breaches:
            print(f"BREACH {breach.table}: {breach.expectation} ({breach.found})")
            print(*(f"    {sample}\n" for sample in breach.samples), sep="", end="")
        print(f"{result.checked - len(result.breaches)} of {result.checked} expectations hold.")
        print(*(f"Not checked: {line}.\n" for line in result.unchecked), sep="", end="")
    raise typer.Exit(0 if result.ok else 1)


def export(
    dataset: DatasetArgument,
    to: Annotated[
        str, typer.Option(metavar="FORMAT", help="avss-task1, avss-task2, upar, csv, huggingface or rejected.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PATH", help="A new file or folder.")],
    split: Annotated[str | None, typer.Option(help="Only the rows of train, val or test.")] = None,
    image_root: ImageRootsOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a dataset in another format, and say what that format cannot hold."""
    result = harmonize.export(
        harmonize.Dataset(dataset, terminal.image_roots(image_root)), to, output, split=split, overwrite=overwrite
    )
    print(f"Wrote {output}: {result.rows:,} rows.", *result.losses, sep="\n")
