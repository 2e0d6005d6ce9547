"""CVAT's XML, for images and for video."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from harmonize.disk import walk
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import MAX_XML_BYTES, expected_layout, images_under, well_formed
from harmonize.sources.image_paths import under_root
from harmonize.sources.labelled_boxes import Marked, source_of
from harmonize.sources.records import ReadOptions, Source, image_root, upright
from harmonize.sources.splits import split_in_name

IMAGES = "images"
UNDEFINED = "__undefined__"
_AREAS = ("polygon", "mask", "ellipse")  # each may be a person, so it is rejected and not passed over
_OWN_NAME = re.compile(r"frame_(\d{6,})")


def _is_cvat(file: Path) -> bool:
    with file.open("rb") as stream:
        return re.search(rb"<annotations\s*>\s*<version", stream.read(4096)) is not None


def _files(path: Path) -> list[Path]:
    near = [path / name for name in walk(path) if name.lower().endswith(".xml")] if path.is_dir() else [path]
    return [file for file in near if file.suffix.lower() == ".xml" and _is_cvat(file)]


def detect(path: Path) -> bool:
    return bool(_files(path))


class _Bounded:
    """Refuses a track or image that is too large before it is built."""

    def __init__(self, file: Path, stream: BinaryIO) -> None:
        self._file, self._stream, self.pending = file, stream, 0

    def read(self, size: int) -> bytes:
        self.pending += size
        if self.pending > MAX_XML_BYTES:
            raise HarmonizeError(
                f"{self._file}: a track or image is larger than the limit of {MAX_XML_BYTES >> 20} MiB"
            )
        return self._stream.read(size)


def _elements(file: Path) -> Iterator[Element]:
    with well_formed(file), file.open("rb") as stream:
        for _, element in ElementTree.iterparse(bounded := _Bounded(file, stream)):
            if element.tag in ("meta", "track", "image"):
                yield element
                element.clear()
                bounded.pending = 0


class _Task(NamedTuple):
    """What `<meta>` says of the frames."""

    is_of_images: bool = False
    frames: range = range(0)  # empty where there are several tasks, or frames were skipped

    @staticmethod
    def of(meta: Element) -> "_Task":
        size, start, stop = (int(meta.findtext(f"./*/{name}") or 0) for name in ("size", "start_frame", "stop_frame"))
        frames = range(start, stop + 1) if size == stop + 1 - start else range(0)
        return _Task(meta.findtext(".//mode") == "annotation", frames)

    def by_frame(self, names: list[str], file: Path) -> dict[int, str]:
        """A frame's number is its position, from 0. Only CVAT's own file names are sure to hold it."""
        numbered = {int(match[1]): name for name in names if (match := re.search(r"(\d+)\.\w+$", name))}
        in_order = names if self.is_of_images else [numbered[number] for number in sorted(numbered)]
        is_whole = len(in_order) == len(self.frames)
        # The file does not say whether its task put 10.jpg before 2.jpg.
        is_clear = not self.is_of_images or names == sorted(
            names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name)
        )
        if is_whole and is_clear:
            return dict(zip(self.frames, in_order, strict=True))
        if self.is_of_images and not all(_OWN_NAME.match(name) for name in names):
            cause = (
                "their order is unclear" if is_whole else f"the {len(names):,} that are there are not known to be all"
            )
            raise HarmonizeError(
                f"{file}: its tracks do not name their images, and {cause}; export the task as CVAT for images"
            )
        return numbered


def _box(shape: Element) -> list[float]:
    left, top, right, bottom = (float(shape.attrib[side]) for side in ("xtl", "ytl", "xbr", "ybr"))
    return upright([left, top, right - left, bottom - top], float(shape.get("rotation", 0)), about=0.5)


def _marks(file: Path, root: Path, video: str | None, splits: dict[str, str]) -> Iterator[Marked]:
    def there(*names: str) -> str:
        return next((name for name in names if (root / name).exists()), names[-1])

    folder, frames, task = f"{video}/" if video else "", dict[str, dict[int, str]](), _Task()

    def frame_image(subset: str, frame: int) -> str:
        if subset not in frames:
            where = there(f"{subset}/{folder}", folder)
            frames[subset] = {at: where + name for at, name in task.by_frame(images_under(root / where), file).items()}
        return frames[subset].get(frame, f"{folder}frame_{frame:06}.png")

    for number, holder in enumerate(_elements(file)):
        if holder.tag == "meta":
            task = _Task.of(holder)
            continue
        subset = under_root(holder.get("subset") or ".", None) or "."
        split = split_in_name(subset, splits) or split_in_name(file.stem, splits)
        within = "/".join(filter(None, [video, holder.get("task_id")]))
        for shape in holder:
            if shape.tag not in ("box", "tag", *_AREAS) or shape.get("outside") == "1":
                continue
            attributes = {a.attrib["name"]: a.text for a in shape.iter("attribute") if a.text != UNDEFINED}
            if holder.tag == "track":
                image, ids = frame_image(subset, int(shape.attrib["frame"])), {"track_id": holder.get("id", number)}
            elif own := _OWN_NAME.fullmatch(holder.attrib["name"]):  # a video's frames are listed with no suffix
                image, ids = frame_image(subset, int(own[1])), {}
            else:
                name = under_root(holder.attrib["name"], None) or ""
                image, ids = name and there(f"{subset}/{name}", folder + name, name), {}
            place = f"{file.name}, {holder.tag} {holder.get('id', number)}"
            if shape.tag == "tag":  # on a whole image, where its class is a label
                yield Marked(
                    place, under_root(image, None), None, None, attributes or {shape.attrib["label"]: 1}, split
                )
                continue
            kind, box = shape.get("label") or holder.attrib["label"], _box(shape) if shape.tag == "box" else None
            yield Marked(place, image and under_root(image, None), kind, box, attributes, split, within, ids=ids)


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    if not (files := _files(path)):
        raise HarmonizeError(f"{path}: holds no XML from CVAT")
    folder = path if path.is_dir() else path.parent
    root = image_root(options, folder, [folder / IMAGES])

    def marks() -> Iterator[Marked]:
        for file in files:
            video = (
                file.relative_to(folder).with_suffix("").as_posix().removeprefix("annotations/")
                if len(files) > 1
                else None
            )
            with expected_layout(file, "CVAT's XML"):
                yield from _marks(file, root or Path(options.image_root or folder), video, dictionaries.splits)

    return source_of(path.resolve().name if path.is_dir() else path.stem, files, marks, root, options, dictionaries)
