"""The data contracts as Great Expectations suites.

Each suite judges the answer to one query. A query boils its tables down to their distinct facts, each with the
number of `rows` that show it and an `example`, so a suite sees every row yet runs in the same time at any size.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from harmonize.columns import ANY, CONFLICT, EXCLUDED, ORIGINS, ROLES, SPLITS, SUPPORT
from harmonize.persons.evidence import pictured
from harmonize.persons.fingerprints import SIZE


class Check(NamedTuple):
    """That a column equals another, or holds only some values. Great Expectations takes seconds to load, so it is asked only on doubt."""

    column: str
    wanted: str | list[object]
    description: str

    def plainly_holds(self, frame: pd.DataFrame) -> bool:
        own = frame[self.column]
        fits = own == frame[self.wanted] if isinstance(self.wanted, str) else own.isin(self.wanted) | own.isna()
        return bool(fits.fillna(False).all())

    def expectation(self) -> Any:
        import great_expectations.expectations as gxe

        if isinstance(self.wanted, str):
            return gxe.ExpectColumnPairValuesToBeEqual(
                column_A=self.column, column_B=self.wanted, ignore_row_if="neither", description=self.description
            )
        return gxe.ExpectColumnValuesToBeInSet(column=self.column, value_set=self.wanted, description=self.description)


class Contract(NamedTuple):
    table: str
    name: str
    query: str | list[str]  # over the tables, and over `stored_*`, which the caller provides; several give one answer
    checks: list[Any]  # ours, or a user's expectations
    by_part: bool = False  # parts of one number refer only to each other, so a few at a time will do

    @property
    def expectations(self) -> list[Any]:
        return [own.expectation() if isinstance(own, Check) else own for own in self.checks]

    @property
    def queries(self) -> list[str]:
        return [self.query] if isinstance(self.query, str) else self.query


def _among(column: str, values: Sequence[object], description: str) -> Check:
    return Check(column, list(values), description)


def _holds(column: str, description: str) -> Check:
    return Check(column, [True], description)


def _facts(columns: Mapping[str, str], flags: Mapping[str, str], rows: str, example: str) -> str:
    """A flag that cannot be worked out, because of a null, counts as false."""
    selected = [f"{sql} AS {name}" for name, sql in columns.items()]
    selected += [f"coalesce({sql}, false) AS {name}" for name, sql in flags.items()]
    return f"SELECT {', '.join(selected)}, count(*) AS rows, min({example}) AS example FROM {rows} GROUP BY ALL"


def _sets(scheme: Mapping[str, Sequence[str]], rows: str, key: str, extra: Callable[[str], str]) -> list[str]:
    """The distinct codes and sets of each attribute, with its `extra` columns. One query each, so that memory does not grow with the scheme."""
    return [
        f"""SELECT *, coalesce(code BETWEEN -1 AND {len(values) - 1}, false) AS code_in_range,
                   coalesce(bits >= 0 AND bits < {(1 << len(values)) - 1}, false) AS set_in_range,
                   CASE WHEN bits > 0 AND bit_count(bits) = 1 THEN bit_count(bits - 1) ELSE -1 END AS code_of_set
            FROM (SELECT '{name}' AS attribute, a."{name}" AS code, a."{name}{ANY}" AS bits, {extra(name)},
                         count(*) AS rows, min(a.{key}) AS example FROM {rows} GROUP BY ALL)"""
        for name, values in scheme.items()
    ]


def _set_expectations() -> list[Any]:
    return [
        _holds("code_in_range", "each code is -1 or a code of its attribute"),
        _holds("set_in_range", "each set holds only values of its attribute, and not all of them"),
        Check("code", "code_of_set", "the code is the set's one value, else -1"),
    ]


def _row_sets(scheme: Mapping[str, Sequence[str]]) -> Contract:
    rows = "attributes a POSITIONAL JOIN mapping_matrix m"
    query = _sets(
        scheme, rows, "record_id", lambda a: f'coalesce(m."{a}", -1) AS mapped, (a."{a}{ANY}" != 0)::INT AS known'
    )
    mapped = Check("mapped", "known", "the mapping matrix has 1 exactly where the set is not empty")
    return Contract("attributes", "codes and sets", query, [*_set_expectations(), mapped])


def _person_sets(scheme: Mapping[str, Sequence[str]]) -> Contract:
    def votes(name: str) -> str:
        support, conflict = f'"{name}{SUPPORT}"', f'"{name}{CONFLICT}"'
        fits = f'{support} >= ("{name}{ANY}" != 0)::INT AND {conflict} BETWEEN 0 AND annotations::BIGINT - {support}'
        return f"coalesce({fits}, false) AS votes_add_up"

    query = _sets(scheme, "persons a", "person_id", votes)
    add_up = _holds("votes_add_up", "support and conflict fit the number of annotations")
    return Contract("persons", "codes and sets", query, [*_set_expectations(), add_up])


def _records(sources: Sequence[str]) -> Contract:
    flags = {
        "complete": "source IS NOT NULL AND origin IS NOT NULL AND annotation_id IS NOT NULL",
        "ids_name_source": "starts_with(record_id, source || ':') AND coalesce(starts_with(source_person_id, source || ':'), true)",
        "text_fits_origin": "(text IS NOT NULL) = (origin = 'text')",
        "image_under_root": r"image IS NULL OR NOT regexp_matches(image, '^/|^[A-Za-z]:/|\\|(^|/)\.\.(/|$)')",
        "box_is_whole": "box IS NULL OR (len(box) = 4 AND box[3] >= 0 AND box[4] >= 0)",
        "split_follows_source": f"source_split IS NULL OR split IN (source_split, '{EXCLUDED}')",
    }
    columns = {name: name for name in ("source", "split", "source_split", "role", "origin")}
    expectations = [
        _among("source", sources, "each source is in the manifest"),
        _among("split", [*SPLITS, EXCLUDED], "split is train, val, test, excluded or null"),
        _among("source_split", SPLITS, "source_split is train, val, test or null"),
        _among("role", ROLES, "role is a known role or null"),
        _among("origin", ORIGINS, "origin is text, label or predicted"),
        _holds("complete", "source, origin and annotation_id are never null"),
        _holds("ids_name_source", "ids start with their source's name"),
        _holds("text_fits_origin", "a row has text exactly where its origin is text"),
        _holds("image_under_root", "image is a POSIX path under the image root"),
        _holds("box_is_whole", "a box has four numbers and no negative size"),
        _holds("split_follows_source", "a row keeps its source's split or is excluded"),
    ]
    return Contract(
        "attributes", "records", _facts(columns, flags, "attributes", "record_id"), expectations, by_part=True
    )


def _evidence(scheme: Mapping[str, Sequence[str]]) -> Contract:
    stored = " ".join(f"WHEN '{name}' THEN a.\"{name}{ANY}\"" for name in scheme)
    flags = {
        "record_exists": "a.record_id IS NOT NULL",
        "equals_row": f'a.record_id IS NULL OR e."values" = CASE e.attribute {stored} END',
        "span_in_text": """a.record_id IS NULL OR CASE WHEN a.text_length IS NULL THEN e.start IS NULL AND e."end" IS NULL
                           ELSE 0 <= e.start AND e.start < e."end" AND e."end" <= a.text_length END""",
        "has_rule": "e.rule != ''",
    }
    rows = f"evidence e LEFT JOIN (SELECT record_id, COLUMNS('{ANY}$'), length(text) AS text_length FROM attributes) a USING (record_id)"
    expectations = [
        _among("attribute", list(scheme), "each claim is about an attribute of the scheme"),
        _holds("record_exists", "each claim refers to a row"),
        _holds("equals_row", "each claim's values are its row's set"),
        _holds("span_in_text", "each span lies inside its text"),
        _holds("has_rule", "each claim names its rule"),
    ]
    return Contract(
        "evidence", "claims", _facts({"attribute": "e.attribute"}, flags, rows, "e.record_id"), expectations, True
    )


def _row_references(scheme: Mapping[str, Sequence[str]]) -> Contract:
    known = " + ".join(f'("{name}{ANY}" != 0)::INT' for name in scheme)
    rows = f"""(SELECT record_id, {known} AS known FROM attributes) a
        FULL JOIN (SELECT record_id, count(*) AS n FROM mapping_matrix GROUP BY 1) m USING (record_id)
        LEFT JOIN (SELECT record_id, count_if("values" != 0) AS n FROM evidence GROUP BY 1) e USING (record_id)"""
    flags = {
        "one_matrix_row": "m.n = 1 AND a.record_id IS NOT NULL",
        "claims_for_all": "coalesce(e.n, 0) = coalesce(a.known, 0)",
    }
    expectations = [
        _holds("one_matrix_row", "the mapping matrix has one row for each row of attributes"),
        _holds("claims_for_all", "each known attribute has one claim"),
    ]
    return Contract("mapping_matrix", "references", _facts({}, flags, rows, "record_id"), expectations, by_part=True)


def _unique(table: str, key: str) -> Contract:
    rows = f"(SELECT {key}, count(*) AS n FROM {table} GROUP BY 1)"
    query = _facts({}, {"is_unique": f"n = 1 AND {key} IS NOT NULL"}, rows, key)
    return Contract(table, "ids", query, [_holds("is_unique", f"{key} is unique and never null")])


def _persons() -> Contract:
    real = f"CASE WHEN split != '{EXCLUDED}' THEN coalesce(split, 'none') WHEN split IS NULL THEN 'none' END"
    rows = f"""(SELECT person_id, min({real}) AS low, max({real}) AS high, count(*) AS n FROM attributes
                WHERE person_id IS NOT NULL GROUP BY 1) a FULL JOIN persons p USING (person_id)"""
    flags = {
        "one_split": "a.low IS NOT DISTINCT FROM a.high",
        "listed": "p.person_id IS NOT NULL",
        "has_rows": "p.person_id IS NULL OR p.rows = a.n",
        "split_agrees": f"a.n IS NULL OR p.person_id IS NULL OR coalesce(p.split, 'none') IN (coalesce(a.low, '{EXCLUDED}'), a.high)",
    }
    expectations = [
        _holds("one_split", "no person has rows in two splits"),
        _holds("listed", "each person_id is in persons"),
        _holds("has_rows", "each person has as many rows as persons says"),
        _holds("split_agrees", "a person's split is that of their rows"),
    ]
    return Contract("persons", "splits and references", _facts({}, flags, rows, "person_id"), expectations)


def _source_persons() -> Contract:
    rows = """(SELECT source_person_id, min(person_id) = max(person_id) AND count(person_id) = count(*) AS is_one FROM attributes
               WHERE source_person_id IS NOT NULL GROUP BY 1)"""
    query = _facts({}, {"one_person": "is_one"}, rows, "source_person_id")
    return Contract(
        "attributes", "links", query, [_holds("one_person", "the rows of a source's person have one person_id")]
    )


def _pictures(whole_frames: Sequence[str]) -> list[Contract]:
    """`stored_copies` holds the pairs of images whose fingerprints match."""
    rows = f"(FROM {pictured(whole_frames)} WHERE split != '{EXCLUDED}')"

    def in_one_split(name: str, keyed: str, description: str) -> Contract:
        grouped = f"(SELECT count(DISTINCT split) AS splits, min(source || ':' || image) AS image FROM ({keyed}) WHERE key IS NOT NULL GROUP BY key)"
        return Contract(
            "images",
            name,
            _facts({}, {"one_split": "splits = 1"}, grouped, "image"),
            [_holds("one_split", description)],
        )

    flags = {
        "record_has_image": "a.image IS NOT NULL",
        "is_whole": f"length(sha256) = 64 AND coalesce(octet_length(fingerprint) = {SIZE}, true)",
    }
    references = _facts(
        {}, flags, "images LEFT JOIN (SELECT record_id, image FROM attributes) a USING (record_id)", "record_id"
    )
    whole = [
        _holds("record_has_image", "each entry refers to a row with an image"),
        _holds("is_whole", "hashes and fingerprints are whole"),
    ]
    pairs = (
        f"(SELECT (one, other) AS key, unnest([one, other]) AS content FROM stored_copies) JOIN {rows} USING (content)"
    )
    return [
        Contract("images", "references", references, whole),
        in_one_split("paths", f"SELECT *, (source, image, box) AS key FROM {rows}", "no image path is in two splits"),
        in_one_split("hashes", f"SELECT *, content AS key FROM {rows}", "no image's bytes are in two splits"),
        in_one_split("near copies", f"FROM {pairs}", "no image has a near copy in another split"),
    ]


def _counts() -> Contract:
    query = """
        SELECT source AS example, coalesce(a.n, 0) AS found_rows, coalesce(r.n, 0) AS found_rejected, m.rows AS stated_rows,
               m.rejected AS stated_rejected, m.rows_in, m.rows + m.rejected AS rows_out
        FROM (SELECT source, sum(rows)::BIGINT AS rows, sum(rejected)::BIGINT AS rejected, sum(rows_in)::BIGINT AS rows_in
              FROM stored_sources GROUP BY 1) m
        LEFT JOIN (SELECT source, count(*) AS n FROM attributes GROUP BY 1) a USING (source)
        LEFT JOIN (SELECT source, count(*) AS n FROM rejected GROUP BY 1) r USING (source)"""
    expectations = [
        Check("found_rows", "stated_rows", "each source has the rows that the manifest says"),
        Check("found_rejected", "stated_rejected", "each source has the rejects that the manifest says"),
        Check("rows_in", "rows_out", "rows in = rows out + rejected"),
    ]
    return Contract("manifest", "counts", query, expectations)


def contracts(
    scheme: Mapping[str, Sequence[str]], sources: Sequence[str], whole_frames: Sequence[str]
) -> list[Contract]:
    parts = [Check("found", "stated", "each part is there, with the rows that the manifest says, and no other is")]
    columns = [Check("found", "stated", "each table has the columns and types of its schema")]
    return [
        Contract("manifest", "parts", "FROM stored_parts", parts),
        Contract("manifest", "columns", "FROM stored_columns", columns),
        _counts(),
        _records(sources),
        _unique("attributes", "record_id"),
        _row_sets(scheme),
        _row_references(scheme),
        _evidence(scheme),
        _unique("persons", "person_id"),
        _person_sets(scheme),
        _persons(),
        _source_persons(),
        *_pictures(whole_frames),
    ]
