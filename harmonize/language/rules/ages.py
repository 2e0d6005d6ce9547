"""Numbers that are ages, and the initials that reports write beside them."""

from harmonize.language.classes import LETTER
from harmonize.language.links import PERSON, Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import Sentence

rules = Rules("Ages and initials")

_RANGE = "{any_number} (?: {preposition and or}? {roughly}? {any_number} )?"
_AROUND_AN_INITIAL = "{boundary comma colon years object} [INITIAL] {comma any_number age boundary roughly adjective}"
_AGE = LETTER["age"]


def _as_an_age(name: str, before: str, after: str, reads: dict[str, str]) -> None:
    rules.recast(name, f"{before} [{_RANGE}] {after}", into="age", sparing="preposition and or roughly", reads=reads)


rules.recast(
    "m_for_male",
    _AROUND_AN_INITIAL.replace("INITIAL", "{male_initial}"),
    into="man",
    reads={"M/30/slim": "gender=male"},
)
rules.recast(
    "f_for_female",
    _AROUND_AN_INITIAL.replace("INITIAL", "{female_initial}"),
    into="woman",
    reads={"F, 17": "gender=female"},
)
_as_an_age("years_old", "", "{years}", {"a 14-year-old girl": "age=under_20", "40-45 yrs": "age=25_45|35_55"})
_as_an_age(
    "aged", "{age_word} {colon is roughly preposition scenery comma}*", "{not unknown}", {"Age: about 22": "age=15_35"}
)
_as_an_age(
    "number_beside_the_person",
    "{human any_stranger} (?: {comma}+ | {comma}* {preposition}? {roughly} | {preposition} )",
    "{comma boundary and in with wearing}",
    {"Boy, 6. Red top": "age=under_20", "a man, 67 kg": "age=-"},
)
_as_an_age(
    "person_of_about",
    "{human any_stranger} {preposition} {roughly}",
    "{not unknown}",
    {"a student of about 20 walks": "age=15_35"},
)
rules.recast(
    "number_by_itself",
    "(?: {not unknown any_number} {comma} | {human} ) [{number}] {comma}",
    into="age",
    reads={"tall, 22, slim": "age=15_35", "box: 112, 40, 198": "age=-"},
)
rules.recast(
    "range_by_itself",
    "{comma human} [{number}{2}] {not unknown any_number}",
    into="age",
    reads={"tall, 25-30, slim": "age=15_35|25_45", "tall, 5-8, slim": "age=-"},
)
_as_an_age(
    "about_a_number",
    "{boundary comma is} {roughly}",
    "{object}? {comma boundary}",
    {"A man. About 50, slim.": "age=35_55"},
)
_as_an_age(
    "is_a_number",
    "{human any_stranger he_or_she they who and} {is apostrophe_s} {roughly preposition scenery}*",
    "{comma boundary break and with}",
    {"she is 46 but looks younger": "age=35_55"},
)
rules.recast(
    "inside_a_range",
    "{age} [{preposition and or roughly}+] {age}",
    into="filler",
    reads={"aged 10 to 30": "age=under_20|15_35|25_45"},
)
rules.recast(
    "roughly_as_a_preposition",
    "[{roughly}]",
    into="preposition",
    reads={"A man. People around him carry bags.": "luggage=-"},
)
rules.recast("aged_as_an_adjective", "[{age_word}] {human}", into="adjective", reads={"an aged man": "age=over_50"})
rules.recast(
    "age_as_a_noun",
    "[{age_word}]",
    into="body",
    reads={"Age: elderly": "age=over_50", "her hair is long, her age is young": "age=15_35"},
)
rules.recast(
    "other_numbers_are_unknown_words", "[{any_number}]", into="unknown", reads={"a red 23 jersey": "torso_color=red"}
)


@rules.add("{not age} [{age}]", reads={"17 years old": "age=under_20|15_35", "20s or 30s": "age=15_35|25_45"})
def age_in_years(s: Sentence, p: Phrase) -> None:
    is_a_range = p.after == _AGE
    s.other &= s.cast.has_person  # "Police seek a 14-year-old girl"
    s.link(PERSON, PERSON, p.head, Relation.AGE_IN_YEARS, p.head + is_a_range)
