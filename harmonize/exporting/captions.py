"""`reid_raw.json` and `imgs/`, as text-to-person trainers read CUHK-PEDES."""

import re
from pathlib import Path

import orjson
import pyarrow.compute as pc

from harmonize.columns import SPLITS
from harmonize.exporting.pictures import own_names, place
from harmonize.exporting.request import Exported, Request, has


def write(request: Request, folder: Path) -> Exported:
    images = request.for_a_trainer()
    images = request.without(images, pc.list_value_length(images["captions"]).to_numpy() == 0, "it has no description")
    names, ids, records = own_names(images), dict[str, int](), []
    rows = list(zip(names, images.select(["split", "person_id", "captions"]).to_pylist(), strict=True))
    for split in SPLITS:  # trainers want the training ids first, from 1, with no gaps
        records += [
            {
                "split": split,
                "captions": row["captions"],
                "file_path": name,
                "processed_tokens": [re.findall(r"\w+", caption.lower()) for caption in row["captions"]],
                "id": ids.setdefault(row["person_id"] or name, len(ids) + 1),
            }
            for name, row in rows
            if row["split"] == split
        ]
    place(images, names, folder / "imgs", request.copy)
    folder.mkdir(exist_ok=True)
    (folder / "reid_raw.json").write_bytes(orjson.dumps(records))
    nobody = images["person_id"].null_count
    alone = [f"{nobody:,} images name no person, and each has an id of its own."] * bool(nobody)
    untrained = ["It holds no training row."] * (not request.split and not has(images, "split", "train").any())
    return Exported(len(records), ["It holds no attributes.", *alone, *untrained])
