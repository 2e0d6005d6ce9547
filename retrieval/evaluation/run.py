"""`evaluate`: each protocol that a dataset's test split allows."""

import csv
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from torch import Tensor

from harmonize import Dataset, HarmonizeError
from harmonize.cli.common import progress
from retrieval.evaluation.metrics import Outcomes, interval
from retrieval.evaluation.protocols import Embedded, Task, embed, judge, select, tasks
from retrieval.model.checkpoint import Run
from retrieval.model.model import Model
from retrieval.model.reranking import gains
from retrieval.rows import Report, read_rows, to_stderr, with_crops
from retrieval.training.gna_phase import alone

DEFAULT_PROTOCOLS = ("text", "text_reranked", "attributes", "image", "avss_task1")
PROTOCOLS = (*DEFAULT_PROTOCOLS, "text_gna")  # scoring every pair with the LSTM is slow, so it waits to be asked for


def _refuse_leaks(run: Run, dataset: Dataset, rows: pd.DataFrame) -> None:
    trained, aliases = set(run.info.trained_on if run.info else ()), dataset.aliases()
    leaked = {person for person in rows["person_id"].dropna().unique() if aliases[person] & trained}
    leaked |= set(rows["person_id"].fillna(rows["record_id"])[rows["key"].isin(trained)])
    if leaked:
        raise HarmonizeError(
            f"{run.name} was trained on {len(leaked):,} of the test persons of {dataset.name}, such as {min(leaked)}; "
            "train on a merge that holds this dataset, filtered with --sources if need be"
        )


def _protocol_rows(protocol: str, rows: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    is_task1 = (
        rows["source"].isin([s.name for s in dataset.manifest.sources if s.kind == "avss"]) & rows["person_id"].isna()
    )
    if protocol == "avss_task1":
        return rows[is_task1]
    chosen = select(protocol.split("_")[0], rows[~is_task1])
    has_protocol = chosen["source"].isin(chosen.loc[chosen["role"] == "query", "source"])
    # A source with a published query set is measured alone, so that its figures stay comparable.
    return chosen[has_protocol] if has_protocol.any() else chosen


def _reranked(model: Model, embedded: Embedded, chunk: slice) -> Tensor:
    assert model.gna
    first, texts = embedded.scorer(model)(chunk), embedded.task.queries["text"].iloc[chunk].tolist()
    return first + model.calibration.gna * gains(model.gna, texts, embedded.gallery.vectors, first)


def _write_task1_ranking(embedded: Embedded, model: Model, folder: Path) -> None:
    """The organisers' file: each query's number, then every image from best to worst."""
    labels = [json.loads(text) for text in embedded.task.queries["source_labels"]]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "avss_task1.txt").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["query_id", *range(1, len(labels) + 1)])
        for number, order in enumerate(embedded.scorer(model)(slice(None)).argsort(1, descending=True).tolist()):
            writer.writerow([labels[number].get("query_id", number), *(labels[at]["filename"] for at in order)])


def measure(
    run: Run, dataset: Dataset, protocols: Sequence[str], sources: Sequence[str], results: Path | None, report: Report
) -> dict[str, Outcomes]:
    if unknown := set(protocols) - set(PROTOCOLS):
        raise HarmonizeError(f"--protocols: no protocol '{min(unknown)}'; choose from {', '.join(PROTOCOLS)}")
    model, rows = run.model, read_rows(dataset, sources)
    allowed = [
        p
        for p in protocols or DEFAULT_PROTOCOLS
        if (model.gna if p.startswith("text_") else p == "image" or model.heads or model.encoders.text)
    ]
    wanted = {protocol: _protocol_rows(protocol, rows[rows["split"] == "test"], dataset).index for protocol in allowed}
    rows = with_crops(rows[rows.index.isin([at for index in wanted.values() for at in index])], dataset, "test", report)
    _refuse_leaks(run, dataset, rows)
    found = {}
    for protocol, index in wanted.items():
        own = rows[rows.index.isin(index)]
        listed = (
            [Task("attributes", own, own, "record_id")][: len(own)]
            if protocol == "avss_task1"
            else list(tasks(protocol.split("_")[0], own))
        )
        with progress(f"images encoded for {protocol}", own["key"].nunique()) as advance:
            embedded = [
                embed(model, task, dataset.scheme, advance)
                for task in listed
                if len(task.queries) and len(task.gallery)
            ]
        if protocol == "text_gna" and model.gna:
            outcome = judge([(e.task, partial(alone, model.gna, e)) for e in embedded])
        else:
            outcome = judge(
                [
                    (e.task, partial(_reranked, model, e) if protocol == "text_reranked" else e.scorer(model))
                    for e in embedded
                ]
            )
        if len(outcome.unit):
            found[protocol] = outcome
        if protocol == "avss_task1" and embedded and results:
            _write_task1_ranking(embedded[0], model, results)
            report(f"Wrote {results / 'avss_task1.txt'}.")
    if not found:
        raise HarmonizeError(
            f"{dataset.name}: its test split has no readable images that fit a protocol; see --image-root"
        )
    return found


def summarise(found: dict[str, Outcomes]) -> dict[str, dict[str, Any]]:
    """In per cent, with 95% bootstrap intervals over persons."""
    summaries: dict[str, dict[str, Any]] = {}
    for protocol, outcome in found.items():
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
) -> dict[str, dict[str, Any]]:
    return summarise(measure(run, dataset, protocols, sources, results, report))
