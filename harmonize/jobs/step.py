"""The one step of a conversion: a batch in, the bytes of its Parquet parts out. Pure, so any engine can run it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.api import extractor_for
from harmonize.claims import NO_SPAN, Claims
from harmonize.garbage import without_collection
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.entries import SourceEntry
from harmonize.scheme.values import Scheme
from harmonize.sources.crosswalk import Crosswalk
from harmonize.sources.records import Batch, Record
from harmonize.tables.parts import UNCOVERED_KEPT, Parts, record_files


@dataclass
class Step:
    """Carries the dictionaries with it, so that a worker needs none of the user's files."""

    source: str
    kind: str | None
    dictionaries: Dictionaries
    ids_within_split: bool = False
    ignore_splits: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_step, (
            self.source,
            self.kind,
            self.dictionaries.dump(),
            self.ids_within_split,
            self.ignore_splits,
        )

    @cached_property
    def _crosswalk(self) -> Crosswalk:
        entry = self.dictionaries.sources.get(self.kind or "", SourceEntry())
        paths = self.dictionaries.columns["image"]  # one that leads outside the root is kept among the labels
        return Crosswalk(entry.model_copy(update={"ignore": entry.ignore + paths}), self.dictionaries.scheme)

    def _as_asked(self, record: Record) -> Record:
        if self.ids_within_split and record.person and record.split:
            annotation = record.annotation and f"{record.split}/{record.annotation}"
            record = record._replace(person=f"{record.split}/{record.person}", annotation=annotation)
        if self.ignore_splits:
            record = record._replace(split=None, role=None if record.role in ("query", "gallery") else record.role)
        return record

    @without_collection()
    def __call__(self, batch: Batch) -> Parts:
        records, found, uncovered, foreign = batch.records(), [], Counter[str](), 0
        if self.ids_within_split or self.ignore_splits:
            records.rows = list(map(self._as_asked, records.rows))
        if self.ignore_splits and records.stored:
            del records.stored.columns["split"]
        rows, scheme = records.rows, self.dictionaries.scheme
        if described := [n for n, record in enumerate(rows) if record.text]:
            claims, foreign = extractor_for(self.dictionaries).read([record.text for record in rows if record.text])
            found.append(claims.at_rows(described))
        if not records.stored and (
            labelled := [n for n, record in enumerate(rows) if record.labels and not record.text]
        ):
            claims, uncovered = self._crosswalk([rows[n].labels or "" for n in labelled])
            found.append(claims.at_rows(labelled))
        claims, source = Claims.join(found), records.stored.source if records.stored else self.source
        if records.stored:
            claims = _as_stored(claims, rows, records.stored.sets, scheme)
        return Parts(
            record_files(source, "label", records, claims, scheme),
            records.rows_in,
            dict(uncovered.most_common(UNCOVERED_KEPT)),
            records.images_outside_root,
            int((np.bincount(claims.row, minlength=len(rows))[described] == 0).sum()),
            foreign,
            source,
            getattr(batch, "file", ""),
        )


def _as_stored(read: Claims, rows: list[Record], sets: dict[str, list[int]], scheme: Scheme) -> Claims:
    """The values of a table that is read back. Where its text still gives the same, the claim keeps its span and rule."""
    now = read.masks(len(rows), len(scheme))
    stored = np.array([sets.get(name, own) for name, own in zip(scheme, now, strict=True)], np.int64).reshape(now.shape)
    agrees = stored[read.attribute, read.row] == read.mask
    row, attribute = np.nonzero(((stored != now) & (stored != 0)).T)
    end = np.array([len(record.text) if record.text else NO_SPAN for record in rows], np.int64)[row]
    others = Claims(row, attribute, stored[attribute, row], np.minimum(end, 0), end, np.zeros_like(row), ["table"])
    return Claims.join([read.where(agrees), others])


def _restore_step(source: str, kind: str | None, dumped: list[dict[str, Any]], *flags: bool) -> Step:
    return Step(source, kind, Dictionaries.restore(dumped), *flags)
