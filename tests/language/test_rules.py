"""The examples that the grammar's rules carry."""

from dataclasses import replace
from pathlib import Path

import pytest

import harmonize
from harmonize.api import extractor_for
from harmonize.language.extractor import Extractor
from harmonize.language.rules import GRAMMAR
from harmonize.language.tables_of_rules import tables

RULES = [rule for subject in GRAMMAR for rule in (*subject.recasts, *subject.rules)]


def mistakes(extractor, rule):
    texts, scheme = list(rule.reads), extractor.scheme
    masks = dict(zip(scheme, extractor(texts).masks(len(texts), len(scheme)), strict=True))
    return [
        f"{text!r}: {name} is {found}"
        for row, text in enumerate(texts)
        for name, _, wanted in (pair.partition("=") for pair in rule.reads[text].split())
        if (found := scheme.label(name, int(masks[name][row])) or "-") != wanted
    ]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_reads_its_examples_and_is_needed_for_them(rule):
    def others(rules):
        return [other for other in rules if other is not rule]

    dictionaries = harmonize.Dictionaries.load()
    assert mistakes(extractor_for(dictionaries), rule) == []
    without = [replace(subject, recasts=others(subject.recasts), rules=others(subject.rules)) for subject in GRAMMAR]
    assert mistakes(Extractor(dictionaries, without), rule), "no example needs this rule"


def test_rule_names_are_distinct():
    assert len({rule.name for rule in RULES}) == len(RULES)


def test_the_docs_list_every_rule():
    assert (Path(__file__).parents[2] / "docs/grammar.md").read_text(encoding="utf-8").endswith(tables())
