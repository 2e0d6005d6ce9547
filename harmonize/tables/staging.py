"""Where a dataset is built: beside its place, under a lock, and moved there whole or not at all."""

import ctypes
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harmonize import __version__
from harmonize.columns import MANIFEST, ROW_TABLES, TABLES
from harmonize.disk import exclusively, write_whole
from harmonize.errors import HarmonizeError, InterruptedJobError
from harmonize.tables import remote
from harmonize.tables.dataset import read_manifest
from harmonize.tables.manifest import part_name
from harmonize.tables.parts import Parts, empty_part

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_DESKTOP_LITTER = {".DS_Store", "Thumbs.db"}


def job_digest(*facts: object) -> str:
    """Finished work is reused only while this is unchanged."""
    return hashlib.sha256(json.dumps([__version__, *facts], default=str).encode()).hexdigest()


class Stage:
    """`read` holds the parts as they were converted or copied. `data` is made from them, afresh after a kill."""

    def __init__(self, folder: Path, job: str) -> None:
        self.job, self.data, self.scratch = job, folder / "data", folder / "scratch"
        self._read, self._done, stamp = folder / "read", folder / "done", folder / "job"
        if not (stamp.exists() and stamp.read_text() == job):
            stamp.unlink(missing_ok=True)
            for old in (self._done, self._read):
                shutil.rmtree(old, ignore_errors=True)
        for old in (self.data, self.scratch):
            shutil.rmtree(old, ignore_errors=True)
        tables = [*(self.data / table for table in TABLES), *(self._read / table for table in ROW_TABLES)]
        for needed in (self._done, self.scratch, *tables):
            needed.mkdir(parents=True, exist_ok=True)
        write_whole(stamp, job.encode())

    def read_path(self, table: str, number: int) -> Path:
        return self._read / table / part_name(number)

    def read_files(self, table: str) -> list[Path]:
        return sorted((self._read / table).glob("part-*.parquet"))

    def path(self, table: str, number: int) -> Path:
        return self.data / table / part_name(number)

    def files(self, table: str) -> list[Path]:
        return sorted((self.data / table).glob("part-*.parquet"))

    def has(self, number: int) -> bool:
        return (self._done / str(number)).exists()

    def put(self, number: int, parts: Parts) -> None:
        for table in ROW_TABLES:
            write_whole(self.read_path(table, number), parts.files.get(table) or empty_part(table))
        write_whole(self._done / str(number), json.dumps(parts._replace(files={})._asdict()).encode())

    def keep(self, table: str, number: int) -> None:
        """Take a part into `data` as it was read."""
        try:
            self.path(table, number).hardlink_to(self.read_path(table, number))
        except OSError:  # not every file system has links
            write_whole(self.path(table, number), self.read_path(table, number).read_bytes())

    def counts(self, number: int) -> Parts:
        stored: dict[str, Any] = json.loads((self._done / str(number)).read_text())
        return Parts(**stored)


def _check_replaceable(target: Path, overwrite: bool, inputs: Sequence[Path]) -> None:
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    if not (target / MANIFEST).is_file():
        raise HarmonizeError(
            f"{target}: exists and is no harmonized dataset, so it is never replaced; choose another -o"
        )
    if any(path.resolve().is_relative_to(target) for path in inputs):
        raise HarmonizeError(f"{target}: holds the input, which is never replaced; choose another -o")
    if not overwrite:
        raise HarmonizeError(f"{target}: a dataset is already there; pass --overwrite to replace it")
    ours = {MANIFEST, *TABLES} | {
        f"{table}/{p.name}" for table, parts in read_manifest(target).parts.items() for p in parts
    }
    for path in sorted(target.rglob("*")):
        if path.relative_to(target).as_posix() not in ours and path.name not in _DESKTOP_LITTER:
            raise HarmonizeError(
                f"{path}: is no part of the dataset, and --overwrite removes nothing else; move it first"
            )


def _swap_in(new: Path, target: Path, aside: Path) -> None:
    """Linux exchanges two folders in one step. Elsewhere the old one steps aside, and the next job puts it back after a kill."""
    if target.exists():
        exchange = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
        if exchange and exchange(_AT_FDCWD, bytes(new), _AT_FDCWD, bytes(target), _RENAME_EXCHANGE) == 0:
            return
        target.rename(aside)
    new.rename(target)


class AlreadyPublishedError(Exception):
    """The job was killed between its last step and its clean-up."""


class _Folder:
    """A path as the place where a dataset is published."""

    def __init__(self, output: str, overwrite: bool, inputs: Sequence[Path]) -> None:
        self._target, self._overwrite, self._inputs = Path(output).resolve(), overwrite, inputs
        self.staging = self._target.with_name(f".{self._target.name}.staging")
        self._aside = self.staging / "replaced"

    def check(self) -> None:
        if self._aside.exists() and not self._target.exists():
            self._aside.rename(self._target)
        _check_replaceable(self._target, self._overwrite, self._inputs)

    def published_job(self) -> str | None:
        return read_manifest(self._target).job if (self._target / MANIFEST).exists() else None

    def publish(self, data: Path) -> None:
        shutil.rmtree(self._aside, ignore_errors=True)
        _swap_in(data, self._target, self._aside)


def _discard(folder: Path) -> None:
    (folder / "job").unlink(missing_ok=True)  # first, so that nothing half removed is taken for finished work
    shutil.rmtree(folder / "data", ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def staged(output: str, job: str, overwrite: bool, inputs: Sequence[Path]) -> Iterator[Stage]:
    """Build a dataset in the stage; it appears at `output` when the block ends without an error."""
    place = remote.Upload(output, job) if remote.is_url(output) else _Folder(output, overwrite, inputs)
    folder, moving = place.staging, place.staging / "moving"
    shown = remote.shown(output)
    with exclusively(folder, shown):
        if moving.exists() and place.published_job() == job:
            _discard(folder)
            raise AlreadyPublishedError
        try:
            place.check()
        except HarmonizeError:
            if not (folder / "job").exists():  # a forgotten --overwrite must not cost a stopped job its work
                _discard(folder)
            raise
        try:
            stage = Stage(folder, job)
            moving.unlink(missing_ok=True)
            yield stage
            place.check()
            moving.touch()
            place.publish(stage.data)
        except OSError as error:
            raise InterruptedJobError(f"{error.filename or shown}: {error.strerror or error}") from None
        except HarmonizeError as error:
            if not isinstance(error, InterruptedJobError):
                _discard(folder)
            raise
        _discard(folder)
