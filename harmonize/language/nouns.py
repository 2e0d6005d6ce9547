"""What each kind of phrase does to the reading of a sentence, by the class of its head."""

import re
from collections.abc import Callable

from harmonize.language.links import NOTHING, OUTFIT, PERSON, TOP, Rule
from harmonize.language.people import is_other
from harmonize.language.phrases import Phrase
from harmonize.language.sentence import Mode, Sentence, Subject

_ON_A_GARMENT = re.compile(r"(?:[n=AxQYO]|[tuv](?=[Ox])){0,6}[n>][tuvo][CJAx]{0,5}[GLd]")  # "a logo on his shirt"
_OR_A_GARMENT = re.compile(r"\|a?[GLd](?![GLd])")  # "a skirt or shorts"
_AND_A_GARMENT = re.compile(r",?&[GLd]")


def _detail_rule(s: Sentence, p: Phrase) -> Rule:
    """Several colours in the pattern of a garment that has none are that garment's colours."""
    return Rule.PATTERN_COLOURS if len(p.colours) > 1 and not s.last.colours else Rule.TRAILING_DETAIL


def _describe(s: Sentence, noun: int, p: Phrase, rule: Rule) -> None:
    if noun >= 0 and s.shape[noun] in "DA" and s.anchor not in (NOTHING, noun):
        s.attach(s.anchor, noun, p.words, _detail_rule(s, p))
    elif noun != NOTHING:
        s.attach(noun, noun, p.words, rule)


def no_head(s: Sentence, p: Phrase) -> None:
    """Adjectives with no noun after them describe something that came before."""
    if s.negated is not None or s.mode in (Mode.CARRIED, Mode.SCENERY):
        return
    gap = s.since_noun(p.start) if s.thing == s.last.head else "-"
    if p.after == "Y":
        s.attach(TOP, TOP, p.words, Rule.TRAILING_DETAIL)
    elif s.anchor >= 0 and (p.before in "Te" or (p.after == "Q" and p.colours and s.last.colours)):
        s.attach(s.anchor, s.anchor, p.words, Rule.TRAILING_DETAIL if s.last.colours else Rule.PATTERN_COLOURS)
    elif s.mode is Mode.PREDICATE:
        s.predicate = p.colours
        in_turn = p.after == "z" and len(p.words) == len(s.topic)  # "red and blue respectively"
        for turn, noun in enumerate(s.topic):
            _describe(s, noun, p.keeping([p.words[turn]]) if in_turn else p, s.topic_rule)
    elif not gap.strip(",IxqnQY"):  # "shirt red", "a coat in black", "hair shoulder length"
        p = p.keeping(word for word in p.words if word.letter != "C" or not s.last.colours)
        if gap != ",":
            _describe(s, s.thing, p, Rule.AFTER_NOUN)
        elif s.last.letter == "H":
            s.attach(PERSON, s.thing, p.words, Rule.AFTER_NOUN)
        else:
            s.attach(s.thing, PERSON, p.words, Rule.AFTER_NOUN)
    elif p.determiner:
        return
    elif p.before in "WwI" and p.colours:
        s.attach(OUTFIT, OUTFIT, p.words, Rule.DRESSED_IN)
    elif p.before in ".;,&MFPmfx" or (p.before in "In" and s.thing == NOTHING):
        s.attach(PERSON, PERSON, p.words, Rule.AFTER_NOUN)


