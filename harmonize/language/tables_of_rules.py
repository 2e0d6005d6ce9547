"""The tables of docs/grammar.md: `python -m harmonize.language.tables_of_rules docs/grammar.md` writes them anew."""

import sys
from pathlib import Path

from harmonize.language.classes import CLASSES, GROUPS
from harmonize.language.rules import GRAMMAR

MARK = "<!-- The rest is written by `python -m harmonize.language.tables_of_rules docs/grammar.md`. -->"


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("\n", " ⏎ ")


def tables() -> str:
    lines = ["## Word classes", "", "| class | for example |", "|---|---|"]
    lines += [f"| `{name}` | {example} |" for name, example in CLASSES.items()]
    lines += ["", "| group | its classes |", "|---|---|", *(f"| `{name}` | {of} |" for name, of in GROUPS.items())]
    lines += ["", "## The rules", "", "A dash stands for no value."]
    for subject in GRAMMAR:
        lines += ["", f"### {subject.title}", "", "| rule | text | gives |", "|---|---|---|"]
        for name, reads in [(r.name, r.reads) for r in subject.recasts] + [(r.name, r.reads) for r in subject.rules]:
            texts, values = ("<br>".join(map(_cell, column)) for column in (reads, reads.values()))
            lines.append(f"| `{name}` | {texts} | {values} |")
    return "\n".join([MARK, "", *lines, ""])


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(page.read_text(encoding="utf-8").partition(MARK)[0] + tables(), encoding="utf-8")
