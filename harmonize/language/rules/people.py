"""Whether a noun names the described person, who is the first one named, or someone else."""

from harmonize.language.cast import GENDER_OF, Cast, Gender
from harmonize.language.classes import LETTER, classes
from harmonize.language.links import NOTHING
from harmonize.language.patterns import pattern
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, ahead, since_noun
from harmonize.language.sentence import THE_PERSON, Mode, Sentence, Subject

rules = Rules("People")

_ANYBODY, _DEFINITE = classes("anybody"), LETTER["definite"]
_GENDERED = pattern("{man woman any_stranger}")
_after_a_comma = since_noun("{comma}")
is_beside_the_person = ahead(
    """(?: {is action unknown preposition apostrophe_s who}{0,4} {scenery} | {is action}{1,3} {with} | {action} ) {preposition}?
    (?: {he_or_she} | {her} (?! {colour adjective unknown object wearable body any_detail}) )
    | {in} {definite} {scene}"""
)


def _gender(s: Sentence, p: Phrase) -> Gender:
    word = _GENDERED.search(s.shape, p.start, p.end)
    return GENDER_OF[word[0]] if word else "either"


def _leads(s: Sentence, p: Phrase) -> bool:
    """It stands where the subject of a clause would."""
    return s.clause.mode is Mode.SUBJECT or p.before == LETTER["comma"]


def _is_an_aside(s: Sentence, p: Phrase) -> bool:
    stands_by = s.clause.mode in (Mode.SCENERY, Mode.CARRIED) and not _leads(s, p)
    return stands_by and (s.cast.has_person or s.shape[s.clause.start] == LETTER["scenery"])


def _introduce(s: Sentence, p: Phrase, other: bool) -> None:
    s.other, clause, leads = other, s.clause, _leads(s, p)
    if (leads and not other) or (clause.waiting is None and (leads or not (other or s.cast.named))):
        clause.subject = clause.waiting = Subject(THE_PERSON, other)


@rules.add(
    "[(?! {definite} {not determiner}) ... {anybody}] {apostrophe_s}",
    when=lambda s, p: s.cast.has_person and s.clause.mode is not Mode.SUBJECT,
    last=True,
    reads={"a woman wearing her husband's red jacket": "torso_color=red"},
)
def owner_is_not_the_wearer(s: Sentence, p: Phrase) -> None:
    s.cast = s.cast.with_other(_gender(s, p)) if p.kind in classes("any_stranger") else s.cast


def _is_alone(s: Sentence, p: Phrase) -> bool:
    """Nobody else is named so far, or "the mother" is said again of the only person."""
    if s.cast.has_person:
        return p.determiner == _DEFINITE and not s.cast.others and _gender(s, p) == s.cast.gender and _leads(s, p)
    return not (_is_an_aside(s, p) or p.before == LETTER["with"])


@rules.add(
    "[(?! {possessive their}) ... {any_stranger}]",
    when=_is_alone,
    decides="who",
    reads={"A mother in a red coat": "gender=female torso_color=red age=-"},
)
def the_only_person(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=False)


@rules.add(
    "[{possessive} {not determiner}* {any_stranger}]",
    when=lambda s, p: not s.cast.named and s.shape[p.start - 1] == LETTER["relative"],
    decides="who",
    reads={"It was stated that her daughter wears a hat.": "hat=yes"},
)
def relative_of_whoever_reports(s: Sentence, p: Phrase) -> None:
    s.cast, s.found.links = Cast(), []
    _introduce(s, p, other=False)


@rules.add("[... {any_stranger crowd}]", decides="who", reads={"a man and a friend in a hat": "hat=-"})
def stranger(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=True)


@rules.add(
    "[... {human}]",
    when=lambda s, p: (s.clause.mode is Mode.PREDICATE and s.clause.topic == THE_PERSON) or p.before == LETTER["colon"],
    decides="who",
    reads={"he is a stocky man in a hat": "build=large hat=yes"},
)
def is_renames_the_person(s: Sentence, p: Phrase) -> None:
    if s.other and not s.cast.has_person:  # "two people appear, and the first is a man"
        _introduce(s, p, other=False)


@rules.add(
    "{comma} [{indefinite} ... {man woman}]",
    when=lambda s, p: s.cast.gender == "either" and not s.cast.others,
    decides="who",
    reads={"The child in this photo, a little girl, has a hat.": "gender=female hat=yes"},
)
def apposition_after_an_aside(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=False)


