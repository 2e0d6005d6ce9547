"""Validation: the figures that choose a checkpoint, and the weights that go with it."""

import pandas as pd

from harmonize import HarmonizeError, Scheme
from retrieval.evaluation.protocols import embed, judge, tasks
from retrieval.model.model import Model
from retrieval.training.loop import Figures

WEIGHTS = (0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
MOST_IMAGES = 4000


def validator_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Whole persons, up to a number of images for each source that keeps validation short."""
    who = rows["person_id"].fillna(rows["key"])
    order = rows.assign(order=pd.util.hash_pandas_object(who, index=False)).sort_values(["order", "key"])
    return rows[
        (~order.duplicated(["source", "key"])).groupby(order["source"]).cumsum().reindex(rows.index) <= MOST_IMAGES
    ]


def validate(model: Model, rows: pd.DataFrame, scheme: Scheme) -> Figures:
    """The score is the mean mAP of text and attribute search, or that of image search where there is neither."""
    figures: Figures = {}
    losses = model.config.losses
    weights = WEIGHTS if losses.attributes else (0,)  # untrained attribute outputs are noise
    for kind in ("text", "attributes", "image"):
        embedded = [embed(model, task, scheme) for task in tasks(kind, rows)] if kind != "image" or not figures else []
        tried = {
            w: judge([(e.task, e.scorer(model, w)) for e in embedded]) for w in (weights if kind != "image" else (0,))
        }
        if summaries := {weight: found.summary() for weight, found in tried.items() if len(found.unit)}:
            best = max(summaries, key=lambda weight: summaries[weight]["map"])
            figures |= {
                f"{kind}_rank1": summaries[best]["rank1"],
                f"{kind}_map": summaries[best]["map"],
                f"{kind}_weight": best,
            }
    maps = [value for name, value in figures.items() if name.endswith("_map")]
    if not maps:
        raise HarmonizeError(
            "the validation rows hold no description, label or person seen twice, so no checkpoint can be chosen"
        )
    return figures | {"score": sum(maps) / len(maps)}
