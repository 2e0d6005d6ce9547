"""DuckDB over a dataset's parts, in bounded memory."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from harmonize.errors import InterruptedJobError
from harmonize.tables.schemas import schemas

MEMORY_LIMIT = "400MB"  # beyond it DuckDB spills to disk
MAX_THREADS = 4  # each thread needs its share of that memory
Connection = duckdb.DuckDBPyConnection


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def listed(texts: Iterable[str]) -> str:
    """SQL for `IN`, which may be empty."""
    return f"[{', '.join(map(quoted, texts))}]::VARCHAR[]"


def has_rows(connection: Connection, rows: str) -> bool:
    return bool(connection.sql(f"SELECT 1 FROM {rows} LIMIT 1").fetchall())


def store(connection: Connection, name: str, table: pa.Table) -> None:
    connection.register("arriving", table)
    connection.execute(f"CREATE OR REPLACE TABLE {name} AS FROM arriving")
    connection.unregister("arriving")


def view(connection: Connection, name: str, files: Sequence[Path]) -> None:
    """`file_index` and `file_row_number` say where each row stands."""
    if not files:  # a table that the dataset's format did not have yet
        connection.register(f"no_{name}", schemas({})[name].empty_table())
        connection.execute(
            f"CREATE OR REPLACE VIEW {name} AS SELECT *, 0 AS file_index, 0 AS file_row_number FROM no_{name}"
        )
        return
    # DuckDB reads a path as a glob, so its special characters are escaped.
    paths = ", ".join(quoted("".join(f"[{c}]" if c in "[*?" else c for c in str(file))) for file in files)
    parts = f"read_parquet([{paths}], hive_partitioning = false)"
    connection.execute(f"CREATE OR REPLACE VIEW {name} AS SELECT *, file_index, file_row_number FROM {parts}")


def seal(connection: Connection, folder: Path) -> None:
    """From now on, queries reach no file outside this folder. For SQL that a user or a job file gives."""
    connection.execute(f"SET allowed_directories = [{quoted(str(folder))}]; SET enable_external_access = false")


@contextmanager
def connect(
    tables: Mapping[str, Sequence[Path]], scratch: Path | None = None, threads: int | None = None
) -> Iterator[Connection]:
    """A connection with each table as a view."""
    with tempfile.TemporaryDirectory(dir=scratch) as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": spill,
            "threads": min(threads or MAX_THREADS, MAX_THREADS),
            "enable_external_file_cache": False,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=config) as connection:
            connection.execute("SET enable_progress_bar = false")
            try:
                for name, files in tables.items():
                    view(connection, name, files)
                yield connection
            except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
                raise InterruptedJobError(str(error).splitlines()[0]) from None
            except RuntimeError as error:
                if "interrupted" in str(error).lower():  # how DuckDB reports Ctrl-C
                    raise KeyboardInterrupt from None
                raise
