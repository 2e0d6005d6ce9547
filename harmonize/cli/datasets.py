"""Commands that write or check datasets."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import harmonize
from harmonize import terminal
from harmonize.cli.reading_options import SourceArgument, with_reading_options
from harmonize.terminal import DatasetArgument, DictionariesOption, ImageRootsOption, JsonOption, OverwriteOption
from harmonize.terminal.summary import print_summary

Output = Annotated[str, typer.Option("-o", "--output", metavar="DIR", help="A folder or URL for the dataset.")]
Split = Annotated[str | None, typer.Option(help="For rows with no split: train, or shares by person such as 80/10/10.")]
Corrections = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="What is true of some persons or images.")]
Seed = Annotated[int, typer.Option(help="The seed of --split.")]


@with_reading_options
def convert(
    source: SourceArgument,
    output: Output,
    dictionaries: DictionariesOption = None,
    split: Split = None,
    seed: Seed = 0,
    corrections: Corrections = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one for each core.")] = None,
    engine: Annotated[Literal["local", "ray"], typer.Option(help="Where the batches are converted.")] = "local",
    address: Annotated[str | None, typer.Option(help="A running Ray cluster. Default: start one on loopback.")] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Convert descriptions or coded labels to AVSS-coded Parquet tables."""
    dataset = harmonize.convert(
        source, output, options=options, dictionaries=dictionaries, split=split, seed=seed, workers=workers,
        corrections=corrections, engine=engine, address=address, overwrite=overwrite,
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
    corrections: Corrections = None,
    image_root: ImageRootsOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Merge datasets into one, with shared persons linked and none in two splits."""
    roots = terminal.image_roots(image_root)
    dataset = harmonize.merge(
        datasets,
        output,
        split=split,
        seed=seed,
        ids=ids,
        corrections=corrections,
        image_roots=roots,
        overwrite=overwrite,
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
            print(*breach.lines(), sep="\n")
        print(f"{result.checked - len(result.breaches)} of {result.checked} expectations hold.")
        print(*(f"Not checked: {line}.\n" for line in result.unchecked), sep="", end="")
    raise typer.Exit(0 if result.ok else 1)


def select(
    dataset: DatasetArgument,
    output: Output,
    where: Annotated[str | None, typer.Option(help='Such as "gender=female torso_color=red|pink".')] = None,
    sources: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Only these sources.")] = None,
    split: Annotated[list[str] | None, typer.Option(metavar="A,B", help="train, val, test, excluded or none.")] = None,
    with_image: Annotated[bool, typer.Option("--with-image", help="Only rows whose image is there.")] = False,
    without_conflict: Annotated[
        bool, typer.Option("--without-conflict", help="Only persons whose annotations agree.")
    ] = False,
    sql: Annotated[str | None, typer.Option(metavar="CONDITION", help="SQL on the columns of `attributes`.")] = None,
    image_root: ImageRootsOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write the rows that meet all of the conditions as a dataset."""
    chosen = harmonize.select(
        harmonize.Dataset(dataset, terminal.image_roots(image_root)), output, where=where, sources=terminal.names(sources),
        split=terminal.names(split), with_image=with_image, without_conflict=without_conflict, sql=sql, overwrite=overwrite,
    )  # fmt: skip
    print_summary(chosen, as_json)


def run(
    job: Annotated[Path, typer.Argument(metavar="JOB.yaml")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace output that this job did not write.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Do a whole job from one file, redoing only what changed. Exit status 1 means that a check failed."""
    outcome = harmonize.run(
        job, overwrite=overwrite, say=lambda line: print(line, file=sys.stderr if as_json else None)
    )
    if outcome.rebuilt and not as_json:
        print_summary(harmonize.Dataset(outcome.output), as_json)
    written = [outcome.output] * outcome.rebuilt + outcome.written
    ending = f"Wrote {', '.join(written)}." if written else f"{outcome.output} is up to date."
    terminal.say(as_json, vars(outcome), ending)


def export(
    dataset: DatasetArgument,
    to: Annotated[
        str,
        typer.Option(
            metavar="FORMAT", help="captions, labels, reid, huggingface, csv, upar, avss-task1, avss-task2 or rejected."
        ),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PATH", help="A new file or folder.")],
    split: Annotated[str | None, typer.Option(help="Only the rows of train, val or test.")] = None,
    scheme: Annotated[
        str | None, typer.Option(help="For labels and csv: upar, market-1501, pa-100k, peta, or one of yours.")
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Copy the images, in place of linking them.")] = False,
    seed: Annotated[int, typer.Option(help="For reid: the seed by which queries are drawn.")] = 0,
    image_root: ImageRootsOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a dataset for a trainer or in another format, and say what was left out."""
    opened = harmonize.Dataset(dataset, terminal.image_roots(image_root))
    result = harmonize.export(opened, to, output, split=split, scheme=scheme, copy=copy, seed=seed, overwrite=overwrite)
    terminal.say(as_json, result._asdict(), *result.lines())
