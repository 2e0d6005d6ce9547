"""A draft crosswalk for a coded source: its columns and values with their counts, and what the extractor makes of their names."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import orjson

from harmonize.api import extract
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.crosswalk import LISTED, field_key, flatten, value_keys
from harmonize.sources.formats import open_source
from harmonize.sources.records import ReadOptions
from harmonize.sources.splits import words_of
from harmonize.tables import remote

MOST_VALUES = 60  # a column with more holds no codes
YES, NO = "yes", "no"
Says = dict[str, str]


@dataclass
class Draft:
    name: str
    counts: dict[str, Counter[str]]  # by column and value
    proposals: dict[tuple[str, str], Says]
    not_codes: list[str]


class _Proposer:
    def __init__(self, dictionaries: Dictionaries) -> None:
        self._dictionaries, self._meant = dictionaries, dictionaries.label_words
        spoken = sorted((word for word, meant in self._meant.items() if meant not in (YES, NO)), key=len, reverse=True)
        self._spoken = re.compile(rf"\b(?:{'|'.join(map(re.escape, spoken))})\b")

    def _read(self, text: str) -> Says:
        return extract(f"A person with {text}", self._dictionaries).labels or extract(text, self._dictionaries).labels

    def _reading(self, *names: str) -> Says:
        """Labels put the noun first, as in upperBodyRed. What that noun implies by itself is not the label's doing."""
        if any(re.search(r"\d\d", name) for name in names):  # a range of years, whose words mislead
            return {}
        words = " ".join(word for name in names for word in words_of(name.replace("&", " or ").replace("/", " or ")))
        terms = self._dictionaries.vocabulary.terms
        first, *rest = self._spoken.sub(lambda found: self._meant[found[0]], words).split() or [""]
        if rest and first in terms and terms[first].thing and not terms[first].senses:
            said, alone = self._read(" ".join([*rest, first])), self._read(first)
            return self._read(" ".join(rest)) | said if said == alone else said
        return self._read(" ".join([first, *rest]))

    def _opposite(self, says: Says) -> Says:
        """Only the value of a two-valued attribute that the label is about; a bag that is absent leaves other luggage open."""
        scheme = self._dictionaries.scheme
        pairs = {name: value for name, value in says.items() if len(scheme[name].value_set.values) == 2}
        own = {name: value for name, value in pairs.items() if len(says) == 1 or name in says.values()}
        return {
            name: scheme.label(name, scheme[name].value_set.everything & ~scheme.bits(name, value))
            for name, value in own.items()
        }

    def __call__(self, column: str, values: Counter[str]) -> Iterator[tuple[str, Says]]:
        answers = {value: self._meant.get(value) for value in values}
        is_flag = not any(
            value.isdecimal() and int(value) > 1 and count * 100 > values.total() for value, count in values.items()
        )
        for value, answer in answers.items():
            if answer in (YES, NO) and is_flag:
                says = self._reading(column)
                yield value, says if answer == YES else self._opposite(says)
            elif any(map(str.isalpha, value)):
                # The column's name alone says nothing of one value: "hat: unsure" is no hat.
                says, alone = self._reading(column, value), self._reading(column)
                yield value, says if says != alone or self._reading(value) else {}


def draft(location: str, options: ReadOptions, dictionaries: Dictionaries) -> Draft:
    counts: dict[str, Counter[str]] = {}
    with remote.local_copy(location) as local:
        source = open_source(local, replace(options, draft=True), dictionaries)[1]
        for batch in source.batches:
            labels = Counter(row.labels for row in batch.records().rows if row.labels and not row.text)
            for text, rows in labels.items():
                given = orjson.loads(text)
                for column, value in flatten(
                    given if isinstance(given, dict) else dict.fromkeys(given, LISTED)
                ).items():
                    if len(values := counts.setdefault(column, Counter())) <= MOST_VALUES and value is not None:
                        values.update(dict.fromkeys(value_keys(value), rows))
    paths = set(map(field_key, dictionaries.columns["image"]))
    not_codes = [
        column for column, values in counts.items() if not 0 < len(values) <= MOST_VALUES or field_key(column) in paths
    ]
    if not (counts := {column: values for column, values in counts.items() if column not in not_codes}):
        raise HarmonizeError(f"{location}: holds no coded labels, so it needs no crosswalk")
    propose = _Proposer(dictionaries)
    proposals = {
        (column, value): says for column, values in counts.items() for value, says in propose(column, values) if says
    }
    return Draft(source.name, counts, proposals, not_codes)


def _text(made: Draft) -> str:
    def quoted(word: str) -> str:
        return (
            word
            if re.fullmatch(r"\w[\w.|-]*", word, re.ASCII)
            else json.dumps(word, ensure_ascii=not word.isprintable())
        )

    lines = [
        "# A draft. Its proposals come from the labels' names alone, so check each against the source's own documentation.",
        "# {} says nothing; fill it in as {torso_color: red}. Each comment is a count of rows.",
        "sources:",
        f"  {quoted(made.name)}:",
        f"    ignore: [{', '.join(map(quoted, made.not_codes))}]",
        "    labels:",
    ]
    for column, values in made.counts.items():
        lines.append(f"      {quoted(column.replace('+', ' '))}:")
        for value, rows in sorted(values.items()):
            says = ", ".join(f"{name}: {label}" for name, label in made.proposals.get((column, value), {}).items())
            lines.append(f"        {quoted(value)}: {{{says}}}  # {rows:,}")
    return "\n".join(lines) + "\n"


def write_draft(folder: Path, made: Draft) -> Path:
    path = folder / (re.sub(r"[^\w-]", "_", made.name) + ".yaml")
    if path.exists():
        raise HarmonizeError(f"{path}: exists already")
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(path, _text(made).encode())
    return path
