"""How many planted errors `suspects` finds: `python -m benchmarks.suspects MERGED`, a merge of CUHK-PEDES and Market-1501."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

import harmonize
from harmonize.tables.parts import with_columns

ATTRIBUTES, EACH, SEEDS, SOURCE = ("gender", "torso_color", "leg_color"), 40, range(5), "market-1501"


def planted(dataset: harmonize.Dataset, folder: Path, seed: int) -> set[tuple[str, str]]:
    """Copy it, with other labels of the same source in place of some."""
    rows, draw = dataset.table("attributes").to_pandas(), random.Random(seed)
    labels = rows[(rows["source"] == SOURCE) & rows["person_id"].isin(rows.loc[rows["origin"] == "text", "person_id"])]
    wrong: dict[str, dict[str, int]] = {}
    for name in ATTRIBUTES:
        own = labels[labels[f"{name}_any"] != 0].groupby("source_person_id")[f"{name}_any"].first()
        chosen = draw.sample(sorted(own.index), EACH)
        wrong[name] = {who: draw.choice([mask for mask in sorted(set(own)) if not mask & own[who]]) for who in chosen}
    shutil.copytree(dataset.folder, folder)
    for file in (folder / "attributes").iterdir():
        part = pq.read_table(file)
        who = part["source_person_id"].to_pandas()
        sets = {
            f"{name}_any": who.map(own).fillna(part[f"{name}_any"].to_pandas()).to_numpy(np.int64)
            for name, own in wrong.items()
        }
        pq.write_table(with_columns(part, sets), file)
    return {(who, name) for name, own in wrong.items() for who in own}


def by_counting(dataset: harmonize.Dataset) -> list[tuple[str, str]]:
    """The rival: captions against a label, less those for it."""
    rows, found = dataset.table("attributes").to_pandas(), []
    labels, texts = rows[rows["source"] == SOURCE].drop_duplicates("source_person_id"), rows[rows["origin"] == "text"]
    for name in (name for name, attribute in dataset.scheme.items() if not attribute.second_of):
        column = f"{name}_any"
        pairs = labels[labels[column] != 0][["person_id", "source_person_id", column]].merge(
            texts[texts[column] != 0][["person_id", column]], on="person_id"
        )
        against = (
            pd.Series(np.where(pairs[f"{column}_x"] & pairs[f"{column}_y"], -1, 1))
            .groupby(pairs["source_person_id"])
            .sum()
        )
        found += [(-count, str(who), name) for who, count in against.items()]
    return [(who, name) for _, who, name in sorted(found)]


def main(dataset: harmonize.Dataset, scratch: Path) -> None:
    for seed in SEEDS:
        errors, copy = planted(dataset, scratch / str(seed), seed), harmonize.Dataset(scratch / str(seed))
        ours = [(s.source_person_id, s.attribute) for s in harmonize.suspects(copy).labels]
        shares = (len(errors.intersection(found[: len(errors)])) / len(errors) for found in (ours, by_counting(copy)))
        print("seed {}: {:.1%} of the first are planted; by counting contrary captions, {:.1%}".format(seed, *shares))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harmonize.Dataset(sys.argv[1]), Path(folder))
