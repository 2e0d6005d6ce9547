"""The persons of an index of frames: each scene is grouped once, when a search first reaches it."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from retrieval.search.grouping import group
from retrieval.search.index import Index
from retrieval.search.query import Sighting


class People:
    """A scene is a video, or a folder whose frames are taken in the order of their names."""

    def __init__(self, index: Index, part: slice) -> None:
        self._index, self._part, self._rows_of_person = index, part, dict[int, list[int]]()

    def sightings(self, rows: list[int]) -> list[Sighting]:
        items = self._index.items.take(rows).to_pylist() if rows else []
        return [
            Sighting(row, own["file"], own["box"] and tuple(own["box"]), own["seconds"])
            for row, own in zip(rows, items, strict=True)
        ]

    def _group_scene_of(self, sighting: Sighting) -> None:
        index, files = self._index, self._index.items["file"]
        if sighting.seconds is None:
            in_folder = pc.equal(
                pc.replace_substring_regex(files, r"[/\\][^/\\]*$", ""), str(Path(sighting.file).parent)
            )
            in_scene = pc.and_(in_folder, index.items["seconds"].is_null())
        else:
            in_scene = pc.equal(files, sighting.file)
        rows = np.flatnonzero(in_scene.to_numpy() & (index.frame_numbers >= 0))
        rows = rows[pc.sort_indices(files.take(rows)).to_numpy()]
        boxes = np.array(index.items["box"].take(rows).to_pylist())
        person = group(index.gallery(rows).vectors[:, self._part], boxes, index.frame_numbers[rows])
        members: dict[int, list[int]] = {}
        for row, number in zip(rows.tolist(), person.tolist(), strict=True):
            self._rows_of_person[row] = members.setdefault(number, [])
            members[number].append(row)

    def first_of_each(self, order: list[int], rows: list[int], top: int, in_folders: bool) -> dict[int, list[int]]:
        """Of `rows` in this order, the place of each person's first, with all of that person's rows."""
        chosen, seen = dict[int, list[int]](), set[int]()
        for at in order:
            if len(chosen) == top:
                break
            if rows[at] not in seen:
                (sighting,) = self.sightings([rows[at]])
                is_grouped = sighting.box and (in_folders or sighting.seconds is not None)
                if is_grouped and sighting.id not in self._rows_of_person:
                    self._group_scene_of(sighting)
                chosen[at] = self._rows_of_person[sighting.id] if is_grouped else []
                seen.update(chosen[at])
        return chosen
