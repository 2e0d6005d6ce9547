"""Where a dataset is built: beside its place, under a lock, and moved there whole or not at all."""

import ctypes
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from data_contracts.columns import TABLES
from data_contracts.manifest import MANIFEST, part_name
from harmonize import __version__
from harmonize.dataset import remote
from harmonize.dataset.parts import Parts
from harmonize.dataset.reading import read_manifest
from harmonize.errors import HarmonizeError, InterruptedJobError

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_DESKTOP_LITTER = {".DS_Store", "Thumbs.db"}


def job_digest(*facts: object) -> str:
    """Finished work is reused only while this is unchanged."""
    return hashlib.sha256(json.dumps([__version__, *facts], default=str).encode()).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Stage:
    def __init__(self, folder: Path, job: str) -> None:
        self.job, self.data, self.scratch, self._done = job, folder / "data", folder / "scratch", folder / "done"
        stamp = folder / "job"
        if not (stamp.exists() and stamp.read_text() == job and self.data.exists()):
            stamp.unlink(missing_ok=True)
            for old in (self._done, self.data):
                shutil.rmtree(old, ignore_errors=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        for needed in (self._done, self.scratch, *(self.data / table for table in TABLES)):
            needed.mkdir(parents=True, exist_ok=True)
        write_whole(stamp, job.encode())

    def path(self, table: str, number: int) -> Path:
        return self.data / table / part_name(number)

    def files(self, table: str) -> list[Path]:
        return sorted((self.data / table).glob("part-*.parquet"))

    def has(self, number: int) -> bool:
        return (self._done / str(number)).exists()

    def put(self, number: int, parts: Parts) -> None:
        for table, content in parts.files.items():
            write_whole(self.path(table, number), content)
        write_whole(self._done / str(number), json.dumps(parts._replace(files={})._asdict()).encode())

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
    """Linux exchanges two folders in one step. Elsewhere the old one steps aside, and `staged` puts it back after a kill."""
    if target.exists():
        exchange = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
        if exchange and exchange(_AT_FDCWD, bytes(new), _AT_FDCWD, bytes(target), _RENAME_EXCHANGE) == 0:
            return
        target.rename(aside)
    new.rename(target)


class AlreadyPublishedError(Exception):
    """The job was killed between its last step and its clean-up."""


@contextmanager
def staged(output: str, job: str, overwrite: bool, inputs: Sequence[Path]) -> Iterator[Stage]:
    """Build a dataset in the stage; it appears at `output` when the block ends without an error."""
    is_remote = remote.is_url(output)
    target = remote.local_twin(output) if is_remote else Path(output).resolve()
    folder = target.with_name(f".{target.name}.staging")
    aside, moving = folder / "replaced", folder / "moving"
    folder.mkdir(parents=True, exist_ok=True)
    check = (
        partial(remote.check_free, output, job) if is_remote else partial(_check_replaceable, target, overwrite, inputs)
    )
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise HarmonizeError(f"{output}: another job is writing there; wait for it or choose another -o") from None
    try:
        if aside.exists() and not target.exists():
            aside.rename(target)
        if moving.exists():
            published = (
                remote.published_job(output)
                if is_remote
                else (target / MANIFEST).exists() and read_manifest(target).job
            )
            if published == job:
                shutil.rmtree(folder, ignore_errors=True)
                raise AlreadyPublishedError
            if not is_remote:  # after an exchange, the stage holds the old dataset
                (folder / "job").unlink(missing_ok=True)
            moving.unlink()
        try:
            check()
        except HarmonizeError:
            if not (folder / "job").exists():  # a forgotten --overwrite must not cost a stopped job its work
                shutil.rmtree(folder, ignore_errors=True)
            raise
        try:
            stage = Stage(folder, job)
            yield stage
            check()
            moving.touch()
            if is_remote:
                remote.publish(stage.data, output, job)
            else:
                _swap_in(stage.data, target, aside)
        except InterruptedJobError:
            raise
        except HarmonizeError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        except OSError as error:
            raise InterruptedJobError(f"{error.filename or output}: {error.strerror or error}") from None
        (folder / "job").unlink()
        for leftover in (stage.data, aside, folder):
            shutil.rmtree(leftover, ignore_errors=True)
    finally:
        lock.release()
