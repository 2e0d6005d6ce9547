"""MOT Challenge sequences: `gt/gt.txt` beside `img1/`."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import images_under, open_text
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, boxed, in_batches
from harmonize.sources.splits import split_among

KIND = "mot"
IMAGES = "img1"
NO_CLASS = -1
PEDESTRIAN = (1, NO_CLASS)  # MOT15 has no classes, and other numbers in that column
LATER_COLUMNS = 9  # MOT16 and later end in class and visibility


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] * (path.name.lower() == "gt.txt")
    return sorted(file for depth in range(4) for file in path.glob("*/" * depth + "gt.txt"))


def detect(path: Path) -> bool:
    return bool(_files(path))


def _sequence(file: Path) -> Path:
    return file.parent.parent if file.parent.name == "gt" else file.parent


def _video(file: Path) -> str:
    return re.sub(r"-(DPM|FRCNN|SDP)$", "", _sequence(file).name)


def _pictures(folder: Path) -> dict[int, str]:
    """By frame. MOT's own have six digits and are JPEG; other datasets in its layout differ in both."""
    return {int(digits): name for name in images_under(folder) if (digits := name.rpartition(".")[0]).isdecimal()}


def _person_classes(file: Path, dictionaries: Dictionaries) -> Collection[int]:
    """CVAT numbers its classes by their lines in `labels.txt`."""
    if not (labels := file.with_name("labels.txt")).exists():
        return PEDESTRIAN
    with open_text(labels) as lines:
        found = {number for number, name in enumerate(lines, 1) if name.strip().lower() in dictionaries.person_classes}
    if not found:
        raise HarmonizeError(
            f"{labels}: names no class of persons; `person_classes` in a dictionary lists the classes that are"
        )
    return {*found, NO_CLASS}


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    files = _files(path.resolve()) if path.is_dir() else [path.resolve()]
    if not files:
        raise HarmonizeError(f"{path}: holds no gt.txt")
    root = min(path.resolve(), _sequence(files[0]), key=lambda folder: len(folder.parts))

    # MOT17 holds each video three times, once for each detector.
    videos: dict[tuple[Path, str], Path] = {}
    for file in files:
        videos.setdefault((_sequence(file).parent, _video(file)), file)
    skipped, files = [f.relative_to(root).as_posix() for f in files if f not in videos.values()], list(videos.values())

    def records() -> Iterator[Record | Reject]:
        for file in files:
            folder = _sequence(file).relative_to(root)
            split = split_among(folder.parts, dictionaries.splits)
            pictures = _pictures(_sequence(file) / IMAGES)
            video, name, persons = _video(file), _sequence(file).name, _person_classes(file, dictionaries)
            with open_text(file, options.encoding) as lines:
                for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip()):
                    try:
                        frame, person, left, top, width, height, *rest = map(float, line.split(","))
                        counts = not rest or (rest[0] != 0 and (len(rest) + 6 != LATER_COLUMNS or rest[1] in persons))
                        picture = pictures.get(int(frame), f"{int(frame):06}.jpg")
                        image = (folder / IMAGES / picture).as_posix()
                        who = f"{video}/{int(person)}" if counts and person >= 0 else None
                    except (ValueError, OverflowError):
                        yield Reject(
                            f"{name}/gt.txt, line {number}",
                            "not `frame, person, x, y, width, height`",
                            as_json(line.strip()),
                        )
                        continue
                    record = Record(
                        None, None, who, split, image, role=None if counts else "junk", frame=f"{name}/{int(frame)}"
                    )
                    yield boxed(record, (left - 1, top - 1, width, height))  # MOT counts pixels from 1

    return Source(options.source or KIND, KIND, files, in_batches(records()), root, skipped=skipped)
