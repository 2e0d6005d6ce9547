"""`compare`: what merging is worth. One arm for each source and one for all, each tested on every source."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_plus

import numpy as np

from harmonize import Dataset, HarmonizeError
from retrieval.config import Config
from retrieval.data.images import content_key
from retrieval.data.rows import Report, to_stderr
from retrieval.evaluation.run import NothingToMeasureError, measure
from retrieval.model.checkpoint import Run, load_run
from retrieval.model.stored import RUN
from retrieval.ranking.metrics import Outcomes, interval
from retrieval.training.run import train

MERGE = "all sources"  # no source has a space in its name
PROTOCOLS = ("text", "attributes")


class Compared(NamedTuple):
    """In per cent, as means over the seeds. The lead is the merge's in rank-1, paired over the same queries."""

    tested_on: str
    protocol: str
    trained_on: str
    rank1: float
    map: float
    lead: float
    lead_interval: list[float]


def _trained(dataset: Dataset, folder: Path, config: Config, sources: Sequence[str], report: Report) -> Run:
    """Its folder is named for all that it depends on, so that no other run is taken for it."""
    facts = content_key(f"{dataset.manifest.job} {sorted(sources)} {config.model_dump_json()}".encode())[:8]
    folder /= f"{quote_plus(sources[0]) if len(sources) == 1 else 'all'}-{config.training.seed}-{facts}"
    return load_run(folder) if (folder / RUN).exists() else train(dataset, folder, config, sources, report)


def _outcomes(run: Run, dataset: Dataset, tested: Sequence[str]) -> Iterator[tuple[tuple[str, str], Outcomes]]:
    for source in tested:
        with suppress(NothingToMeasureError):
            measured = measure(run, dataset, PROTOCOLS, [source], None, lambda message: None)
            yield from (((source, name), own) for name, own in measured.items() if isinstance(own, Outcomes))


def compare(
    dataset: Dataset,
    folder: Path,
    config: Config,
    sources: Sequence[str] = (),
    unseen: Sequence[str] = (),
    seeds: int = 3,
    report: Report = to_stderr,
) -> list[Compared]:
    """No arm trains on the `unseen` sources. Runs that are under `folder` already are reused."""
    dataset.require_sources([*sources, *unseen])
    with_training = [name for name, splits in dataset.manifest.splits.items() if "train" in splits.rows]
    if len(trained := [name for name in sources or with_training if name not in unseen]) < 2:
        raise HarmonizeError(
            f"{dataset.name}: a comparison needs two sources with training rows, beside the unseen ones"
        )
    found: dict[tuple[str, str], dict[str, list[Outcomes]]] = {}
    for seed in range(config.training.seed, config.training.seed + seeds):
        for arm in (trained, *([source] for source in trained)):
            name = arm[0] if len(arm) == 1 else MERGE
            report(f"Arm {name}, seed {seed}.")
            run = _trained(
                dataset,
                folder,
                config.changed("training", lambda _, seed=seed: {"seed": seed}),
                arm,
                report,
            )
            for test, outcomes in _outcomes(run, dataset, [*trained, *unseen]):
                found.setdefault(test, {}).setdefault(name, []).append(outcomes)
    compared = []
    for (source, protocol), arms in found.items():
        means = {
            arm: {m: np.mean([o.by_metric()[m] for o in runs], axis=0) for m in ("rank1", "map")}
            for arm, runs in arms.items()
        }
        for name, own in means.items():
            lead = means[MERGE]["rank1"] - own["rank1"]
            rank1, mean_ap, mean_lead = (
                round(100 * float(values.mean()), 2) for values in (own["rank1"], own["map"], lead)
            )
            compared.append(
                Compared(source, protocol, name, rank1, mean_ap, mean_lead, interval(lead, arms[MERGE][0].unit))
            )
    return compared
