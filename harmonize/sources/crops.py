"""A folder of images with no attributes: re-ID crops, VIPeR, or plain photos."""

import re
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import images_under
from harmonize.sources.records import ReadOptions, Record, Source, in_batches

_NAME = re.compile(r"(?P<person>-?\d{1,5})_(?:(?P<frame>c(?P<camera>\d+)(?:s\d+_\d+|_f\d+)?))?")
_CAMERA_FOLDER = re.compile(r"cam_?(\w+)")
_PERSON_FOLDER = re.compile(r"\d{1,6}")


def crop_record(image: str, splits: dict[str, str]) -> Record:
    """What the re-ID conventions say: `0002_c1s1_000451_03.jpg`, `cam_a/000_45.bmp`, `train/0002/any.jpg`."""
    *folders, name = image.lower().split("/")
    match = _NAME.match(name)
    person, frame, camera = match.groups() if match else (None, None, None)
    if folders and not camera and _PERSON_FOLDER.fullmatch(folders[-1]):
        person = folders[-1]
    named = [found[1] for found in map(_CAMERA_FOLDER.fullmatch, folders) if found]
    camera = camera or (named[0] if named else None)
    folder = next((folder for folder in folders if folder in splits), "")
    split = splits.get(folder)
    role = "query" if folder == "query" else "gallery" if split == "test" else None
    # Person 0 is a distractor only in Market's naming; VIPeR's is a person.
    if person and person.startswith("-"):
        person, role = None, "junk"
    elif person and int(person) == 0 and frame and "s" in frame:
        person, role = None, "distractor"
    frame = frame if frame and "_" in frame else None
    return Record(image, image, person, split, image, camera, role=role, frame=frame)


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    images = images_under(path) if path.is_dir() else []
    if not images:
        raise HarmonizeError(f"{path}: expected a folder with images in it")
    records = (crop_record(image, dictionaries.splits) for image in images)
    return Source(options.source or path.resolve().name.lower(), None, [], in_batches(records), path, images)
