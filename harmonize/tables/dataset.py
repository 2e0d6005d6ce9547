"""Opening a dataset."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from harmonize.columns import ANY, MANIFEST, ROW_TABLES, TABLES
from harmonize.errors import HarmonizeError, faults_of
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.values import Scheme, did_you_mean
from harmonize.tables import remote
from harmonize.tables.by_image import by_image
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import DATASET_FORMAT, Manifest, part_name
from harmonize.tables.migrations import migrated
from harmonize.tables.parts import empty_part
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import Connection, connect

if TYPE_CHECKING:
    import pandas as pd

Location = str | os.PathLike[str]


def read_manifest(folder: Path, shown: str | None = None) -> Manifest:
    shown = shown or str(folder)
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if isinstance(content, dict) and isinstance(content.get("format"), int) and content["format"] > DATASET_FORMAT:
            raise HarmonizeError(
                f"{shown}: written in dataset format {content['format']} by a newer release; upgrade harmonize"
            )
        with suppress(KeyError, TypeError, AttributeError):  # it is no manifest, and the next line says why
            content = migrated(content)
        return Manifest.model_validate(content)
    except (FileNotFoundError, NotADirectoryError):
        raise HarmonizeError(
            f"{shown}: no whole dataset is there (it has no {MANIFEST}); `harmonize convert` makes one"
        ) from None
    except ValidationError as error:
        raise HarmonizeError(f"{shown}/{MANIFEST}: not a manifest of ours ({faults_of(error)[:300]})") from None
    except ValueError as error:
        raise HarmonizeError(f"{shown}/{MANIFEST}: broken JSON ({error})") from None


class Dataset:
    """A converted or merged dataset, in a folder or at a URL. `image_roots` moves the images of named sources."""

    def __init__(self, location: Location, image_roots: Mapping[str, Location] | None = None) -> None:
        self._location = os.fspath(location)
        is_url = remote.is_url(self._location)
        self.name = remote.shown(self._location)
        if is_url:
            self._copy = remote.scratch_folder()
            base, mark, query = self._location.partition("?")
            with suppress(HarmonizeError):  # its absence is reported below
                remote.download(f"{base.rstrip('/')}/{MANIFEST}{mark}{query}", Path(self._copy.name))
        else:  # Arrow and DuckDB would take a leading `~` for the home folder, and `file:` for a scheme
            self.folder = Path(location).absolute()
        self.manifest = read_manifest(Path(self._copy.name) if is_url else self.folder, self.name)
        for name, root in (image_roots or {}).items():
            self.move_images(name, root)

    @staticmethod
    def of(given: "Dataset | Location") -> "Dataset":
        return given if isinstance(given, Dataset) else Dataset(given)

    @cached_property
    def folder(self) -> Path:
        """Where the tables lie. Those at a URL are copied here on first use."""
        return Path(remote.download(self._location, Path(self._copy.name, "tables")))

    @cached_property
    def dictionaries(self) -> Dictionaries:
        """Those that the dataset was made with."""
        return Dictionaries.restore(self.manifest.dictionaries)

    @property
    def scheme(self) -> Scheme:
        return self.dictionaries.scheme

    @property
    def sources(self) -> list[str]:
        return sorted({source.name for source in self.manifest.sources})

    def require_sources(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.sources:
                raise HarmonizeError(f"{self.name}: has no source '{name}'; {did_you_mean(name, self.sources)}")

    def files(self, table: str) -> list[Path]:
        """A table's parts, each checked against the manifest."""
        if table not in TABLES:
            raise HarmonizeError(f"no table '{table}'; {did_you_mean(table, TABLES)}")
        for part in self.manifest.parts[table]:
            try:
                rows = pq.read_metadata(self.folder / table / part.name).num_rows
            except (OSError, pa.ArrowException):
                rows = None
            if rows != part.rows:
                raise HarmonizeError(
                    f"{self.name}: {table}/{part.name} is missing or damaged; convert or copy the dataset again"
                )
        return [self.folder / table / part.name for part in self.manifest.parts[table]]

    def parts(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """A table a part at a time, in order."""
        for file in self.files(table):
            with pq.ParquetFile(file) as part:
                yield part.read(columns)

    def part_bytes(self, number: int) -> dict[str, bytes]:
        """The files of one number, by table. A table that the dataset's format did not have yet is empty."""
        return {
            table: (self.folder / table / part_name(number)).read_bytes()
            if self.manifest.parts[table]
            else empty_part(table)
            for table in ROW_TABLES
        }

    def table(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        if not self.files(table):
            empty = schemas(self.manifest.scheme)[table].empty_table()
            return empty.select(columns or empty.column_names)
        return pa.concat_tables(self.parts(table, columns))

    def sql(self) -> AbstractContextManager[Connection]:
        """A DuckDB connection with each table as a view."""
        return connect({table: self.files(table) for table in TABLES})

    def decode(self, table: pa.Table) -> "pd.DataFrame":
        """Each attribute as one column of labels such as `red` or `blue|green`, missing where unknown."""
        from harmonize.label_columns import label_column

        frame: pd.DataFrame = table.drop_columns([name + ANY for name in self.scheme]).to_pandas()
        for name, attribute in self.scheme.items():
            frame[name] = label_column(table[name + ANY].to_numpy(), attribute.value_set)
        return frame

    def attributes(self) -> "pd.DataFrame":
        return self.decode(self.table("attributes"))

    def persons(self) -> "pd.DataFrame":
        return self.decode(self.table("persons"))

    def images(self, decoded: bool = True) -> "pd.DataFrame":
        """One row for each image or box: its `file`, person, split, captions and fused values."""
        table = by_image(self)
        return self.decode(table) if decoded else table.to_pandas()

    @cached_property
    def image_file(self) -> ImageFiles:
        """`image_file(source, image)` is the file of a row's image, or None."""
        return ImageFiles(self.manifest.sources)

    def move_images(self, source_name: str, root: Location) -> None:
        self.require_sources([source_name])
        if not Path(root).is_dir():
            raise HarmonizeError(f"--image-root: {root} is no folder")
        self.__dict__.pop("image_file", None)
        for source in self.manifest.sources:
            if source.name == source_name:
                source.image_root = str(Path(root).resolve())
