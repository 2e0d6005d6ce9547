"""Words whose class depends on their neighbours."""

from harmonize.language.rule import Rules

rules = Rules("Words in context")

rules.recast(
    "whoever_reports_is_not_described",
    "{boundary} [{determiner human crowd he_or_she unknown} {not boundary thing reports}{0,8} {reports}] {not boundary}{0,8} {anybody he_or_she}",
    into="filler",
    reads={"A witness (female, 62) saw a man in a hat": "gender=male age=- hat=yes"},
)
rules.recast(
    "garment_says", "{clothing} [{reports}]", into="detail", reads={"her shirt says hello": "torso_pattern=picture"}
)
rules.recast(
    "person_as_an_adjective",
    """(?: {wearing wears with and has in carrying carries} | {not boundary} {determiner} ) {colour adjective attributive_detail}*
    [{human crowd}] {wearable}""",
    into="adjective",
    reads={"a woman in a blue skater skirt": "leg_color=blue"},
)
rules.recast(
    "short_as_a_garment",
    """(?: {colour adjective attributive_detail attributive_garment adjective_or_garment} | {not is} {unknown} )
    [{adjective_or_garment}]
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
    "garment_as_a_verb_of_another",
    "{garment} [{plural_garment}] {possessive} {body object}",
    into="action",
    reads={"a visor shades her eyes": "glasses=-"},
)
rules.recast(
    "adjective_as_a_verb",
    "{clothing and} [{adjective}] {definite}",
    into="action",
    reads={"he wore a shirt checked the time": "torso_pattern=-"},
)
