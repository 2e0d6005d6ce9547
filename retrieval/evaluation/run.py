"""`evaluate`: each protocol that a dataset's test split allows."""

import csv
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from torch import Tensor

from harmonize import Dataset, HarmonizeError, Scheme
from harmonize.progress import progress
from retrieval.data.detection import DEFAULT_DETECTOR, GivenBoxes, load_detector
from retrieval.data.images import Box
from retrieval.data.rows import Report, framed, read_rows, to_stderr, traces_of, with_crops
from retrieval.evaluation import company, frames
from retrieval.evaluation.metrics import Outcomes, interval
from retrieval.evaluation.protocols import Embedded, Scored, Scorer, Task, embed, judge, select, tasks
from retrieval.evaluation.rankers import FEWEST_PERSONS, compare_rankers
from retrieval.model.checkpoint import Run, seen_by
from retrieval.model.encoders import Advance
from retrieval.model.model import Model
from retrieval.rerankers.gna_gains import gains
from retrieval.training.gna_phase import alone

ON_FRAMES = ("detection", "frames", "frames_rectified", "avss_task2")
IN_COMPANY = ("company", "company_rectified", "company_all", "company_all_rectified")
DEFAULT_PROTOCOLS = ("text", "text_reranked", "attributes", "image", *IN_COMPANY, "avss_task1", *ON_FRAMES)
GIVEN = "given"  # in place of a detector: the dataset's own boxes
Measured = dict[str, Outcomes | dict[str, float]]
PROTOCOLS = (*DEFAULT_PROTOCOLS, "text_gna", "company_best_match", "rankers")  # these rivals wait to be asked for


NEEDS = {
    "text": "described test persons",
    "attributes": "labelled test crops",
    "image": "test persons in several crops, from two cameras where cameras are known",
    "company": "`query` rows that share a frame with another test person",
    "rankers": f"a source with two cameras, and {FEWEST_PERSONS} test or unsplit persons whom both saw",
    "detection": "test frames with boxes, and a detector",
    "frames": "test persons with boxes in several frames",
    "avss": "that AVSS task's test images",
}


def _run_lacks(model: Model, protocol: str) -> str | None:
    if protocol.startswith("text_") and model.gna is None:
        return "a run with GNA-RNN"
    if protocol.endswith(("_rectified", "_best_match")) and model.for_photos.rectifier is None:
        return "a run with SR-GCN"
    if protocol in ("text", "attributes", "avss_task1", "avss_task2") and not (
        model.heads or model.config.text_encoder
    ):
        return "a trained run, or a model with a text encoder"
    return None


def _refuse_leaks(run: Run, dataset: Dataset, rows: pd.DataFrame) -> None:
    if not run.info:
        return
    persons = traces_of(rows, dataset)
    if run.info.format == 1:  # it knows its persons by their ids alone
        for who, name in rows[["person_id", "source_person_id"]].dropna().itertuples(index=False):
            persons[who].keys.add(name)
    if leaked := seen_by(run).shared_with(persons):
        raise HarmonizeError(
            f"{run.name} was trained on {len(leaked):,} of the test persons of {dataset.name}, or validated on them, such as {min(leaked)}; "
            "train on a merge that holds this dataset, filtered with --sources if need be"
        )


