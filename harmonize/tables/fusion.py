"""A person's rows to one row. Each annotation votes once for every value in its set, and the most-voted values win.

DuckDB sorts the rows, on disk if need be; votes are then counted a batch at a time.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from harmonize.claims import Ints, codes
from harmonize.columns import ANY, EXCLUDED, SPLITS
from harmonize.scheme.values import Scheme
from harmonize.tables.schemas import SOURCES, schemas
from harmonize.tables.sql import Connection, quoted

BATCH = 50_000
_SPLITS = (None, EXCLUDED, *SPLITS)
Counts = NDArray[np.int32]


def _changes(column: pa.Array, previous: object) -> NDArray[np.bool_]:
    differs = pc.not_equal(column[1:], column[:-1]).to_numpy(zero_copy_only=False)
    return np.append(column[0].as_py() != previous, differs)


def _histogram(kind: Ints, kinds: int, person: Ints, persons: int) -> Counts:
    return np.bincount(kind * persons + person, minlength=kinds * persons).astype(np.int32).reshape(kinds, persons)


def _votes(masks: Ints, person: Ints, values: int, persons: int) -> Counts:
    """Votes for each value, and in the last row the number of voters."""
    said = np.flatnonzero(masks)
    masks, person = masks[said].astype(np.int64), person[said]
    kinds, voters = [np.full(len(said), values)], [person]
    while len(masks):
        rest = masks & (masks - 1)
        kinds.append(np.bitwise_count((masks ^ rest) - 1).astype(np.int64))
        voters.append(person)
        more = np.flatnonzero(rest)
        masks, person = rest[more], person[more]
    return _histogram(np.concatenate(kinds), values + 1, np.concatenate(voters), persons)


def _elect(tally: Counts) -> list[NDArray[np.integer]]:
    """Code, set, support, and conflict: the voters who did not vote for the winners."""
    votes, voters = tally[:-1], tally[-1]
    support = votes.max(axis=0)
    winners = np.zeros(len(support), np.int64)
    for code, count in enumerate(votes):
        winners |= (count == support).astype(np.int64) << code
    winners[winners == (1 << len(votes)) - 1] = 0
    return [codes(winners), winners, support, voters - support]


def _table(ids: pa.Array, tallies: list[Counts], sources: Sequence[str], scheme: Scheme) -> pa.Table:
    by_split, by_source, annotations, *by_attribute = tallies
    strongest = ((by_split > 0) * np.arange(len(_SPLITS), dtype=np.int8)[:, None]).max(axis=0)
    offsets = np.append(0, np.cumsum((by_source > 0).sum(axis=0))).astype(np.int32)
    names = pa.array(sources, pa.string()).take(np.nonzero(by_source.T)[1])
    columns = [ids, pa.array(_SPLITS).take(strongest), pa.ListArray.from_arrays(offsets, names, SOURCES)]
    columns += [by_split.sum(axis=0, dtype=np.int32), annotations[0]]
    columns += [column for tally in by_attribute for column in _elect(tally)]
    return pa.table(columns, schema=schemas(scheme.plain())["persons"])


def fuse(db: Connection, rows: str, key: str, sources: Sequence[str], scheme: Scheme) -> Iterator[pa.Table]:
    """Tables of the `persons` schema, ordered by `key`, which is SQL over the table or view `rows`."""
    sizes = {name: len(attribute.value_set.values) for name, attribute in scheme.items()}
    sets = ", ".join(
        f'"{name}{ANY}"::{"SMALLINT" if size < 16 else "BIGINT"} AS "{name}{ANY}"' for name, size in sizes.items()
    )
    reader = db.sql(f"""
        SELECT {key} AS key, hash(annotation_id) AS annotation,
               coalesce(list_position([{", ".join(map(quoted, filter(None, _SPLITS)))}], split), 0)::TINYINT AS split,
               (list_position([{", ".join(map(quoted, sources))}], source) - 1)::SMALLINT AS source, {sets}
        FROM {rows} WHERE person_id IS NOT NULL ORDER BY key, annotation""").to_arrow_reader(BATCH)
    # The last person of a batch may go on in the next, so their counts are held back.
    held_id, held, last_annotation = pa.array([], pa.string()), list[Counts](), None
    for batch in filter(len, reader):
        keys, annotation = batch["key"].cast(pa.string()), batch["annotation"]
        new_person = _changes(keys, held_id[0].as_py() if held else None)
        votes = new_person | _changes(annotation, last_annotation)
        ids = pa.concat_arrays([held_id, keys.filter(new_person)])
        person = np.cumsum(new_person) + len(held_id) - 1
        tallies = [
            _histogram(batch["split"].to_numpy().astype(np.int64), len(_SPLITS), person, len(ids)),
            _histogram(batch["source"].to_numpy().astype(np.int64), len(sources), person, len(ids)),
            np.bincount(person[votes], minlength=len(ids)).astype(np.int32)[None],
            *(_votes(batch[name + ANY].to_numpy() * votes, person, size, len(ids)) for name, size in sizes.items()),
        ]
        for tally, before in zip(tallies, held, strict=False):
            tally[:, :1] += before
        if len(ids) > 1:
            yield _table(ids[:-1], [tally[:, :-1] for tally in tallies], sources, scheme)
        held_id, held, last_annotation = ids[-1:], [tally[:, -1:] for tally in tallies], annotation[-1].as_py()
    if held:
        yield _table(held_id, held, sources, scheme)
