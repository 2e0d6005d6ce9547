"""`evaluate`: each protocol that a dataset's test split allows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from harmonize import Dataset, HarmonizeError
from retrieval.data.rows import Report, read_rows, to_stderr, traces_of, with_crops
from retrieval.evaluation.protocols import PROTOCOLS, Measured, Trial
from retrieval.model.checkpoint import Run
from retrieval.model.detection import DEFAULT_DETECTOR
from retrieval.ranking.metrics import interval


class NothingToMeasureError(HarmonizeError):
    """The test split allows none of the protocols."""


def _refuse_leaks(run: Run, dataset: Dataset, rows: pd.DataFrame) -> None:
    if not run.info:
        return
    persons = traces_of(rows, dataset)
    if run.info.format == 1:  # it knows its persons by their ids alone
        for who, name in rows[["person_id", "source_person_id"]].dropna().itertuples(index=False):
            persons[who].keys.add(name)
    if leaked := run.seen().shared_with(persons):
        raise HarmonizeError(
            f"{run.name} was trained on {len(leaked):,} of the test persons of {dataset.name}, or validated on them, such as {min(leaked)}; "
            "train on a merge that holds this dataset, filtered with --sources if need be"
        )


def measure(
    run: Run,
    dataset: Dataset,
    protocols: Sequence[str],
    sources: Sequence[str],
    results: Path | None,
    report: Report,
    detector: str = DEFAULT_DETECTOR,
) -> Measured:
    if unknown := set(protocols) - set(PROTOCOLS):
        raise HarmonizeError(f"--protocols: no protocol '{min(unknown)}'; choose from {', '.join(PROTOCOLS)}")
    trial, rows = Trial(run.model, dataset, detector, results, report), read_rows(dataset, sources)
    asked = {name: PROTOCOLS[name] for name in protocols} or {
        name: own for name, own in PROTOCOLS.items() if own.by_default
    }
    wanted = {name: own.rows(rows, trial).index for name, own in asked.items() if not own.run_lacks(run.model)}
    rows = with_crops(rows[rows.index.isin([at for index in wanted.values() for at in index])], dataset, "test", report)
    _refuse_leaks(run, dataset, rows)
    found, skipped = Measured(), []
    for name, protocol in asked.items():
        own = rows[rows.index.isin(wanted.get(name, ()))]
        measured = protocol.measure(name, own, trial) if len(own) else {}
        found |= (
            measured := {key: value for key, value in measured.items() if isinstance(value, dict) or len(value.unit)}
        )
        if protocols and not measured:
            skipped.append(f"{name} needs {protocol.run_lacks(run.model) or protocol.data_needs()}")
    if not found:
        why = (
            "; ".join(skipped) or "no row of a test split has an image that can be read (see --split and --image-root)"
        )
        raise NothingToMeasureError(f"{dataset.name}: nothing can be measured: {why}")
    for line in skipped:
        report(f"Not measured: {line}.")
    return found


def summarise(found: Measured) -> dict[str, dict[str, Any]]:
    """In per cent, with 95% bootstrap intervals over persons."""
    summaries: dict[str, dict[str, Any]] = {}
    for protocol, outcome in found.items():
        if isinstance(outcome, dict):
            summaries[protocol] = outcome
            continue
        intervals = {f"{name}_interval": interval(outcome.by_metric()[name], outcome.unit) for name in ("rank1", "map")}
        summaries[protocol] = {**outcome.summary(), **intervals, "queries": len(outcome.unit)}
        if protocol == "avss_task1":
            summaries[protocol]["rank25"] = round(100 * float((outcome.first_rank <= 25).mean()), 2)
    return summaries


def evaluate(
    run: Run,
    dataset: Dataset,
    protocols: Sequence[str] = (),
    sources: Sequence[str] = (),
    results: Path | None = None,
    report: Report = to_stderr,
    detector: str = DEFAULT_DETECTOR,
) -> dict[str, dict[str, Any]]:
    return summarise(measure(run, dataset, protocols, sources, results, report, detector))
