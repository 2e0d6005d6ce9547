"""Market-1501 and DukeMTMC-reID: folders of crops, and one set of labels for each person in a MATLAB file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.file_names import FileNames
from harmonize.sources.files import expected_layout, find, find_mat, images_under, read_mat
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, in_batches

FOLDERS = ("bounding_box_train", "bounding_box_test", "query", "gt_bbox")


@dataclass(frozen=True)
class LabelledPersons:
    kind: str
    variable: str  # and the file's usual stem
    own_folder: str | None = None  # by which it is known without its labels

    def _labels(self, path: Path) -> Path | None:
        return find_mat(path, self.variable, f"{self.variable}.mat")

    def detect(self, path: Path) -> bool:
        return bool(self._labels(path) or (self.own_folder and path.is_dir() and find(path, self.own_folder)))

    def _persons(self, path: Path) -> dict[str, tuple[str, str]]:
        """Person -> split and labels. The two splits order their fields differently, so fields go by name."""
        content, persons = read_mat(path, self.variable)[self.variable], {}
        with expected_layout(path, f"{self.variable}.mat"):
            for split in ("train", "test"):
                fields = sorted(set(content[split]) - {"image_index"})
                for row, person in enumerate(content[split]["image_index"]):
                    persons[str(person)] = split, as_json({field: int(content[split][field][row]) for field in fields})
        return persons

    def read(self, path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
        labels = self._labels(path) if path.is_dir() else path
        folder = Path(options.image_root) if options.image_root else path if path.is_dir() else path.parent
        found = [
            where for name in FOLDERS if folder.is_dir() and (where := find(folder, name, depth=int(path.is_dir())))
        ]
        root = found[0].parent if found else folder
        images = [f"{where.name}/{name}" for where in found for name in images_under(where)]
        if not (labels or images):
            raise HarmonizeError(f"{path}: holds neither {self.variable}.mat nor any of {', '.join(FOLDERS)}")
        persons = self._persons(labels) if labels else {}

        def records() -> Iterator[Record | Reject]:
            splits = {person: split for person, (split, _) in persons.items()}
            pictured = set()
            for record in map(FileNames(dictionaries), images):
                if not record.frame:
                    yield Reject(
                        record.image or "", "not named by person, camera and frame", as_json({"image": record.image})
                    )
                    continue
                if record.person:
                    pictured.add(record.person)
                    split = record.split or splits.get(record.person)  # gt_bbox holds both splits, and comes last
                    if split:
                        splits[record.person] = split
                    label = persons[record.person][1] if record.person in persons else None
                    record = record._replace(annotation=record.person, split=split, labels=label)
                yield record
            for person, (split, label) in persons.items():
                if person not in pictured:
                    yield Record(person, person, person, split, labels=label)

        return Source(
            options.source or self.kind, self.kind, [labels] if labels else [], in_batches(records()), root, images
        )


MARKET = LabelledPersons("market-1501", "market_attribute", "gt_bbox")
DUKE = LabelledPersons("dukemtmc", "duke_attribute")
