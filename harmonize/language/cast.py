"""Who is known so far: the described person, who is the first one named, and the others."""

from typing import Literal, NamedTuple

from harmonize.language.classes import classes

Gender = Literal["male", "female", "either"]
_BY_GENDER: dict[Gender, str] = {
    "male": "man male_stranger he his",
    "female": "woman female_stranger she her",
    "either": "person stranger crowd",
}
GENDER_OF = {letter: gender for gender, names in _BY_GENDER.items() for letter in classes(names)}


class Cast(NamedTuple):
    """All that is remembered from one sentence to the next."""

    gender: Gender = "either"  # of the described person
    named: bool = False  # a noun has named them
    others: frozenset[Gender] = frozenset()  # the genders of the other people met so far
    other_spoke_last: bool = False  # the last sentence was about one of those

    @property
    def has_person(self) -> bool:
        return self.named or self.gender != "either"

    def disagrees(self, gender: Gender) -> bool:
        return "either" not in (gender, self.gender) and gender != self.gender

    def means_other(self, pronoun: Gender, talking_of_other: bool) -> bool:
        """A pronoun that disagrees is a slip, unless there is someone whom it fits."""
        if pronoun == self.gender:
            return talking_of_other and pronoun in self.others
        return pronoun in self.others or (self.gender != "either" and "either" in self.others)

    def with_pronoun(self, gender: Gender) -> "Cast":
        return self._replace(gender=gender) if self.gender == "either" else self

    def with_noun(self, gender: Gender) -> "Cast":
        stays = gender == "either" or (self.named and self.gender != "either")
        return Cast(self.gender if stays else gender, True, self.others, self.other_spoke_last)

    def with_other(self, gender: Gender) -> "Cast":
        return self._replace(others=self.others | {gender})
