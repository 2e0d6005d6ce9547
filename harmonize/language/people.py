"""Who is meant: the described person, who is the first one named, or someone else."""

import re
from typing import NamedTuple

from harmonize.language.phrases import Phrase

_GENDER = {"m": "M", "u": "M", "f": "F", "v": "F"}
_BESIDE_THE_PERSON = re.compile(r"(?:[=VxnsU]{0,4}E|[=V]{1,3}T)n?(?:[mf]|v(?![CJxOGLdBHDA]))")  # "... walks behind her"


class Cast(NamedTuple):
    """What is remembered from one sentence to the next."""

    gender: str = ""  # of the described person: M, F or unknown
    named: bool = False  # a noun has named them
    others: str = ""  # the genders of other people met so far
    other_spoke_last: bool = False  # the last sentence was about one of those

    def means_other(self, pronoun: str, talking_of_other: bool) -> bool:
        """A pronoun that disagrees is a slip, unless there is someone whom it fits."""
        gender = _GENDER[pronoun]
        if gender == self.gender:
            return talking_of_other and gender in self.others
        return gender in self.others or (bool(self.gender) and "P" in self.others)

    def with_pronoun(self, pronoun: str) -> "Cast":
        return self if self.gender else self._replace(gender=_GENDER[pronoun])

    def with_noun(self, gender: str, other: bool) -> "Cast":
        if other:
            return self._replace(others="".join(sorted({*self.others, gender.replace("X", "P")})))
        return self._replace(
            named=True, gender=self.gender if gender == "P" or (self.named and self.gender) else gender
        )


def is_other(cast: Cast, shape: str, phrase: Phrase, gender: str, *, leads: bool, aside: bool) -> bool:
    """Whether a person noun names someone else. It `leads` a clause, or is an `aside` such as "next to a man"."""
    determiner = phrase.determiner
    if gender == "X" or aside or determiner in ("u", "v", "o"):
        return True
    if not (cast.named or cast.gender):
        return False
    if _BESIDE_THE_PERSON.match(shape, phrase.end):
        return True
    disagrees = gender != "P" and cast.gender not in ("", gender)
    if determiner == "t":
        return (disagrees and (bool(cast.others) or not leads)) or (gender == "P" and "P" in cast.others and not leads)
    if not determiner and leads and not (disagrees and cast.named):
        return False
    return disagrees or not leads or (cast.named and (gender == "P" or phrase.start > 0))