def person(s: Sentence, p: Phrase) -> None:
    if p.after == "s" and s.cast.named | bool(s.cast.gender) and s.mode is not Mode.SUBJECT and p.determiner != "t":
        return  # "wearing her husband's jacket": what counts is the verb before
    gender = next((letter for letter in s.shape[p.start : p.end] if letter in "MFX"), "P")
    renames = (s.mode is Mode.PREDICATE and s.topic == (PERSON,)) or p.before == ":"  # "she is a young woman"
    renames |= s.last.letter in {"M", "F", "P"} and s.since_noun(p.start) == ","
    if not renames or gender == "X":
        leads = s.mode is Mode.SUBJECT or p.before == ","
        aside = s.mode in (Mode.SCENERY, Mode.CARRIED) and not leads
        aside &= bool(s.cast.named or s.cast.gender) or s.shape[s.start] == "E"
        s.other = is_other(s.cast, s.shape, p, gender, leads=leads, aside=aside)
        if leads and s.other and s.shape[s.start] in "WIT":  # "Wearing red, a woman walks past him"
            s.links = [link for link in s.links if link.first < s.start]
        if (leads and not s.other) or (s.waiting is None and (leads or not (s.other or s.cast.named))):
            s.subject = s.waiting = Subject((PERSON,), s.other)
    s.cast = s.cast.with_noun(gender, s.other)
    if s.negated is None:
        s.link(p.head, p.head, p.head, Rule.NOUN)
        s.attach(p.head, p.head, p.words, Rule.ADJECTIVE_NOUN)
    s.topic, s.thing, s.anchor, s.last = (PERSON,), NOTHING, NOTHING, p
    if s.mode is not Mode.PREDICATE:
        s.mode = Mode.WORN


def scenery(s: Sentence, p: Phrase) -> None:
    """An object or an unknown word: it takes its modifiers with it."""
    if p.letter == "x" and p.end - p.start == 1 and p.after not in "=:":
        if s.mode is Mode.PREDICATE and p.after in "atuv":
            s.mode = Mode.WORN  # "is scolding a child"
        return  # alone, it may as well be a verb or an adverb
    if p.letter == "x" and not p.determiner and (s.mode is Mode.PREDICATE or p.before in ".;,MFP"):
        no_head(s, p.keeping(word for word in p.words if word.letter != "C" or s.mode is Mode.PREDICATE))
        if p.words:
            return  # "her hair is long and glossy"
    if s.anchor >= 0 and p.after in "QY" and p.before in "Te" and s.negated is None:
        s.attach(s.anchor, s.anchor, p.words, Rule.TRAILING_DETAIL)  # "with a red lion on it"
    elif p.before not in "n<>I":
        s.anchor = s.thing = NOTHING
        if p.determiner == "a":
            s.singular = NOTHING
    s.topic, s.held, s.last = (NOTHING,), False, p
    if not (s.mode is Mode.CARRIED and p.after == "&") and not (s.mode is Mode.SCENERY and p.after == "n"):
        s.mode = Mode.WORN


def _share_colours(s: Sentence, p: Phrase) -> None:
    """A bare noun takes the colours of the one that it is listed with: "black pants and shoes"."""
    first, gap = s.last, s.since_noun(p.start)
    listed = gap in ("&", ",&") or (gap == "," and _AND_A_GARMENT.match(s.shape, p.end))
    own_clause = p.after in "=:" and s.waiting is None
    # In "a red shirt and shorts" the article shows that the colour is the shirt's alone.
    closed = p.letter == "L" and first.letter != "L" and first.determiner == "a"
    if listed and p.start == p.head and first.letter in {"G", "L", "d"} and not own_clause and not closed:
        s.shared = first.colours or (s.shared if first.start == first.head else ())
        for word in s.shared:
            s.link(p.head, p.head, word.first, Rule.SHARED_ADJECTIVE, word.last)
    else:
        s.shared = ()


def _main_noun(s: Sentence, p: Phrase) -> None:
    owner, words = PERSON if p.letter == "h" else p.head, p.words
    if s.thing < 0 and p.before in ".;,=sx" and not p.determiner and p.letter != "h":
        # In "tall, slim, red coat" the first words may be about the person.
        aside = tuple(word for word in words if word.set_off and word.letter == "J")
        s.attach(*((PERSON, p.head) if p.letter == "H" else (p.head, PERSON)), aside, Rule.AFTER_NOUN)
        words = tuple(word for word in words if not (word.set_off and word.letter == "J"))
    choice = _OR_A_GARMENT.match(s.shape, p.end) if p.after == "|" and p.letter in "GLd" and s.negated is None else None
    if choice:
        s.ignored.add(choice.end() - 1)
        s.link(owner, p.head, p.head, Rule.ALTERNATIVES, choice.end() - 1)
    else:
        s.link(owner, p.head, p.head, Rule.NOUN)
    s.attach(owner, p.head, words, Rule.ADJECTIVE_NOUN)
    if p.before == "l" and not p.colours:  # "his coat is red, and so are his shoes"
        for word in s.predicate:
            s.link(p.head, p.head, word.first, Rule.REFERENCE, word.last)
    if p.letter in "GLd":
        _share_colours(s, p)
        s.garments.append(p.head)
    s.anchor = p.head
    if p.letter == "L":
        s.plural = p.head
    elif p.letter != "h":
        s.singular = p.head


