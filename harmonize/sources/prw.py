"""PRW as its owners lay it out: `frames/`, a `.mat` file of boxes for each frame, two lists of frames, and the queries."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, find, open_text, read_mat
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, boxed, in_batches

KIND = "prw"
BOX_KEYS = ("box_new", "anno_file", "anno_previous")


def detect(path: Path) -> bool:
    return path.is_dir() and find(path, "frame_test.mat") is not None


def in_frame(person: str | None, split: str | None, image: str, role: str | None) -> Record:
    """Frames are named cCAMERAsSEQUENCE_NUMBER."""
    frame = posixpath.splitext(image)[0]  # with its folder, since each video numbers its frames from the start
    camera = re.match(r"c(\d+)s\d", posixpath.basename(image))
    return Record(None, None, person, split, image, camera[1] if camera else None, role=role, frame=frame)


def _identified(person: float | str) -> str | None:
    return None if int(person) < 0 else str(int(person))


def read(path: Path, options: ReadOptions, _: Dictionaries) -> Source:
    if not (path.is_dir() and (listed := find(path, "frame_test.mat"))):
        raise HarmonizeError(f"{path}: expected PRW's folder, with frame_train.mat and frame_test.mat")
    folder, frames = listed.parent, dict[str, str]()
    for split in ("train", "test"):
        names = read_mat(folder / f"frame_{split}.mat", f"img_index_{split}")[f"img_index_{split}"]
        frames |= dict.fromkeys(map(str, np.atleast_1d(names)), split)
    annotations = {frame: folder / "annotations" / f"{frame}.jpg.mat" for frame in frames}
    queries = folder / "query_info.txt"

    def records() -> Iterator[Record | Reject]:
        for frame, file in annotations.items():
            content, split = read_mat(file), frames[frame]
            with expected_layout(file, "a PRW annotation"):
                rows = np.reshape([content[key] for key in BOX_KEYS if key in content][0], (-1, 5)).tolist()  # noqa: RUF015
            for person, *box in rows:
                yield boxed(
                    in_frame(_identified(person), split, f"{frame}.jpg", "gallery" if split == "test" else None),
                    box,
                )
        if queries.exists():
            with open_text(queries, options.encoding) as file_of_queries:
                for number, line in enumerate(file_of_queries, 1):
                    try:
                        if line.strip():
                            person, *box, frame = line.split()
                            yield boxed(in_frame(_identified(person), "test", f"{frame}.jpg", "query"), box)
                    except ValueError:
                        yield Reject(
                            f"{queries.name}, line {number}",
                            "not `person x y width height frame`",
                            as_json(line.strip()),
                        )

    files = [folder / "frame_train.mat", listed, *annotations.values(), *[queries] * queries.exists()]
    return Source(options.source or KIND, KIND, files, in_batches(records()), folder / "frames")
