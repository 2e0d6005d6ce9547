"""Commands for curating dictionaries."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import harmonize
from harmonize import terminal
from harmonize.cli.reading_options import with_reading_options
from harmonize.terminal import DatasetArgument, DictionariesOption, ImageRootsOption, JsonOption, OverwriteOption

if TYPE_CHECKING:
    from harmonize.curate.corpus import Corpus

app = terminal.make_app("Find what the dictionaries miss, add it, and see what that changes.")
Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="Caption files, folders or converted datasets.")
]
Edited = Annotated[Path, typer.Option("--dictionaries", metavar="DIR", help="Your YAML files.")]
SHOWN_CHANGES = 25


def _read(sources: list[str], options: "harmonize.ReadOptions", dictionaries: "harmonize.Dictionaries") -> "Corpus":
    from harmonize.curate.corpus import Corpus

    return Corpus.read(sources, options, dictionaries)


@app.command()
@with_reading_options
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    coded: Annotated[
        str | None, typer.Option("--for", metavar="SOURCE", help="Draft a crosswalk for its labels.")
    ] = None,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Start a folder of your own dictionaries, with commented examples or with a draft crosswalk."""
    from harmonize.curate import drafting, overlay

    if not coded:
        print(f"Wrote {overlay.init(folder)}. Use it with --dictionaries {folder}")
        return
    made = drafting.draft(coded, options, harmonize.Dictionaries.load(folder if any(folder.glob("*.y*ml")) else None))
    values = sum(map(len, made.counts.values()))
    print(
        f"Wrote {drafting.write_draft(folder, made)}: {len(made.counts):,} columns, {values:,} values, {len(made.proposals):,} with a proposal.",
        f"Check and complete it, then convert with --dictionaries {folder}",
        sep="\n",
    )


@app.command()
@with_reading_options
def check(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Your YAML files. Default: the built-in ones alone.")
    ] = None,
    corpus: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="Also list entries that it never uses.")
    ] = None,
    dictionaries: DictionariesOption = None,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Find invalid, clashing, shadowed and unused entries. Exit status 1 means a clash, 2 an invalid entry."""
    from harmonize.curate.check import check as find

    loaded = harmonize.Dictionaries.load(folder or dictionaries)
    findings = find(loaded, _read(corpus, options, loaded).texts if corpus else None)
    if as_json:
        terminal.print_json([finding._asdict() for finding in findings])
    else:
        print(*(f"{f.kind}: {f.file}: {f.entry}: {f.problem}\n" for f in findings), sep="", end="")
        print(
            f"The dictionaries are valid; {len(findings):,} entries deserve a look."
            if findings
            else "The dictionaries are valid."
        )
    raise typer.Exit(any(finding.kind == "clash" for finding in findings))


@app.command()
@with_reading_options
def suggest(
    sources: Sources,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the proposals as an overlay.")
    ] = None,
    dictionaries: DictionariesOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many suggestions.")] = 100,
    pipeline: Annotated[
        str | None, typer.Option(help="A spaCy pipeline. Default: en_core_web_sm, if installed.")
    ] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Rank unmapped words and pairs by what they would change, and propose an entry for each."""
    from harmonize.curate import mining, wordnet
    from harmonize.curate.suggest import suggest as find
    from harmonize.disk import check_overwrite

    if output:
        check_overwrite(output, overwrite)
    loaded = harmonize.Dictionaries.load(dictionaries)
    corpus = _read(sources, options, loaded)
    found = find(corpus.texts, loaded, top, mining.load_pipeline(pipeline))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(found.overlay(), encoding="utf-8")
    if as_json:
        terminal.print_json({"suggestions": [s.plain() for s in found.entries], "passed_over": found.passed_over})
        return
    rows = (
        [s.word, s.changes, ".".join((p := s.proposals[0]).entry.path), p.confidence, p.basis, s.excerpt()]
        for s in found.entries
    )
    terminal.print_table(
        ["word", "changes", "proposed entry", "sure", "why", "example"], rows, f"Suggestions from {corpus.size}"
    )
    if found.passed_over:
        terminal.print_table(
            ["pair", "times", "example"],
            [(*pair[:2], " ".join(pair[2].split())[:120]) for pair in found.passed_over[:20]],
            "Pairs that the parser links and the rules passed over",
        )
    print(f"\nWrote {output}." if output else "\n-o FILE writes these as an overlay.")
    if not found.used_wordnet:
        print(f"WordNet would give better proposals: {wordnet.HOW_TO_GET}")


@app.command()
@with_reading_options
def diff(
    sources: Sources,
    dictionaries: Edited,
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Compare with these. Default: the built-in ones.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also show the change in score on this file.")
    ] = None,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Show what your dictionaries change, by attribute and by old and new value."""
    from harmonize.curate.diff import diff as compare
    from harmonize.curate.gold import read_gold

    before, after = harmonize.Dictionaries.load(against), harmonize.Dictionaries.load(dictionaries)
    corpus = _read(sources, options, after)
    result = compare(corpus.texts, before, after, read_gold(gold, after.scheme) if gold else None)
    if as_json:
        terminal.print_json(asdict(result))
        return
    print(
        f"{result.changed:,} of {corpus.size} change.",
        *(f"{name} {count:,}" for name, count in result.by_attribute.items()),
        sep="  ",
    )
    if rows := [
        [c.attribute, c.old or "-", c.new or "-", c.descriptions, c.samples[0]] for c in result.changes[:SHOWN_CHANGES]
    ]:
        terminal.print_table(
            ["attribute", "old", "new", "descriptions", "example"], rows, "The commonest changes; --json lists all"
        )
    for measure in ("f1", "rows_wholly_right") if result.gold else ():
        print(f"{measure} on {gold}: {result.gold['before'][measure]:.4f} -> {result.gold['after'][measure]:.4f}")


@with_reading_options
def curate(
    sources: Sources,
    dictionaries: Edited,
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where corrected rows go. Default: DIR/gold.jsonl.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Curate your dictionaries from a page on this machine."""
    from harmonize.curate.session import Session
    from harmonize.curate.web import curation_app
    from harmonize.pages.server import serve
    from harmonize.scheme.files import yaml_files

    is_started = dictionaries.is_dir() and yaml_files(dictionaries)
    corpus = _read(sources, options, harmonize.Dictionaries.load(dictionaries if is_started else None))
    serve(curation_app(Session(corpus, dictionaries, gold or dictionaries / "gold.jsonl")), port)


def report(
    dataset: DatasetArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")],
    image_root: ImageRootsOption = None,
) -> None:
    """Write one page on a dataset: coverage, values, agreement, conflicts, splits and rejects."""
    from harmonize.pages import write_page
    from harmonize.quality.report import render

    write_page(output, render(harmonize.Dataset(dataset, terminal.image_roots(image_root))))
    print(f"Wrote {output}.")
