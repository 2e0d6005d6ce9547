"""A dataset's rows as training and evaluation see them: each with a readable crop."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import torch

from harmonize import Dataset, HarmonizeError, Scheme, Traces, likeliest_parts, traces
from harmonize.columns import ANY, EXCLUDED, RECORD_COLUMNS
from retrieval.config import DataSettings
from retrieval.data.images import Content, Crop, contents

HELD_OUT = 10  # one training person in so many validates a source that has no validation persons
Report = Callable[[str], None]


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def read_rows(dataset: Dataset, sources: Sequence[str] = ()) -> pd.DataFrame:
    dataset.require_sources(sources)
    rows = pa.concat_tables(likeliest_parts(dataset, RECORD_COLUMNS)).to_pandas()
    # One camera says nothing of viewpoints, and would leave image search nobody to find.
    rows["camera"] = rows["camera"].where(rows.groupby("source")["camera"].transform("nunique") > 1)
    return rows[rows["source"].isin(sources or dataset.sources)]


def with_crops(rows: pd.DataFrame, dataset: Dataset, what: str, report: Report) -> pd.DataFrame:
    """The rows whose image can be read, with its `crop`, `key` and `fingerprint`. The others are counted and reported."""
    places: list[Any] = [
        (source, image, None if box is None else tuple(map(float, box))) if isinstance(image, str) else None
        for source, image, box in zip(rows["source"], rows["image"], rows["box"], strict=True)
    ]
    distinct = dict.fromkeys(filter(None, places))
    crops = {place: Crop(file, place[2]) for place in distinct if (file := dataset.image_file(*place[:2]))}
    read = dict(zip(crops, contents(list(crops.values())), strict=True))
    for source in sorted({place[0] for place in distinct}):
        own = [place for place in distinct if place[0] == source]
        missing, broken = (
            sum(place not in crops for place in own),
            [place[1] for place in own if read.get(place, "") is None],
        )
        if missing or broken:
            example = f" (such as {broken[0]})" if broken else ""
            report(
                f"{source}, {what}: of {len(own):,} images, {missing:,} are missing and {len(broken):,} broken{example}."
            )
    columns = pd.DataFrame(
        [read.get(place) or (None,) * 3 for place in places], rows.index, list(Content._fields), object
    )
    return rows.assign(**columns)[columns["key"].notna()].astype({"key": str})


def traces_of(rows: pd.DataFrame, dataset: Dataset) -> dict[str, Traces]:
    """By person: what the dataset knows of them, and their crops as they are on disk now."""
    rows = rows[~rows["role"].isin(["junk", "distractor"])]
    found = traces(dataset, rows["record_id"].tolist())
    for who, key, fingerprint in zip(
        rows["person_id"].fillna(rows["record_id"]), rows["key"], rows["fingerprint"], strict=True
    ):
        own = found.setdefault(who, Traces())
        if fingerprint:  # a blank image is nobody's
            own.keys.add(key)
            own.fingerprints.add(fingerprint)
    return found


def sets_of(rows: pd.DataFrame, theirs: Scheme, ours: Scheme) -> torch.Tensor:
    """(rows, attributes) bit sets in a model's codes. Values go by name; a set with one that the model lacks is unknown."""
    sets = np.zeros((len(rows), len(ours)), np.int64)
    for column, (name, attribute) in enumerate(ours.items()):
        if name in theirs:
            which, masks = pd.factorize(rows[name + ANY].to_numpy())
            named = [theirs[name].value_set.names(int(mask)) for mask in masks]
            known = [
                attribute.value_set.bits("|".join(v)) if v and set(v) <= set(attribute.value_set.values) else 0
                for v in named
            ]
            sets[:, column] = np.array(known, np.int64)[which]
    return torch.from_numpy(sets)


@dataclass
class TrainingRows:
    train: pd.DataFrame
    validation: pd.DataFrame

    def chosen(self, settings: DataSettings) -> "TrainingRows":
        """Those that one branch uses."""
        train, validation = self.train, self.validation
        for source, most in settings.most_persons.items():
            persons = train.loc[train["source"] == source, "person_id"].dropna().unique()
            train = train[(train["source"] != source) | train["person_id"].isin(sorted(persons, key=_draw)[:most])]
        if not settings.bare_images and all(len(_not_bare(rows)) for rows in (train, validation)):
            train, validation = _not_bare(train), _not_bare(validation)
        return TrainingRows(_capped(train, settings.images_per_person), _capped(validation, settings.images_per_person))


def _draw(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest(), 16)


def _not_bare(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["text"].notna() | rows.filter(regex=f"{ANY}$").any(axis=1)]


def _capped(rows: pd.DataFrame, most: int | None) -> pd.DataFrame:
    """At most so many labelled images of a person, chosen by content so that the choice is the same everywhere."""
    rank = rows[rows["text"].isna()].groupby(["source", "person_id"])["key"].rank(method="dense")
    return rows.drop(rank.index[rank > most]) if most else rows


def training_rows(dataset: Dataset, sources: Sequence[str], report: Report) -> TrainingRows:
    rows = read_rows(dataset, sources)
    rows = rows[~rows["role"].isin(["gt_bbox", "junk", "distractor"])]  # gt_bbox repeats the detected crops
    persons = dataset.table("persons", ["person_id", "split"]).to_pandas()
    # The excluded rows of a validation person can validate too: that person is never trained on.
    of_val_person = rows["person_id"].isin(persons.loc[persons["split"] == "val", "person_id"])
    validates = (rows["split"] == "val") | ((rows["split"] == EXCLUDED) & of_val_person)
    train = with_crops(rows[rows["split"] == "train"], dataset, "train", report)
    validation = with_crops(rows[validates], dataset, "validation", report)
    if train.empty:
        has_rows = (rows["split"] == "train").any()
        cure = (
            "say where the images are with --image-root SOURCE=DIR"
            if has_rows
            else "convert or merge with --split 80/10/10"
        )
        raise HarmonizeError(f"{dataset.name}: no row of the train split has an image that can be read; {cure}")
    who = train["person_id"].fillna(train["key"])
    drawn = who.map(lambda name: _draw(name) % HELD_OUT == 0)
    held_out = who.isin(who[drawn & ~train["source"].isin(validation["source"])])
    train, validation = train[~held_out], pd.concat([validation, train[held_out]])
    if train.empty or validation.empty:
        raise HarmonizeError(f"{dataset.name}: too few persons to train on some and validate on others")
    return TrainingRows(train, validation)


def framed(rows: pd.DataFrame) -> pd.DataFrame:
    """Each person in each frame once: a source's `gt_bbox` crops if it has such, since a detector misses and repeats."""
    rows = rows[rows["frame"].notna() & ~rows["role"].isin(["junk", "query"])]
    is_truth = rows["role"] == "gt_bbox"
    return rows[is_truth | ~rows["source"].isin(rows.loc[is_truth, "source"])]


def company_rows(dataset: Dataset, sources: Sequence[str], chosen: TrainingRows, report: Report) -> TrainingRows:
    """The same persons as in `chosen`, frame by frame. Test persons are left out of the frames that they share."""
    rows = framed(read_rows(dataset, sources))
    trains = (rows["split"] == "train") & (rows["person_id"].isna() | rows["person_id"].isin(chosen.train["person_id"]))
    validates = rows["person_id"].isin(chosen.validation["person_id"].dropna())
    return TrainingRows(*(with_crops(rows[flags], dataset, "company", report) for flags in (trains, validates)))
