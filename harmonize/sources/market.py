"""Market-1501: four folders of crops, and one set of labels for each person in `market_attribute.mat`."""

from collections.abc import Iterator
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.crops import crop_record
from harmonize.sources.files import expected_layout, find, images_under, read_mat
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, in_batches

KIND = "market-1501"
LABELS = "market_attribute.mat"
FOLDERS = ("bounding_box_train", "bounding_box_test", "query", "gt_bbox")


def detect(path: Path) -> bool:
    return bool(find(path, LABELS) or (path.is_dir() and find(path, "gt_bbox")))


def _persons(path: Path) -> dict[str, tuple[str, str]]:
    """Person -> split and labels. The two splits order their fields differently, so fields go by name."""
    content, persons = read_mat(path, "market_attribute")["market_attribute"], {}
    with expected_layout(path, "Market-1501's attribute file"):
        for split in ("train", "test"):
            fields = sorted(set(content[split]) - {"image_index"})
            for row, person in enumerate(content[split]["image_index"]):
                persons[str(person)] = split, as_json({field: int(content[split][field][row]) for field in fields})
    return persons


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    labels = find(path, LABELS) if path.is_dir() else path
    folder = Path(options.image_root) if options.image_root else path if path.is_dir() else path.parent
    found = [where for name in FOLDERS if folder.is_dir() and (where := find(folder, name, depth=int(path.is_dir())))]
    root = found[0].parent if found else folder
    images = [f"{where.name}/{name}" for where in found for name in images_under(where)]
    if not (labels or images):
        raise HarmonizeError(f"{path}: holds neither {LABELS} nor any of {', '.join(FOLDERS)}")
    persons = _persons(labels) if labels else {}

    def records() -> Iterator[Record | Reject]:
        splits = {person: split for person, (split, _) in persons.items()}
        pictured = set()
        for image in images:
            record = crop_record(image, dictionaries.splits)
            if not record.frame:
                yield Reject(image, "not named person_cCAMERAsSEQUENCE_FRAME_box", as_json({"image": image}))
                continue
            if record.person:
                pictured.add(record.person)
                split = record.split or splits.get(record.person)  # gt_bbox holds both splits, and comes last
                if split:
                    splits[record.person] = split
                label = persons[record.person][1] if record.person in persons else None
                role = "gt_bbox" if image.lower().startswith("gt_bbox/") else record.role
                record = record._replace(annotation=record.person, split=split, labels=label, role=role)
            yield record
        for person, (split, label) in persons.items():
            if person not in pictured:
                yield Record(person, person, person, split, labels=label)

    return Source(options.source or KIND, KIND, [labels] if labels else [], in_batches(records()), root, images)
