"""CUHK-SYSU: every box in `Images.mat`, joined on the exact box with the identities in `Train.mat` and `TestG50.mat`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, find, read_mat
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, boxed, in_batches

KIND = "cuhk-sysu"
Place = tuple[str, tuple[int, ...]]  # an image and a box


def detect(path: Path) -> bool:
    return path.is_dir() and find(path, "Images.mat") is not None


def _structs(value: Any) -> list[Any]:
    """MATLAB's arrays of one struct load as the struct itself, and cells of structs may load as objects."""
    listed = [value] if isinstance(value, dict) else list(np.ravel(value))
    return [item if isinstance(item, dict) else vars(item) for item in listed]


def _place(image: str, struct: dict[str, Any]) -> Place:
    return str(image), tuple(np.ravel(struct["idlocate"]).astype(int).tolist())


def read(path: Path, options: ReadOptions, _: Dictionaries) -> Source:
    if not (path.is_dir() and (boxes := find(path, "Images.mat"))):
        raise HarmonizeError(f"{path}: expected CUHK-SYSU's folder, with annotation/Images.mat")
    pool, train, test = (
        boxes.parent / name for name in ("pool.mat", "test/train_test/Train.mat", "test/train_test/TestG50.mat")
    )
    persons: dict[Place, str] = {}
    # The usual protocol searches 100 frames for each query; the file for 50 names the same persons.
    test = usual if (usual := test.with_name("TestG100.mat")).exists() else test
    queries: dict[Place, str] = {}  # with the frames of its gallery
    with expected_layout(boxes.parent, "CUHK-SYSU's annotation folder"):
        test_frames = set(map(str, np.atleast_1d(read_mat(pool, "pool")["pool"])))
        for person in _structs(read_mat(train, "Train")["Train"]):
            persons |= {_place(scene["imname"], scene): str(person["idname"]) for scene in _structs(person["scene"])}
        for task in _structs(read_mat(test, test.stem)[test.stem]):
            query = _structs(task["Query"])[0]
            gallery = [str(scene["imname"]) for scene in _structs(task["Gallery"])]
            queries[_place(query["imname"], query)] = as_json({"gallery": gallery})
            seen = (_place(scene["imname"], scene) for scene in (query, *_structs(task["Gallery"])))
            persons |= {place: str(query["idname"]) for place in seen if place[1]}
        frames = _structs(read_mat(boxes, "Img")["Img"])
        places = [_place(frame["imname"], box) for frame in frames for box in _structs(frame["box"])]

    def records() -> Iterator[Record | Reject]:
        for place in places:
            image, box = place
            split = "test" if image in test_frames else "train"
            role = "query" if place in queries else "gallery" if split == "test" else None
            yield boxed(
                Record(
                    None,
                    None,
                    persons.get(place),
                    split,
                    image,
                    labels=queries.get(place),
                    role=role,
                    frame=Path(image).stem,
                ),
                box,
            )

    return Source(
        options.source or KIND,
        KIND,
        [boxes, pool, train, test],
        in_batches(records()),
        boxes.parent.parent / "Image" / "SSM",
    )