def _protocol_rows(protocol: str, rows: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    if protocol == "rankers":  # it draws its own splits
        rows = select("image", rows[rows["person_id"].notna() & (rows["split"].isna() | (rows["split"] == "test"))])
        return rows[rows.groupby("source")["camera"].transform("nunique") == 2]
    rows = rows[rows["split"] == "test"]
    is_avss = rows["source"].isin([source.name for source in dataset.manifest.sources if source.kind == "avss"])
    is_task1 = is_avss & rows["person_id"].isna()
    if protocol == "avss_task1":
        return rows[is_task1]
    if protocol in ON_FRAMES:  # Task 2 marks one person in a frame, so it cannot judge a detector
        return rows[rows["box"].notna() & (is_avss == (protocol == "avss_task2"))]
    crops = rows[rows["box"].isna()]
    if protocol.startswith("company"):
        return pd.concat([crops[(crops["role"] == "query") & crops["frame"].notna()], framed(crops)])
    chosen = select(
        protocol.split("_")[0], (crops if protocol == "image" else rows).drop(rows.index[is_task1], errors="ignore")
    )
    has_protocol = chosen["source"].isin(chosen.loc[chosen["role"] == "query", "source"])
    # A source with a published query set is measured alone, so that its figures stay comparable.
    return chosen[has_protocol] if has_protocol.any() else chosen


def _reranked(model: Model, embedded: Embedded, chunk: slice) -> Tensor:
    assert model.gna
    first, texts = embedded.scorer(model)(chunk), embedded.task.queries["text"].iloc[chunk].tolist()
    return first + model.calibration.gna * gains(model.gna, texts, embedded.gallery.vectors, first)


def _scored(model: Model, protocol: str, rows: pd.DataFrame, scheme: Scheme, advance: Advance) -> Scored:
    listed = (
        [Task("attributes", rows, rows, "record_id")]
        if protocol == "avss_task1"
        else tasks(protocol.split("_")[0], rows)
    )
    embedded = [embed(model, task, scheme, advance) for task in listed if len(task.queries) and len(task.gallery)]
    if protocol == "text_gna" and model.gna:
        return [(own.task, partial(alone, model.gna, own)) for own in embedded]
    if protocol == "text_reranked":
        return [(own.task, partial(_reranked, model, own)) for own in embedded]
    return [(own.task, own.scorer(model)) for own in embedded]


def _write_task1_ranking(task: Task, scorer: Scorer, folder: Path) -> None:
    """The organisers' file: each query's number, then every image from best to worst."""
    labels = [json.loads(text) for text in task.queries["source_labels"]]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "avss_task1.txt").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["query_id", *range(1, len(labels) + 1)])
        for number, order in enumerate(scorer(slice(None)).argsort(1, descending=True).tolist()):
            writer.writerow([labels[number].get("query_id", number), *(labels[at]["filename"] for at in order)])


def _on_frames(
    model: Model, chosen: dict[str, pd.DataFrame], dataset: Dataset, name: str, results: Path | None
) -> Measured:
    chosen = {protocol: rows for protocol, rows in chosen.items() if len(rows)}
    if not chosen:
        return {}
    given: dict[Path, list[Box]] = {}
    for crop in dict.fromkeys(crop for rows in chosen.values() for crop in rows.loc[rows["role"] != "junk", "crop"]):
        given.setdefault(crop.file, []).append(crop.box)
    detector, found = GivenBoxes(name, given) if name == GIVEN else load_detector(name), Measured()
    if (rows := next((rows for protocol, rows in chosen.items() if protocol != "avss_task2"), None)) is not None:
        searched = [frames.detect_all(model, own, detector) for _, own in rows.groupby("source")]
        if "detection" in chosen and name != GIVEN:
            found["detection"] = frames.detection_figures(searched)
        for protocol in ("frames", "frames_rectified"):
            if protocol in chosen and len(
                (outcome := frames.person_search(model, searched, protocol != "frames")).unit
            ):
                found[protocol] = outcome
    if "avss_task2" in chosen:
        found["avss_task2"] = frames.avss_task2(
            model, frames.detect_all(model, chosen["avss_task2"], detector), dataset, results
        )
    return found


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
    model, rows = run.model, read_rows(dataset, sources)
    allowed = [protocol for protocol in protocols or DEFAULT_PROTOCOLS if not _run_lacks(model, protocol)]
    wanted = {protocol: _protocol_rows(protocol, rows, dataset).index for protocol in allowed}
    rows = with_crops(rows[rows.index.isin([at for index in wanted.values() for at in index])], dataset, "test", report)
    _refuse_leaks(run, dataset, rows)
    chosen = {protocol: rows[rows.index.isin(index)] for protocol, index in wanted.items()}
    found = _on_frames(model, {p: chosen.pop(p) for p in ON_FRAMES if p in chosen}, dataset, detector, results)
    if len(paired := chosen.pop("rankers", ())):
        found |= compare_rankers(model.for_photos, paired)
    for protocol, own in chosen.items():
        with progress(f"images encoded for {protocol}", own["key"].nunique()) as advance:
            if protocol.startswith("company"):
                scored = company.scored(model.for_photos, protocol, own, dataset.scheme, advance)
            else:
                scored = _scored(model, protocol, own, dataset.scheme, advance)
        if len((outcome := judge(scored)).unit):
            found[protocol] = outcome
        if protocol == "avss_task1" and scored and results:
            _write_task1_ranking(*scored[0], results)
            report(f"Wrote {results / 'avss_task1.txt'}.")
    skipped = [
        f"{protocol} needs {_run_lacks(model, protocol) or NEEDS[protocol.split('_')[0]]}"
        for protocol in protocols
        if protocol not in found and f"{protocol}_lsscdl" not in found
    ]
    if not found:
        why = (
            "; ".join(skipped) or "no row of a test split has an image that can be read (see --split and --image-root)"
        )
        raise HarmonizeError(f"{dataset.name}: nothing can be measured: {why}")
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
