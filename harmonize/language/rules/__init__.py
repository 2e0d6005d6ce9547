"""The grammar: one file for each subject. For each phrase, the rules are tried in this order."""

from harmonize.language.rules import (
    ages,
    descriptions,
    details,
    doubt,
    fields,
    matching,
    negation,
    people,
    phrase_ends,
    places,
    pronouns,
    scenery,
    things,
    topics,
    verbs,
    words,
)

GRAMMAR = [
    subject.rules
    for subject in (
        phrase_ends,
        fields,
        ages,
        doubt,
        words,
        pronouns,
        verbs,
        places,
        people,
        scenery,
        matching,
        descriptions,
        details,
        things,
        topics,
        negation,
    )
]
