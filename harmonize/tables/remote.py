"""URLs that Arrow or fsspec knows. Jobs work on local copies, so everything else sees only paths."""

import fnmatch
import hashlib
import json
import os
import re
import shutil
import string
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

from platformdirs import user_cache_path
from pyarrow import ArrowException, fs

from harmonize.columns import MANIFEST
from harmonize.errors import HarmonizeError

_ARROW_SCHEMES = ("s3", "gs", "gcs", "abfs", "abfss", "hdfs", "file")
_CLAIM = "_job-"


def cache_root() -> Path:
    return Path(os.environ.get("HARMONIZE_CACHE") or user_cache_path("harmonize"))


def is_url(location: str) -> bool:
    return re.match(r"\w[\w+.-]+://", location) is not None


def shown(url: str) -> str:
    """A URL without its credentials or options, or a path as it is."""
    if not is_url(url):
        return url
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@contextmanager
def _store(url: str) -> Iterator[tuple[fs.FileSystem, str]]:
    try:
        if urlsplit(url).scheme in _ARROW_SCHEMES:
            system, path = fs.FileSystem.from_uri(
                quote(url, safe=string.punctuation)
            )  # it refuses spaces and non-ASCII
        else:
            import fsspec

            other, path = fsspec.url_to_fs(url)
            system = fs.PyFileSystem(fs.FSSpecHandler(other))
        yield system, path.rstrip("/")
    except (OSError, ArrowException, ImportError, ValueError) as error:
        raise StoreError(f"{shown(url)}: {error}") from None


class StoreError(OSError):
    """The store could not be reached, or refused."""


def _files(system: fs.FileSystem, folder: str) -> list[str]:
    found = system.get_file_info(fs.FileSelector(folder, recursive=True, allow_not_found=True))
    return sorted(info.path for info in found if info.is_file)


def download(url: str, into: Path) -> str:
    """Copy a file, a folder or the files that a `*` matches, and give their local location."""
    with _store(url) as (system, path):
        fixed = path.split("*")[0].rpartition("/")[0] if "*" in path else path
        base = fixed.rpartition("/")[0]
        is_file = "*" not in path and system.get_file_info(path).is_file
        names = [path] if is_file else _files(system, fixed)
        names = fnmatch.filter(names, path) if "*" in path else names
        if not names:
            raise HarmonizeError(f"{shown(url)}: no such file or folder")
        for name in names:
            local = (into / name.removeprefix(base).lstrip("/")).resolve()
            if local.is_relative_to(into.resolve()):
                local.parent.mkdir(parents=True, exist_ok=True)
                with system.open_input_stream(name, compression=None) as stream, local.open("wb") as file:
                    shutil.copyfileobj(stream, file, 8 << 20)
        return str(into / path.removeprefix(base).lstrip("/"))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    cache_root().mkdir(parents=True, exist_ok=True)  # the system's temporary folder may be in memory
    return tempfile.TemporaryDirectory(prefix="download-", dir=cache_root())


@contextmanager
def local_copy(location: str) -> Iterator[str]:
    if not is_url(location):
        yield location
        return
    with scratch_folder() as folder:
        yield download(location, Path(folder))


class Upload:
    """A URL as the place where a dataset is published."""

    def __init__(self, url: str, job: str) -> None:
        self._url, self._job = url, job
        self.staging = cache_root() / "jobs" / hashlib.sha256(url.rstrip("/").encode()).hexdigest()[:24]

    def published_job(self) -> str | None:
        with _store(self._url) as (system, path):
            if not system.get_file_info(f"{path}/{MANIFEST}").is_file:
                return None
            with system.open_input_stream(f"{path}/{MANIFEST}") as stream:
                return str(json.loads(stream.read()).get("job"))

    def check(self) -> None:
        """Free means empty, or holding only what this same job began to upload."""
        with _store(self._url) as (system, path):
            names = [name.removeprefix(path + "/") for name in _files(system, path)]
        if MANIFEST in names:
            raise HarmonizeError(
                f"{shown(self._url)}: a dataset is already there, and in an object store it is never replaced"
            )
        if names and [name for name in names if name.startswith(_CLAIM)] != [_CLAIM + self._job]:
            raise HarmonizeError(
                f"{shown(self._url)}: holds other files, or another job's unfinished upload; choose another -o"
            )

    def publish(self, folder: Path) -> None:
        """With no rename to rely on: claim the place, make sure of being alone, upload, and write the manifest last."""
        with _store(self._url) as (system, path):
            claim = f"{path}/{_CLAIM}{self._job}"
            is_object_store = system.type_name in ("s3", "gcs", "abfs")
            if not is_object_store:
                system.create_dir(path)
            system.open_output_stream(claim).close()
            try:
                self.check()
            except HarmonizeError:
                system.delete_file(claim)
                raise
            for file in [*sorted(folder.glob("*/part-*.parquet")), folder / MANIFEST]:
                name = f"{path}/{file.relative_to(folder).as_posix()}"
                if not is_object_store:
                    system.create_dir(name.rpartition("/")[0])
                content = file.read_bytes()  # first, since a stream that is closed early still makes an object
                with system.open_output_stream(name) as stream:
                    stream.write(content)
            system.delete_file(claim)