def _detail(s: Sentence, p: Phrase) -> None:
    rule = _detail_rule(s, p)
    if garment := _ON_A_GARMENT.match(s.shape, p.end):
        owner = s.anchor = garment.end() - 1
    elif p.after == "Y" and p.before != "T":
        owner = TOP
    elif s.mode is Mode.PREDICATE and s.topic[-1] >= 0:
        owner, rule = s.topic[-1], s.topic_rule
    elif s.singular >= 0 and (p.determiner == "o" or (p.after == "Q" and s.anchor < 0)):
        owner = s.anchor = s.singular
    elif s.anchor >= 0 and p.before not in "Ww" and not (p.before == "," and p.after == "T"):
        owner = s.anchor
    else:  # on its own, as in "white short sleeves"
        owner = s.anchor = p.head
        rule = Rule.ADJECTIVE_NOUN
    s.link(owner, p.head, p.head, Rule.NOUN if owner == p.head else rule)
    s.attach(owner, p.head, p.words, rule)


def _become_topic(s: Sentence, p: Phrase) -> None:
    """The noun is what a predicate would now describe, with those that it is listed with."""
    awaited = s.waiting is not None and s.waiting.nouns[0] >= 0
    listed = awaited and s.since_noun(p.start) in ("&", ",", ",&") and not s.last.colours
    s.topic = (*s.topic[-8:], p.head) if listed else (p.head,)
    owned = p.determiner == "o" or (p.before == "s" and s.at(p.start - 2) in "MFPX")
    leads = p.before in ".;b" or (p.before in ",&" and (awaited or p.determiner in ("u", "v", "t")))
    leads |= p.before == "," and p.start == p.head and p.letter == "H"  # "..., hair is dark"
    if listed or owned or (leads and (s.waiting is None or awaited or p.after == "=")):
        s.waiting = Subject(s.topic, s.other)
    elif awaited and p.before not in "nTI<>":
        s.waiting = None
    s.thing, s.topic_rule, s.held = p.head, Rule.PREDICATE, False
    goes_on = s.mode is Mode.CARRIED or (s.mode is Mode.SCENERY and _AND_A_GARMENT.match(s.shape, p.end))
    if not (goes_on and p.after == "&"):
        s.mode = Mode.WORN


def own_thing(s: Sentence, p: Phrase) -> None:
    """A garment, bag, body part or detail. It counts unless it is negated, scenery, or carried clothing."""
    carried = s.held or (s.mode is Mode.CARRIED and (p.before not in ",&" or p.letter == "G"))
    if s.negated is not None or s.mode is Mode.SCENERY or (carried and p.letter not in "BHh"):
        s.ignored.add(p.head)
    if s.negated is not None and not p.colours:
        s.link(p.head, p.head, s.negated, Rule.NEGATION)
    if p.letter in "DA":
        _detail(s, p)
    else:
        _main_noun(s, p)
    if p.letter != "h" and not (p.letter in "DA" and s.mode is Mode.PREDICATE):
        _become_topic(s, p)
    s.last = p


_HANDLERS: dict[str, Callable[[Sentence, Phrase], None]] = {"MFPX": person, "Ox": scenery, "GLdBHhDA": own_thing}
HEADS = {"": no_head} | {letter: handler for letters, handler in _HANDLERS.items() for letter in letters}
