"""What the writer does not know gives no value."""

from harmonize.language.classes import LETTER
from harmonize.language.links import Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Doubt")

_CLAUSE = "{not break boundary comma colon question}*"
_REST_OF_A_LIST = (
    "(?: (?: {comma} {determiner}? {adjective}? {noun} ){0,4} {comma}? {or and} {determiner}? {adjective}? {noun} )?"
)

rules.recast(
    "unsure_as_a_key",
    "{boundary} [{unsure} {colon} {not boundary}*]",
    into="filler",
    reads={"Not visible: hat, bag": "hat=- luggage=-"},
)
rules.recast(
    "doubted_clause",
    "[{doubt}" + _CLAUSE + _REST_OF_A_LIST + "]",
    into="filler",
    sparing="doubt he_or_she",
    reads={"it is unclear whether he wears glasses, a hat or a bag": "gender=male glasses=- hat=- luggage=-"},
)
rules.recast("non", "[{non} {colour adjective}?]", into="filler", reads={"a non-black shirt": "torso_color=-"})


def _is_said_of_the_topic(s: Sentence, p: Phrase) -> bool:
    if s.clause.mode is Mode.PREDICATE:
        return s.clause.topic_relation is not Relation.REFERENCE  # "it is unclear" is said of nothing
    return p.kind == LETTER["unsure"] and s.recent.phrase.end == p.start


@rules.add(
    "{not join} [{unsure doubt}]",
    when=_is_said_of_the_topic,
    reads={"a hat is not visible": "hat=-", "hat or glasses cannot be made out": "glasses=-"},
)
def unseen_thing(s: Sentence, p: Phrase) -> None:
    """One whose colour is given was seen at least in part."""
    subject = s.clause.waiting.nouns if s.clause.waiting and s.clause.mode is not Mode.PREDICATE else ()
    s.found.ignored.update(noun for noun in (*s.clause.topic, *subject) if noun >= 0 and not s.found.colours.get(noun))
