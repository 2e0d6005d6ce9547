"""Verbs find their subject. They and the prepositions say how the next noun stands to the person."""

from harmonize.language.classes import LETTER
from harmonize.language.links import NOTHING
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import THE_PERSON, Mode, Sentence, Subject

rules = Rules("Verbs and prepositions")

_VERB = "[{finite_verb apostrophe_s}]"


def _take_subject(s: Sentence, subject: Subject) -> None:
    s.clause.subject = subject
    s.clause.topic, s.other = subject


@rules.add(
    "{not he_or_she it who relative} [{apostrophe_s}]",
    last=True,
    reads={"a man stands by a woman's red bag": "luggage=-"},
)
def genitive_is_no_verb(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    "{wearing wears carrying carries has} [{is}]",
    when=lambda s, p: s.recent.thing >= 0,
    decides="subject",
    reads={"the coat she wears is yellow": "torso_color=yellow"},
)
def subject_before_a_relative_clause(s: Sentence, p: Phrase) -> None:
    _take_subject(s, Subject((s.recent.thing,), s.other))


@rules.add("{who} " + _VERB, decides="subject", reads={"a man beside a woman who wears a hat": "hat=-"})
def who_is_the_last_person(s: Sentence, p: Phrase) -> None:
    _take_subject(s, Subject(THE_PERSON, s.other))


@rules.add(
    _VERB,
    when=lambda s, p: s.other and s.recent.phrase.determiner == LETTER["their"] and s.recent.phrase.end == p.start,
    decides="subject",
    reads={"the woman, whose husband wears a hat, wears a red top": "torso_color=red hat=-"},
)
def whose_opens_an_aside(s: Sentence, p: Phrase) -> None:
    _take_subject(s, Subject(THE_PERSON, s.other))


@rules.add("{relative} " + _VERB, decides="subject", reads={"a man in a coat that is red": "torso_color=red"})
def which_is_the_last_noun(s: Sentence, p: Phrase) -> None:
    _take_subject(s, Subject(s.clause.topic, s.other))


@rules.add(
    "{not and} [{finite_verb apostrophe_s}]",
    when=lambda s, p: s.clause.waiting,
    decides="subject",
    reads={"the man with black hair is short": "height=short hair_length=-"},
)
def subject_before_an_aside(s: Sentence, p: Phrase) -> None:
    _take_subject(s, s.clause.waiting or s.clause.subject)
    s.clause.waiting = None


@rules.add(
    "{join break negation} " + _VERB, decides="subject", reads={"he has black hair and is short": "height=short"}
)
def same_subject_again(s: Sentence, p: Phrase) -> None:
    _take_subject(s, s.clause.subject)


@rules.add(_VERB, decides="subject", reads={"he has jeans, coat is long and is red": "torso_color=red"})
def subject_just_before(s: Sentence, p: Phrase) -> None:
    _take_subject(s, Subject(s.clause.topic, s.other))


@rules.add("[{is apostrophe_s}]", reads={"her top is green": "torso_color=green"})
def is_opens_a_predicate(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.PREDICATE


@rules.add(
    "{comma} [{participle in}]",
    reads={
        "a man next to a woman in red, wearing a hat": "hat=yes",
        "a man next to a woman in a coat, wearing a hat": "hat=yes",
    },
)
def comma_returns_to_the_subject(s: Sentence, p: Phrase) -> None:
    s.other = s.clause.subject.other


@rules.add(
    "{join} [{participle in with}]",
    when=lambda s, p: s.recent.thing == NOTHING,
    reads={"a man walking with a friend and carrying a bag": "luggage=yes"},
)
def participle_returns_to_the_subject(s: Sentence, p: Phrase) -> None:
    s.other = s.clause.subject.other


@rules.add("[{carries carrying}]", reads={"he holds a red coat": "torso_color=-"})
def carried_next(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.CARRIED


@rules.add(
    "{relative} [{wears has is}]",
    when=lambda s, p: s.clause.topic == (NOTHING,) and s.recent.phrase.kind == LETTER["object"],
    last=True,
    reads={"he walks a dog that wears a red sweater": "torso_color=-"},
)
def what_an_object_wears_is_scenery(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.SCENERY


@rules.add("[{scenery}]", reads={"looking at a red dress": "torso_color=-"})
def scenery_next(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.SCENERY


@rules.add(
    "[{preposition}]",
    when=lambda s, p: s.clause.mode is Mode.SCENERY,
    decides="mode",
    reads={"next to a heap of red coats": "torso_color=-"},
)
def scenery_goes_on(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    "[{in}]",
    when=lambda s, p: s.clause.mode is Mode.PREDICATE and s.clause.topic != THE_PERSON,
    decides="mode",
    reads={"her shoes are all black": "footwear_color=black torso_color=-"},
)
def predicate_goes_on(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    "[{wears has wearing with in action preposition}]", decides="mode", reads={"she is in red": "torso_color=red"}
)
def worn_next(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN


@rules.add("[{carrying action scenery}]", reads={"a man in a top walking with a white sign on it": "torso_color2=-"})
def no_detail_follows(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = NOTHING


@rules.add(
    "[{break}] {colour adjective}",
    when=lambda s, p: s.clause.mode is Mode.PREDICATE,
    decides="clause",
    reads={"her top is not black but green": "torso_color=green"},
)
def but_corrects_a_predicate(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    "[{break}]", decides="clause", reads={"a woman walks with a friend while her hair is black": "hair_color=dark"}
)
def new_clause(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.SUBJECT


@rules.add("[{break}] {indefinite}", reads={"a woman stands where a mannequin wears a red gown": "torso_color=-"})
def new_subject(s: Sentence, p: Phrase) -> None:
    s.clause.waiting = None


@rules.add("[{soft_stop}]", reads={"A man beside a woman. Red coat, with a logo on it.": "torso_color=red"})
def next_sentence(s: Sentence, p: Phrase) -> None:
    s.begin(p.end)
