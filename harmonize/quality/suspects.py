"""`suspects`: the values that the other witnesses make least likely, and persons who look like two people."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from harmonize.cells import as_text
from harmonize.columns import ANY
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.quality.agreement import CARRIED
from harmonize.quality.mixed_persons import Mixed, mixed_persons
from harmonize.quality.witnesses import Fit, Reports, allows, fit, normalised, summed
from harmonize.scheme.values import Attribute
from harmonize.tables.dataset import Dataset, Location

LEAST_DOUBT, QUOTED = 0.2, 4
SHARED_ERROR = 0.3  # describers of one person see the same light, so n of them count as n ** 0.7


class Suspect(NamedTuple):
    source: str
    source_person_id: str  # as the tables have it, with its source in front
    person_id: str
    attribute: str
    value: str
    suggested: str
    doubt: float  # from 0 to 1: high where the value is likely wrong, and no common confusion
    against: int  # annotations that rule it out
    words: str  # theirs


@dataclass
class Suspects:
    labels: list[Suspect]
    mixed: list[Mixed]

    def write(self, labels: Path, mixed: Path) -> None:
        files: list[tuple[Path, Sequence[str], Sequence[Sequence[object]]]] = [
            (labels, Suspect._fields, self.labels),
            (mixed, Mixed._fields, self.mixed),
        ]
        for path, header, rows in files:
            csv.writer(text := io.StringIO()).writerows([header, *(map(as_text, row) for row in rows)])
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, text.getvalue().encode())


def _annotations(dataset: Dataset, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """Those of persons who have several."""
    sets = ", ".join(f'"{attribute.name}{ANY}"' for attribute in attributes)
    with dataset.sql() as db:
        rows = db.sql(f"""
            SELECT DISTINCT ON (person_id, annotation_id) person_id, coalesce(source_person_id, person_id) AS source_person_id,
                   source, origin, record_id, image, file_index, {sets}
            FROM attributes WHERE person_id IN (SELECT person_id FROM persons WHERE annotations > 1)
            ORDER BY person_id, annotation_id, {CARRIED}, record_id""").df()
    rows["person"], rows["voice"] = rows.groupby("person_id").ngroup(), rows.groupby(["source", "origin"]).ngroup()
    return rows


def _reports(rows: pd.DataFrame, attribute: Attribute) -> tuple[pd.DataFrame, Reports]:
    """One labeller or one model errs alike on all of a person's images."""
    said = rows[rows[attribute.name + ANY] != 0]
    alike = said.groupby(["person", "voice"])["person"].transform("size").to_numpy()
    weight = alike ** -np.where(said["origin"] == "text", SHARED_ERROR, 1.0)
    return said, Reports(
        said["person"].to_numpy(), said["voice"].to_numpy(), said[attribute.name + ANY].to_numpy(), weight
    )


def _doubted(said: pd.DataFrame, attribute: Attribute, reports: Reports, fitted: Fit) -> pd.DataFrame:
    """One row for each value that a source gives a person, and that another annotation rules out."""
    whole = (fitted.prior + summed(reports.person, fitted.logs, reports.person.max() + 1))[reports.person]
    fits, odds = allows(reports.mask, len(fitted.prior)), fitted.wrong_odds + fitted.slip_odds
    found = said.assign(mask=reports.mask, odds=odds, suggested=np.where(fits, 0, normalised(whole)).argmax(1))
    found = found[found["odds"] > np.log(LEAST_DOUBT / (1 - LEAST_DOUBT))].drop_duplicates(
        ["source_person_id", "voice", "mask"]
    )
    others = pd.DataFrame({"person": reports.person, "theirs": reports.mask, "witness": said["record_id"].to_numpy()})
    pairs = found.merge(others, on="person")
    pairs = pairs[pairs["mask"].to_numpy() & pairs["theirs"].to_numpy() == 0]
    keys = ["source", "source_person_id", "person_id", "origin", "mask", "odds", "suggested"]
    return pairs.groupby(keys, as_index=False).agg(witnesses=("witness", list)).assign(attribute=attribute.name)


def _words(dataset: Dataset, found: pd.DataFrame) -> dict[tuple[str, str], str]:
    wanted = found.assign(record_id=found["witnesses"].str[:QUOTED]).explode("record_id")[["record_id", "attribute"]]
    with dataset.sql() as db:
        db.register("wanted", wanted.astype(str))
        query = """SELECT record_id, attribute, coalesce(substr(text, start + 1, "end" - start), source || ': ' || label)
                   FROM evidence SEMI JOIN wanted USING (record_id, attribute)
                   JOIN (SELECT record_id, source, text FROM attributes) USING (record_id)"""
        return {(record, name): " ".join(words.split()) for record, name, words in db.sql(query).fetchall()}


def _ranked(dataset: Dataset, found: pd.DataFrame) -> Iterator[Suspect]:
    words = _words(dataset, found) if len(found) else {}
    for row in found.sort_values(["odds", "source_person_id", "attribute"], ascending=[False, True, True]).to_dict(
        "records"
    ):
        values, name = dataset.scheme[row["attribute"]].value_set, row["attribute"]
        quoted = " · ".join(words[witness, name] for witness in row["witnesses"][:QUOTED])
        doubt = round(float(np.exp(-np.logaddexp(0, -row["odds"]))), 3)
        yield Suspect(
            row["source"], row["source_person_id"], row["person_id"], name, values.label(row["mask"]),
            values.values[row["suggested"]], doubt, len(row["witnesses"]), quoted,
        )  # fmt: skip


def suspects(dataset: Dataset | Location, *, origin: str | None = None) -> Suspects:
    """The most doubtful first. `origin` says whose values are judged: by default coded labels, or else descriptions."""
    dataset = Dataset.of(dataset)
    # Second colours differ between honest witnesses, and a derived value would only repeat its origin.
    attributes = [
        own for own in dataset.scheme.values() if not own.second_of and own.derived_from not in dataset.scheme
    ]
    rows = _annotations(dataset, attributes)
    if rows.empty:
        raise HarmonizeError(
            f"{dataset.name}: no person has two annotations, so nothing can be compared; merge it with another source"
        )
    doubted, evidence = [], []
    for attribute in attributes:
        said, reports = _reports(rows, attribute)
        if len(said):
            fitted = fit(reports, len(attribute.value_set.values))
            doubted.append(_doubted(said, attribute, reports, fitted))
            evidence.append((attribute, said.index.to_numpy(), fitted.prior, fitted.logs))
    if not doubted:
        return Suspects([], [])
    found = pd.concat(doubted)
    origin = origin or ("label" if (rows["origin"] == "label").any() else "text")
    return Suspects(list(_ranked(dataset, found[found["origin"] == origin])), mixed_persons(rows, evidence))
