"""Grouping against MOT's identities, in the marked boxes: `python -m benchmarks.grouping RUN DATASET [STEP]`.

One frame in STEP is taken. Precision and recall are those of the pairs of sightings that are put together.
"""

import sys

import numpy as np
from sklearn.metrics import pair_confusion_matrix

import retrieval
from harmonize import Dataset
from retrieval.data.rows import read_rows, with_crops
from retrieval.search.grouping import group


def main(run: retrieval.Run, dataset: Dataset, step: int) -> None:
    rows, model = read_rows(dataset).dropna(subset="person_id").sort_values("image"), run.model
    rows = rows[rows["image"].isin(rows["image"].unique()[::step])]
    rows = with_crops(rows, dataset, "test", print)
    vectors = model.embed_crops(rows["crop"].tolist(), rows["key"].tolist()).vectors[:, model.parts[model.for_photos]]
    found = group(vectors, np.array([crop.box for crop in rows["crop"]]), rows["image"].factorize()[0])
    (_, wrong), (missed, right) = pair_confusion_matrix(rows["person_id"].factorize()[0], found)
    print(
        f"{len(rows)} sightings of {rows['person_id'].nunique()} persons make {found.max() + 1} groups: "
        f"precision {right / (right + wrong):.2f}, recall {right / (right + missed):.2f}"
    )


if __name__ == "__main__":
    main(retrieval.load_run(sys.argv[1]), Dataset(sys.argv[2]), int((sys.argv[3:] or [30])[0]))
