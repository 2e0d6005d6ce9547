"""What a link says, by the dictionaries: "short" is a length of hair, a height, or a kind of trousers."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from harmonize.language.classes import COLOUR
from harmonize.language.links import Relation
from harmonize.scheme.values import Scheme
from harmonize.scheme.vocabulary import Term, Thing

_BEFORE_THE_NOUN = (Relation.ADJECTIVE_NOUN, Relation.COORDINATION, Relation.ALTERNATIVES)


class Candidate(NamedTuple):
    """A value that an attribute may get, unless a better placed one wins."""

    attribute: int
    mask: int
    layer: int
    second_only: bool  # the colour of a detail
    stated: bool  # by a modifier, not implied by a noun


class Meanings:
    def __init__(self, scheme: Scheme, things: list[Thing]) -> None:
        self._scheme = scheme
        self._number = {name: number for number, name in enumerate(scheme)}
        # For each thing: its attributes, with the name of each one's value set.
        self._attributes = {
            t: {name: a.value_set.name for name, a in scheme.items() if a.of in t.covers} for t in things
        }

    def _on(self, thing: Thing, said: dict[str, int], anywhere: bool) -> dict[str, int]:
        """Values keyed by attribute or value set, as attributes of `thing`."""
        found = {name: said[values] for name, values in self._attributes[thing].items() if values in said}
        return found | {name: mask for name, mask in said.items() if name in self._scheme} if anywhere else found

    def _modifies(self, word: Term, noun: Thing, target: Thing) -> dict[str, int]:
        found = self._on(target, word.senses.get("", {}), anywhere=False)
        for ancestor in reversed(noun.lineage):
            if ancestor in word.senses:
                found |= self._on(target, word.senses[ancestor], anywhere=True)
        return found

    def _target(self, owner: Thing, head: Thing) -> Thing:
        """Stripes describe the garment that has them; hair, or sleeves named after pants, describe themselves."""
        own = self._attributes[head].keys()
        shares = own & self._attributes[owner].keys() or (not own and head.kind in ("detail", "garment"))
        return owner if shares else head

    def _says(self, owner: Thing, head: Thing, word: Term | Thing, relation: Relation) -> tuple[Thing, dict[str, int]]:
        target = owner if owner is head else self._target(owner, head)
        if relation == Relation.NEGATION:
            return head, self._on(head, head.denies, anywhere=True)
        if isinstance(word, Thing):
            return target, self._on(target, word.implies, anywhere=True)
        if relation == Relation.SHARED_ADJECTIVE and head.own_colour:
            return head, {}
        if (said := self._modifies(word, head, target)) or relation in (
            Relation.TRAILING_DETAIL,
            Relation.PATTERN_COLOURS,
        ):
            return target, said
        return owner, self._modifies(word, owner, owner)

    def __call__(self, owner: Thing, head: Thing, words: list[Term | Thing], relation: Relation) -> list[Candidate]:
        """Several `words` are alternatives: they give the union, for the attributes that all of them give."""
        targets, said = zip(*(self._says(owner, head, word, relation) for word in words), strict=True)
        target, candidates = targets[0], []
        is_detail = relation == Relation.TRAILING_DETAIL or (
            relation == Relation.PATTERN_COLOURS and head is not owner and head.own_colour
        )
        is_detail &= target is owner or head.own_colour
        # A dress's collar is not on the legs, but "a red sleeveless dress" is red all over.
        within = self._attributes[head] if head.kind == "detail" and relation not in _BEFORE_THE_NOUN else {}
        for name in said[0]:
            attribute = self._scheme[name]
            if all(name in other for other in said) and (name in within or not within):
                mask = reduce(or_, (other[name] for other in said))
                if relation == Relation.AGE_IN_YEARS:  # a range holds every band between its ends
                    mask = (1 << mask.bit_length()) - (mask & -mask)
                candidates.append(
                    Candidate(
                        attribute=self._number[name],
                        mask=mask,
                        layer=target.covers.get(attribute.of or "", target.covers[target.name]),
                        second_only=is_detail and (attribute.value_set.name == COLOUR or owner.kind == "body"),
                        stated=isinstance(words[0], Term),
                    )
                )
        return candidates
