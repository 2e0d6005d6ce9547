"""What is asked of a search, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from PIL.Image import Image

from harmonize import HarmonizeError
from harmonize.crops import Box, as_shown, cut
from retrieval.data import images

Verdict = Literal["fits", "unsure", "does not fit"]


@dataclass
class Query:
    text: str | None = None
    attributes: str | None = None  # "gender=female torso_color=red|pink"
    image: Image | Path | str | None = None
    box: Box | None = None  # where in the image the person is; the others there are then their company
    like: int | None = None  # the `id` of an earlier hit, in place of an image

    def __post_init__(self) -> None:
        self.image = Path(self.image) if isinstance(self.image, str) else self.image
        self.frame = (
            images.open_query_image(self.image) if isinstance(self.image, Path) else self.image and as_shown(self.image)
        )
        try:
            self.crop = self.frame and cut(self.frame, self.box)
        except ValueError as error:
            raise HarmonizeError(str(error)) from None


@dataclass
class Match:
    """One attribute that the query asks for, and how likely the model finds it in a hit."""

    attribute: str
    label: str
    probability: float
    matched: bool
    verdict: Verdict


@dataclass
class Sighting:
    id: int
    file: str
    box: Box | None
    seconds: float | None


@dataclass
class Understood:
    """How a query was read."""

    attributes: dict[str, str]
    notes: list[str]


@dataclass
class Hit:
    rank: int
    score: float
    file: str
    box: Box | None = None
    seconds: float | None = None
    attributes: list[Match] = field(default_factory=list)
    word_gates: list[tuple[str, float]] = field(default_factory=list)
    id: int = -1  # its row in the index
    sightings: list[Sighting] = field(default_factory=list)  # of the same person, where they are grouped
