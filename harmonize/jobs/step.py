"""The one step of a conversion: a batch in, the bytes of its Parquet parts out. Pure, so any engine can run it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harmonize.claims import Claims
from harmonize.garbage import without_collection
from harmonize.language.extractor import Extractor
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.crosswalk import Crosswalk
from harmonize.sources.records import Batch
from harmonize.tables.parts import UNCOVERED_KEPT, Parts, record_files


@dataclass
class Step:
    """Carries the dictionaries with it, so that a worker needs none of the user's files."""

    source: str
    kind: str | None
    dictionaries: Dictionaries

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_step, (self.source, self.kind, self.dictionaries.dump())

    @cached_property
    def _extract(self) -> Extractor:
        return Extractor(self.dictionaries)

    @cached_property
    def _crosswalk(self) -> Crosswalk | None:
        entry = self.dictionaries.sources.get(self.kind or "")
        return Crosswalk(entry, self.dictionaries.scheme) if entry and entry.labels else None

    @without_collection()
    def __call__(self, batch: Batch) -> Parts:
        records, found, uncovered = batch.records(), [], Counter[str]()
        rows = records.rows
        if described := [n for n, record in enumerate(rows) if record.text]:
            found.append(self._extract([record.text for record in rows if record.text]).at_rows(described))
        if self._crosswalk and (labelled := [n for n, record in enumerate(rows) if record.labels and not record.text]):
            claims, uncovered = self._crosswalk([rows[n].labels or "" for n in labelled])
            found.append(claims.at_rows(labelled))
        files = record_files(self.source, "label", records, Claims.join(found), self.dictionaries.scheme)
        return Parts(files, records.rows_in, dict(uncovered.most_common(UNCOVERED_KEPT)), records.images_outside_root)


def _restore_step(source: str, kind: str | None, dumped: list[dict[str, Any]]) -> Step:
    return Step(source, kind, Dictionaries.restore(dumped))
