"""Words whose class depends on their neighbours."""

from harmonize.language.rule import Rules

rules = Rules("Words in context")

rules.recast(
    "short_as_a_garment",
    """{colour adjective attributive_detail attributive_garment unknown adjective_or_garment} [{adjective_or_garment}]
    (?! {join} {colour adjective adjective_or_garment}{0,3} {any_body attributive_detail})
    {join boundary with break preposition action}""",
    into="plural_garment",
    reads={"a black short.": "leg_type=shorts", "a black short, sleeveless top": "leg_type=-"},
)
rules.recast(
    "short_as_an_adjective", "[{adjective_or_garment}]", into="adjective", reads={"short hair": "hair_length=short"}
)
rules.recast(
    "verb_as_an_adjective",
    "{colour} [{action}] {wearable}",
    into="adjective",
    reads={"black running shorts": "leg_color=black"},
)
rules.recast(
    "garment_as_a_verb",
    "{he_or_she human} [{clothing}] {indefinite definite possessive unknown adjective} | {preposition} {indefinite definite}",
    into="action",
    reads={"he skirts the puddle": "leg_type=-"},
)
rules.recast(
    "adjective_as_a_verb",
    "{clothing and} [{adjective}] {definite}",
    into="action",
    reads={"he wore a shirt checked the time": "torso_pattern=-"},
)
