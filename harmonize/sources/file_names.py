"""What an image's path says of its person, camera and split, by the dictionaries' `file_names`."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache

from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.records import Record
from harmonize.sources.splits import split_in_name

SAMPLE = 2000


def counted_afresh(person: str | None, split: str | None) -> str | None:
    """The id of a person in a dataset whose test set starts its numbers again. Its val is cut from train."""
    return person and split and f"{'test' if split == 'test' else 'train'}/{person}"


class FileNames:
    def __init__(self, dictionaries: Dictionaries, images: Sequence[str] = ()) -> None:
        """`images` are the folder's, by which a pattern with `only_if_most` is judged."""
        self._splits, self._roles = dictionaries.splits, dictionaries.roles
        every = [(re.compile(entry.match, re.IGNORECASE), entry) for entry in dictionaries.file_names.values()]
        self._patterns = [(pattern, entry) for pattern, entry in every if not entry.only_if_most]
        named = [image for image in images[:: len(images) // SAMPLE + 1] if self(image).person]
        self._patterns = [
            (pattern, entry)
            for pattern, entry in every
            if not entry.only_if_most or 2 * sum(bool(pattern.search(image)) for image in named) > len(named)
        ]

    def __call__(self, image: str, split: str | None = None, role: str | None = None) -> Record:
        """A `split` and `role` that are given count where the image's folders state none."""
        stated, own_role = _of_folder(self, posixpath.dirname(image))
        split = stated or split
        role = own_role or role or ("gallery" if split == "test" else None)
        for pattern, entry in self._patterns:
            if match := pattern.search(image):
                said = match.groupdict()
                person, frame = said.get("person"), said.get("frame")
                person = (counted_afresh(person, split) or person) if entry.test_counts_afresh else person
                role = "junk" if said.get("junk") else "distractor" if said.get("distractor") else role
                camera = said.get("camera")
                return Record(
                    image,
                    image,
                    person,
                    split,
                    image,
                    camera and camera.lower(),
                    role=role,
                    frame=frame and frame.lower(),
                )
        return Record(image, image, None, split, image, role=role)

    def of_folder(self, folder: str) -> tuple[str | None, str | None]:
        names = folder.lower().split("/")
        role = next((self._roles[name] for name in names if name in self._roles), None)
        return next(filter(None, (split_in_name(name, self._splits) for name in names)), None), role


_of_folder = lru_cache(maxsize=256)(FileNames.of_folder)
