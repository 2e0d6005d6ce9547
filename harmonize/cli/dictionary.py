"""Commands for curating dictionaries."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import harmonize
from harmonize import terminal
from harmonize.cli.quality import print_changes
from harmonize.cli.reading_options import with_reading_options
from harmonize.terminal import DictionariesOption, JsonOption, OverwriteOption

if TYPE_CHECKING:
    from harmonize.curate.corpus import Corpus

app = terminal.make_app("Find what the dictionaries miss, add it, and see what that changes.")
Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="Caption files, folders or converted datasets.")
]
Edited = Annotated[Path, typer.Option("--dictionaries", metavar="DIR", help="Your YAML files.")]


def _loaded_so_far(folder: Path) -> "harmonize.Dictionaries":
    """The folder may be new."""
    from harmonize.scheme.files import yaml_files

    return harmonize.Dictionaries.load(folder if folder.is_dir() and yaml_files(folder) else None)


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
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Start a folder of your own dictionaries, with commented examples or with a draft crosswalk."""
    from harmonize.curate import drafting, overlay

    if not coded:
        file = overlay.init(folder)
        terminal.say(as_json, {"output": str(file)}, f"Wrote {file}. Use it with --dictionaries {folder}")
        return
    made = drafting.draft(coded, options, _loaded_so_far(folder))
    values = sum(map(len, made.counts.values()))
    file = drafting.write_draft(folder, made)
    terminal.say(
        as_json,
        {"output": str(file), "columns": len(made.counts), "values": values, "proposals": len(made.proposals)},
        f"Wrote {file}: {len(made.counts):,} columns, {values:,} values, {len(made.proposals):,} with a proposal.",
        f"Check and complete it, then convert with --dictionaries {folder}",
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
        terminal.print_json(
            {
                "suggestions": [s.plain() for s in found.entries],
                "unknown": found.unknown,
                "passed_over": found.passed_over,
            }
        )
        return
    rows = (
        [s.word, s.changes, ".".join((p := s.proposals[0]).entry.path), p.confidence, p.basis, s.excerpt()]
        for s in found.entries
    )
    terminal.print_table(
        ["word", "changes", "proposed entry", "sure", "why", "example"], rows, f"Suggestions from {corpus.size}"
    )
    if found.unknown:
        print(
            "\nOther unknown words, with no guess:", ", ".join(f"{word} ({uses:,})" for word, uses, _ in found.unknown)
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
        terminal.print_json(asdict(result) | {"changes": [vars(c) | {"descriptions": c.count} for c in result.changes]})
        return
    print(
        f"{result.changed:,} of {corpus.size} change.",
        *(f"{name} {count:,}" for name, count in result.by_attribute.items()),
        sep="  ",
    )
    print_changes(result.changes, "descriptions", "The commonest changes; --json lists all")
    for measure in ("f1", "rows_wholly_right") if result.gold else ():
        print(f"{measure} on {gold}: {result.gold['before'][measure]:.4f} -> {result.gold['after'][measure]:.4f}")


@with_reading_options
def curate(
    sources: Sources,
    dictionaries: Edited = Path("dictionaries"),
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where corrected rows go. Default: DIR/gold.jsonl.")
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="For a dataset: where decisions on its labels go. Default: DIR/corrections.csv."
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    as_json: JsonOption = False,
    *,
    options: "harmonize.ReadOptions",
) -> None:
    """Curate your dictionaries, and review a dataset's doubtful labels, from a page on this machine."""
    from harmonize.columns import MANIFEST
    from harmonize.curate.review import Review
    from harmonize.curate.session import Session
    from harmonize.curate.web import curation_app
    from harmonize.pages.server import serve

    corpus = _read(sources, options, _loaded_so_far(dictionaries))
    datasets = [harmonize.Dataset(source) for source in sources if Path(source, MANIFEST).is_file()]
    if corrections and not datasets:
        raise harmonize.HarmonizeError("--corrections: only a converted or merged dataset has labels to review")
    review = Review(datasets[0], corrections or dictionaries / "corrections.csv") if datasets else None
    serve(curation_app(Session(corpus, dictionaries, gold or dictionaries / "gold.jsonl"), review), port, as_json)
