"""Grouping against MOT's identities: `python -m benchmarks.grouping RUN DATASET [STEP]`.

The default detector searches one frame in STEP. Precision and recall count pairs of sightings, among those that fit a marked box.
"""

import sys

import numpy as np
from sklearn.metrics import pair_confusion_matrix

import retrieval
from harmonize import Dataset
from retrieval.data.rows import read_rows, with_crops
from retrieval.evaluation.frames import detect_all
from retrieval.model.detection import DEFAULT_DETECTOR
from retrieval.ranking.metrics import overlaps
from retrieval.search.grouping import group


def main(run: retrieval.Run, dataset: Dataset, step: int) -> None:
    rows, model = read_rows(dataset).dropna(subset="person_id").sort_values("image"), run.model
    rows = rows[rows["image"].isin(rows["image"].unique()[::step])]
    rows = with_crops(rows, dataset, "test", print)
    seen = detect_all(model, rows, retrieval.load_detector(DEFAULT_DETECTOR))
    assert seen.gallery
    groups = group(seen.gallery.vectors[:, model.parts[model.for_photos]], seen.boxes, seen.frame)
    fit = overlaps(seen.boxes, np.array([crop.box for crop in rows["crop"]]))
    fit *= seen.frame[:, None] == seen.rows["frame_number"].to_numpy()
    is_marked = fit.max(1) >= 0.5
    persons, groups = rows["person_id"].factorize()[0][fit.argmax(1)][is_marked], groups[is_marked]
    (_, wrong), (missed, right) = pair_confusion_matrix(persons, groups)
    print(
        f"{len(persons)} sightings of {len(set(persons))} persons make {len(set(groups))} groups: "
        f"precision {right / (right + wrong):.2f}, recall {right / (right + missed):.2f}"
    )


if __name__ == "__main__":
    main(retrieval.load_run(sys.argv[1]), Dataset(sys.argv[2]), int((sys.argv[3:] or ["30"])[0]))
