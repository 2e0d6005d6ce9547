"""How well an untrained model judges attributes by `retrieval/prompts.yaml`: `python -m benchmarks.prompts MARKET MODEL`.

One crop of each person counts. The figure is the mean recall of the sentences that 15 or more persons' labels fit.
"""

import sys

import numpy as np
import torch

import retrieval
from harmonize import Dataset
from retrieval.data.rows import read_rows, with_crops
from retrieval.model.prompts import sentences_of

FEWEST = 15


def main(dataset: Dataset, run: retrieval.Run) -> None:
    model, rows = run.model, read_rows(dataset).dropna(subset="person_id").drop_duplicates("person_id")
    rows = with_crops(rows, dataset, "test", print)
    gallery = model.main.judged(model.embed_crops(rows["crop"].tolist(), rows["key"].tolist()))
    chances = dict(zip(model.scheme, gallery.probabilities.split(model.columns.sizes, 1), strict=True))
    for name, sentences in sentences_of(model.scheme).items():
        sets, truth = np.array([model.scheme.bits(name, label) for label in sentences]), rows[f"{name}_any"].to_numpy()
        covers = (torch.from_numpy(sets)[:, None] >> torch.arange(chances[name].shape[1]) & 1).float()
        is_right = sets[(chances[name] @ covers.T).argmax(1)] & truth != 0
        for split in ("train", "test"):
            labelled = (rows["split"] == split).to_numpy() & ((truth[:, None] & sets != 0).sum(1) == 1)
            classes = [own for bits in sets if (own := labelled & (truth & bits != 0)).sum() >= FEWEST]
            if len(classes) > 1:
                recall = np.mean([is_right[own].mean() for own in classes])
                print(f"{name}, {split}: {recall:.0%} on {labelled.sum()} persons; chance is {1 / len(sets):.0%}")


if __name__ == "__main__":
    main(Dataset(sys.argv[1]), retrieval.load_run(sys.argv[2]))
