"""Gold files, and scoring against them. A claim is right only if its set is exactly the gold one."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harmonize.api import extract_many
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.values import Scheme
from harmonize.sources.files import open_text

UNSCORED = "?"


class GoldRow(NamedTuple):
    text: str
    labels: dict[str, str]  # `a|b` is a set, `a,b` accepts either, `?` is not scored


class Mistake(NamedTuple):
    text: str
    attribute: str
    got: str
    want: str


@dataclass
class Score:
    rows: int
    whole: int = 0
    gold: Counter[str] = field(default_factory=Counter)
    claimed: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)

    def f1(self, attribute: str) -> float:
        return 2 * self.right[attribute] / max(self.gold[attribute] + self.claimed[attribute], 1)

    @property
    def totals(self) -> dict[str, float]:
        right, claimed, gold = self.right.total(), self.claimed.total(), self.gold.total()
        return {
            "precision": right / max(claimed, 1),
            "recall": right / max(gold, 1),
            "f1": 2 * right / max(claimed + gold, 1),
            "rows_wholly_right": self.whole / self.rows,
        }


def accepted_sets(scheme: Scheme, attribute: str, label: str) -> set[int]:
    value_set = scheme[attribute].value_set
    return {value_set.bits(option) for option in label.split(",") if option and option != UNSCORED}


def read_gold(path: Path, scheme: Scheme) -> list[GoldRow]:
    rows = []
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    row = json.loads(line)
                    if not isinstance(row["text"], str):
                        raise TypeError
                    rows.append(GoldRow(row["text"], dict(row["labels"])))
                    for attribute, label in rows[-1].labels.items():
                        accepted_sets(scheme, attribute, label)
            except HarmonizeError as error:
                raise HarmonizeError(f"{path}: line {number}: {error}") from None
            except (ValueError, KeyError, TypeError, AttributeError):
                raise HarmonizeError(
                    f'{path}: line {number}: expected {{"text": "...", "labels": {{"attribute": "value"}}}}'
                ) from None
    if not rows:
        raise HarmonizeError(f"{path}: holds no gold rows")
    return rows


def score(gold: list[GoldRow], dictionaries: Dictionaries) -> Score:
    """Scores the attributes that the gold file labels anywhere: it was not made for the others."""
    scheme, result = dictionaries.scheme, Score(len(gold))
    labelled = {attribute for row in gold for attribute in row.labels}
    for row, reading in zip(gold, extract_many([row.text for row in gold], dictionaries), strict=True):
        found, before = {claim.attribute: claim.bits for claim in reading.claims}, len(result.mistakes)
        for attribute in (name for name in scheme if name in labelled and row.labels.get(name) != UNSCORED):
            accepted, mask = accepted_sets(scheme, attribute, row.labels.get(attribute, "")), found.get(attribute, 0)
            result.gold[attribute] += bool(accepted)
            result.claimed[attribute] += bool(mask)
            result.right[attribute] += mask in accepted
            if mask not in (accepted or {0}):
                result.mistakes.append(
                    Mistake(row.text, attribute, scheme.label(attribute, mask), row.labels.get(attribute, ""))
                )
        result.whole += len(result.mistakes) == before
    return result
