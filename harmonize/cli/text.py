"""Commands on single descriptions and gold files."""

from dataclasses import asdict
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer

import harmonize
from harmonize.terminal import DictionariesOption, JsonOption, console, print_json, print_table

COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


def explain(
    text: Annotated[str, typer.Argument(help="One description.")],
    dictionaries: DictionariesOption = None,
    traced: Annotated[
        bool, typer.Option("--trace", help="Show the word classes, phrases, rules and links too.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show each value that a description gives, with the words and the rule that gave it."""
    from harmonize.api import extractor_for
    from harmonize.language.trace import trace

    reading = harmonize.extract(text, dictionaries)
    steps = asdict(trace(text, extractor_for(dictionaries).with_all_words)) if traced else {}
    if as_json:
        print_json({"text": text, "labels": reading.labels, "claims": list(map(asdict, reading.claims))} | steps)
        return
    from rich.text import Text

    claims = sorted(reading.claims, key=lambda claim: (claim.end, claim.start))
    colour = dict(zip(dict.fromkeys(claim.end for claim in claims), cycle(COLOURS)))
    shown = Text(text)
    for claim in reversed(claims):
        shown.stylize(f"bold {colour[claim.end]}", claim.start, claim.end)
    console().print(shown, end="\n\n")
    for title, step in steps.items():
        if step:
            rows = [row if isinstance(row, dict) else {"rule": row} for row in step]
            print_table(list(rows[0]), (list(row.values()) for row in rows), title.capitalize())
            print()
    if not claims:
        print("It gives no attribute.")
        return
    values = ([c.attribute, c.label, c.code, Text(c.words, colour[c.end]), c.rule] for c in claims)
    print_table(["attribute", "value", "code", "words", "rule"], values)


def score(
    gold: Annotated[Path, typer.Argument(help='JSON Lines of {"text": ..., "labels": {...}}.')],
    dictionaries: DictionariesOption = None,
    errors: Annotated[bool, typer.Option("--errors", help="List each mistake.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Score the extractor against gold labels."""
    from harmonize.curate import gold as scoring

    loaded = harmonize.Dictionaries.load(dictionaries)
    result = scoring.score(scoring.read_gold(gold, loaded.scheme), loaded)
    rows = [
        (name, result.gold[name], result.claimed[name], result.right[name], round(result.f1(name), 3))
        for name in result.gold
    ]
    header = ["attribute", "gold", "claimed", "right", "f1"]
    if as_json:
        by_attribute = {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}
        print_json({**result.totals, "attributes": by_attribute, "mistakes": [m._asdict() for m in result.mistakes]})
        return
    for mistake in result.mistakes if errors else []:
        print(f"{mistake.text.strip()}\n    {mistake.attribute}: got {mistake.got or '-'}, want {mistake.want or '-'}")
    print_table(header, rows)
    print("  ".join(f"{name} {value:.3f}" for name, value in result.totals.items()))
