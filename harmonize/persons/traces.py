"""What is kept of persons so that they are known again in another dataset: the evidence of a merge, without the merge."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from harmonize.persons import evidence
from harmonize.persons.fingerprints import SIZE
from harmonize.persons.kinship import place_of
from harmonize.persons.near_copies import near_copies
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.dataset import Dataset
from harmonize.tables.manifest import SourceInfo


@dataclass
class Traces:
    keys: set[str] = field(default_factory=set)
    fingerprints: set[bytes] = field(default_factory=set)

    @staticmethod
    def union(several: Iterable["Traces"]) -> "Traces":
        joined = Traces()
        for traces in several:
            joined.keys |= traces.keys
            joined.fingerprints |= traces.fingerprints
        return joined

    def shared_with(self, persons: dict[str, "Traces"]) -> set[str]:
        """Those of the persons who have one of these keys, or a copy of one of these images."""
        ours, theirs = (
            list(self.fingerprints),
            [(who, own) for who, traces in persons.items() for own in traces.fingerprints],
        )
        together = np.frombuffer(b"".join([*ours, *(own for _, own in theirs)]), np.uint8).reshape(-1, SIZE)
        pairs = near_copies(together).tolist() if ours else []
        copied = {theirs[other - len(ours)][0] for one, other in pairs if one < len(ours) <= other}
        return copied | {
            who for who, own in persons.items() if own.keys & self.keys or own.fingerprints & self.fingerprints
        }


def _numberings(source: SourceInfo, dictionaries: Dictionaries) -> list[str]:
    """A file's name is not among them: many a team has a captions.csv."""
    marks = [f"shared {mark}" for mark in source.ids_shared]
    if source.folder and source.format != "crops":  # whose hash is of file names alone
        marks.append(f"file {source.sha256} {source.columns.get('person')}")
    if source.named:
        marks.append(f"named {source.name}")
    if place := place_of(source, dictionaries):
        marks.append(f"in {place}" + f" {source.name}" * bool(source.ids_separate))
    return marks


def traces(dataset: Dataset, records: Collection[str]) -> dict[str, Traces]:
    """For the person of each of these rows, or for the row itself if it has none. All of a person's rows count."""
    sources, dictionaries = dataset.manifest.sources, dataset.dictionaries
    with dataset.sql() as db:
        evidence.store_marks(db, "marks", ((source, _numberings(source, dictionaries)) for source in sources))
        db.execute("CREATE TABLE wanted AS SELECT unnest(?::VARCHAR[]) AS record_id", [list(records)])
        named = evidence.by_name_rules(db, sources, dictionaries)
        keys = db.sql(f"""
            WITH everyone AS (SELECT record_id, coalesce(person_id, record_id) AS who, {evidence.NODE} AS node, file_index,
                                     {evidence.LOOSE_ID} AS id FROM attributes),
                 own AS (FROM everyone WHERE who IN (SELECT who FROM everyone JOIN wanted USING (record_id)))
            SELECT who, mark || ' ' || id, NULL FROM own JOIN marks USING (file_index)
            UNION SELECT who, key, NULL FROM own JOIN ({named}) USING (node)
            UNION SELECT who, content, fingerprint FROM own JOIN images USING (record_id)
                  JOIN {evidence.pictured(evidence.whole_frame_sources(sources, dictionaries))} USING (record_id)""").fetchall()
    found: dict[str, Traces] = {}
    for who, key, fingerprint in keys:
        own = found.setdefault(who, Traces())
        own.keys.update(filter(None, [key]))
        own.fingerprints.update(filter(None, [fingerprint]))
    return found