@rules.add(
    "{comma} [... {human}]",
    when=lambda s, p: s.recent.phrase.kind in classes("human any_stranger") and _after_a_comma(s, p),
    decides="who",
    reads={"the woman, a student, wears a hat": "hat=yes", "the woman, a tall student, walks": "height=tall"},
)
def apposition(s: Sentence, p: Phrase) -> None:
    pass


@rules.add("[... {human}]", when=_is_an_aside, decides="who", reads={"next to a man in a hat stands a woman": "hat=-"})
def someone_in_the_scene(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=True)


@rules.add("[{possessive their} {not determiner}* {human}]", decides="who", reads={"Her child wears a hat.": "hat=-"})
def someone_of_theirs(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=True)


@rules.add(
    "[... {human}]",
    when=lambda s, p: not s.cast.has_person,
    decides="who",
    reads={"a red top, worn by a tall guy": "gender=male", "a hat on a lady": "gender=female"},
)
def first_person_named(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=False)


@rules.add(
    "[... {human}]",
    when=is_beside_the_person,
    decides="who",
    reads={"A man in a hat. The person behind him has a backpack.": "backpack=-"},
)
def someone_beside_the_person(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=True)


@rules.add(
    "{not boundary with and preposition comma} [... {human}]",
    when=lambda s, p: s.cast.gender == "either" and not s.cast.others and _gender(s, p) != "either",
    decides="who",
    reads={"I would take the pedestrian as a woman in a hat": "gender=female hat=yes"},
)
def the_person_gets_a_gender(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=False)


@rules.add(
    "[{definite} {not determiner}* {human}]",
    decides="who",
    reads={"A man with a woman. The woman has a hat.": "hat=-", "A man walks. The person has a hat.": "hat=yes"},
)
def the_person_again(s: Sentence, p: Phrase) -> None:
    gender, others, leads = _gender(s, p), s.cast.others, _leads(s, p)
    is_the_other = gender == "either" and "either" in others and not leads
    _introduce(s, p, is_the_other or (s.cast.disagrees(gender) and (bool(others) or not leads)))


@rules.add(
    "[{not determiner}* {human}]",
    when=lambda s, p: _leads(s, p) and not (s.cast.named and s.cast.disagrees(_gender(s, p))),
    decides="who",
    reads={"Man walking. Person has a hat.": "hat=yes"},
)
def bare_noun_is_the_person(s: Sentence, p: Phrase) -> None:
    _introduce(s, p, other=False)


@rules.add(
    "[... {human}]",
    decides="who",
    reads={"A man walks. A woman wears a hat.": "hat=-", "A man walks. A man wears a hat.": "hat=yes"},
)
def a_further_person(s: Sentence, p: Phrase) -> None:
    gender = _gender(s, p)
    is_new = s.cast.named and (gender == "either" or p.start > 1)
    _introduce(s, p, is_new or s.cast.disagrees(gender) or not _leads(s, p))


@rules.add(
    "[... {anybody}]",
    when=lambda s, p: s.other and s.shape[s.clause.start] in classes("wearing in with") and _leads(s, p),
    reads={"A man walks. Wearing a hat, a woman passes.": "hat=-"},
)
def fronted_clothes_were_someone_elses(s: Sentence, p: Phrase) -> None:
    s.found.links = [link for link in s.found.links if link[2] < s.clause.start]


@rules.add(
    "[... {anybody}]", when=lambda s, p: s.clause.negation is None, reads={"a tall man": "gender=male height=tall"}
)
def person_noun(s: Sentence, p: Phrase) -> None:
    s.name(p.head)
    s.modify(p.head, p.head, p.words)


@rules.add("[... {anybody}]", reads={"a man with a woman. She has a hat.": "hat=-"})
def person_becomes_the_topic(s: Sentence, p: Phrase) -> None:
    s.cast = (s.cast.with_other if s.other else s.cast.with_noun)(_gender(s, p))
    s.clause.topic, s.recent.phrase = THE_PERSON, p
    s.recent.thing = s.recent.anchor = NOTHING
    if s.clause.mode is not Mode.PREDICATE:
        s.clause.mode = Mode.WORN
