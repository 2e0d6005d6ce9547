"""Validation: the figures that choose a checkpoint, and the weights that go with it."""

from dataclasses import replace

import pandas as pd

from harmonize import HarmonizeError, Scheme
from retrieval.evaluation.protocols import Embedded, embed, judge, tasks
from retrieval.model.model import Calibration, Model
from retrieval.training.loop import Figures

WEIGHTS, PRETRAINED_WEIGHTS = (0, 0.02, 0.04, 0.08, 0.16), (2, 4, 8, 16)
MOST_IMAGES = 4000


def validator_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Whole persons, up to a number of images for each source that keeps validation short."""
    who = rows["person_id"].fillna(rows["key"])
    order = rows.assign(order=pd.util.hash_pandas_object(who, index=False)).sort_values(["order", "key"])
    return rows[
        (~order.duplicated(["source", "key"])).groupby(order["source"]).cumsum().reindex(rows.index) <= MOST_IMAGES
    ]


def _weighted(embedded: Embedded, model: Model, pretrained: float) -> Embedded:
    vectors = embedded.queries.vectors.clone()
    vectors[:, : -model.config.dimensions] *= pretrained
    return replace(embedded, queries=embedded.queries._replace(vectors=vectors))


def calibration(model: Model, figures: Figures) -> Calibration:
    """The weights that validated best. A kind of query that had no validation rows keeps its default."""
    defaults = Calibration() if model.config.losses.attributes else Calibration(text=0, attributes=0)
    return defaults.model_copy(
        update={name: figures[f"{name}_weight"] for name, _ in defaults if f"{name}_weight" in figures}
    )


def validate(model: Model, rows: pd.DataFrame, scheme: Scheme) -> Figures:
    """The score is the mean mAP of text and attribute search, or that of image search where there is neither."""
    figures: Figures = {}
    model.calibration = Calibration(pretrained=1)
    for kind in ("text", "attributes", "image"):
        listed = list(tasks(kind, rows)) if kind != "image" or not figures else []
        summaries = {}
        embedded = [embed(model, task, scheme) for task in listed]
        for pretrained in PRETRAINED_WEIGHTS if kind == "text" and model.encoders.are_aligned else (1,):
            for weight in WEIGHTS if kind != "image" and model.config.losses.attributes else (0,):
                if len(
                    (
                        found := judge(
                            [(e.task, _weighted(e, model, pretrained).scorer(model, weight)) for e in embedded]
                        )
                    ).unit
                ):
                    summaries[pretrained, weight] = found.summary()
        if summaries:
            (pretrained, weight), best = max(summaries.items(), key=lambda item: item[1]["map"])
            figures |= {f"{kind}_rank1": best["rank1"], f"{kind}_map": best["map"], f"{kind}_weight": weight}
            figures |= {"pretrained_weight": pretrained} if kind == "text" else {}
    maps = [value for name, value in figures.items() if name.endswith("_map")]
    if not maps:
        raise HarmonizeError(
            "the validation rows hold no description, label or person seen twice, so no checkpoint can be chosen"
        )
    return figures | {"score": sum(maps) / len(maps)}
