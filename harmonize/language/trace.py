"""How one description was read, step by step, for whoever mends the grammar or a dictionary."""

from dataclasses import dataclass, field

from harmonize.language.cast import Cast
from harmonize.language.classes import NAME
from harmonize.language.links import UNNAMED, Link
from harmonize.language.phrases import Phrase
from harmonize.language.reader import RULES, Reader
from harmonize.language.rule import Rule
from harmonize.language.segments import segments, telling_part


@dataclass
class Trace:
    words: list[dict[str, str]] = field(default_factory=list)  # fillers are left out
    recasts: list[str] = field(default_factory=list)
    phrases: list[dict[str, str]] = field(default_factory=list)
    links: list[dict[str, str]] = field(default_factory=list)


def trace(text: str, reader: Reader) -> Trace:
    found, cast = Trace(), Cast()
    tokens = reader.tokenize([text], lambda recast: found.recasts.append(recast.name))

    def written(first: int, last: int | None = None) -> str:
        if first < 0:
            return f"({UNNAMED.get(first, 'nothing')})"
        return " ".join(text[tokens.start[first] : tokens.end[first if last is None else last]].split())

    found.words = [{"word": written(at), "class": NAME[kind]} for at, kind in enumerate(tokens.shape[:-1])]
    for offset, shape, _ in zip(*segments(tokens.shape), strict=True):
        fired: dict[Phrase, list[str]] = {}

        def note(phrase: Phrase, rule: Rule, fired: dict[Phrase, list[str]] = fired) -> None:
            fired.setdefault(phrase, []).append(rule.name)

        cast = reader.attach.read(telling_part(shape), cast, note)[1]
        found.phrases += [
            {"phrase": written(offset + p.start, offset + p.end - 1), "head": NAME[p.kind], "rules": ", ".join(names)}
            for p, names in fired.items()
        ]
    found.links = [
        {
            "word": written(k.first, k.last),
            "head": written(k.head),
            "owner": written(k.owner),
            "relation": RULES[k.relation],
        }
        for k in map(Link._make, reader.attach(tokens.shape).T.tolist())
    ]
    return found
