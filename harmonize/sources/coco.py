"""Boxes in COCO's JSON form, with the persons, tracks and attributes that tools add to it."""

import mmap
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, stem
from harmonize.sources.image_paths import under_root
from harmonize.sources.json_files import listed_under
from harmonize.sources.labelled_boxes import Marked, source_of
from harmonize.sources.records import ReadOptions, Source, image_root
from harmonize.sources.splits import split_of_file

ANNOTATIONS = "annotations"
OWN_KEYS = {"id", "image_id", "category_id", "bbox", "area", "iscrowd", "segmentation", "attributes"}


def _is_coco(path: Path) -> bool:
    if not (path.is_file() and path.suffix.lower() == ".json" and path.stat().st_size):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        is_object = re.match(rb"(\xef\xbb\xbf)?\s*{", content) is not None
        return is_object and all(
            content.find(key) >= 0 for key in (b'"categories"', b'"images"', b'"annotations"', b'"bbox"')
        )


def _files(path: Path) -> list[Path]:
    near = (
        sorted([*path.glob("*.json"), *path.glob(f"{ANNOTATIONS}/*.json"), *path.glob("*/*.coco.json")])
        if path.is_dir()
        else [path]
    )
    return list(filter(_is_coco, near))


def detect(path: Path) -> bool:
    return bool(_files(path))


def _image_folder(file: Path, options: ReadOptions, dictionaries: Dictionaries) -> Path | None:
    """instances_val2017.json lists the images in val2017, or as CVAT has it, in images/val2017 or images."""
    with expected_layout(file, "COCO's JSON"):
        first = next((str(image["file_name"]) for image in listed_under(file, options, "images")), "")
    folder, subset, kind = file.parent.resolve(), stem(file).rpartition("_")[2], dictionaries.source_of_image(first)
    top = folder.parent if folder.name == ANNOTATIONS else folder
    usual = [folder / inner] if kind and (inner := dictionaries.sources[kind].images) else []
    near = [top / subset, top / "images" / subset, top / "images", folder, top]
    holding = [where for where in near if under_root(first, None) and (where / first).is_file()]
    return image_root(options, folder, [*usual, *holding, *near[:1] * (top != folder)])


def _split(file: Path, dictionaries: Dictionaries) -> str | None:
    return split_of_file(file.parent, file.name, dictionaries.splits)


def _marks(
    file: Path, prefix: str, video: str | None, options: ReadOptions, dictionaries: Dictionaries
) -> Iterator[Marked]:
    split = _split(file, dictionaries)
    with expected_layout(file, "COCO's JSON"):
        images = {
            image["id"]: (
                under_root(prefix + image["file_name"], None),
                image.get("video_id", posixpath.dirname(image["file_name"]) or None),
            )
            for image in listed_under(file, options, "images")
        }
        classes = {category["id"]: category["name"] for category in listed_under(file, options, "categories")}
        for number, row in enumerate(listed_under(file, options, ANNOTATIONS), 1):
            image, own_video = images.get(row["image_id"], (None, None))
            within = "/".join(str(part) for part in (video, own_video) if part is not None)
            ids = {key: value for key, value in row.items() if key not in OWN_KEYS}
            attributes = row["attributes"] if isinstance(row.get("attributes"), dict) else {}
            place, kind = f"{file.name}, annotation {number}", str(classes.get(row["category_id"]))
            box = [float(row["bbox"][side]) for side in range(4)] if row.get("bbox") else None
            yield Marked(place, image, kind, box, attributes, split, within, bool(row.get("iscrowd")), ids)


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    files = _files(path) or [path]
    folders = {file: _image_folder(file, options, dictionaries) for file in files}
    distinct = set(folders.values())
    root = distinct.pop() if len(distinct) == 1 else Path(os.path.commonpath(list(filter(None, distinct))))

    def shown(file: Path) -> str:
        return file.relative_to(path).as_posix().removeprefix(f"{ANNOTATIONS}/") if path.is_dir() else file.name

    def marks() -> Iterator[Marked]:
        for file, folder in folders.items():
            prefix = f"{folder.relative_to(root).as_posix()}/" if folder and root and folder != root else ""
            yield from _marks(
                file, prefix, shown(file).removesuffix(".json") if len(files) > 1 else None, options, dictionaries
            )

    source = source_of(path.resolve().name if path.is_dir() else stem(path), files, marks, root, options, dictionaries)
    stated = {shown(file): _split(file, dictionaries) for file in files}
    source.file_splits = {name: split for name, split in stated.items() if split}
    if len(files) > 1 and not options.ids_within:  # one video's frames may have been dealt out to the files
        source.ids_may_span, source.columns["ids_within"] = True, ["file"]
    return source
