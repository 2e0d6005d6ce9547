"""The grammar: one file for each subject. For each phrase, the rules are tried in this order."""

from harmonize.language.rules import (
    descriptions,
    details,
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
        words,
        phrase_ends,
        pronouns,
        verbs,
        places,
        people,
        scenery,
        descriptions,
        details,
        things,
        topics,
        negation,
    )
]
