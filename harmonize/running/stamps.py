"""Whether files have changed, by their sizes and times, and the record of what a job did with them."""

import glob
import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from harmonize import __version__
from harmonize.disk import write_whole


def digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps([__version__, *facts], default=str).encode()).hexdigest()[:24]


def _stamps(entries: Iterable[os.DirEntry[str] | Path], skipped: Collection[str]) -> Iterator[str]:
    for entry in entries:
        with suppress(FileNotFoundError):  # a broken link, or a file that is absent
            if not entry.is_dir():
                status = entry.stat()
                if not (skipped and os.fspath(entry) in skipped):
                    yield f"{entry.name} {status.st_size} {status.st_mtime_ns}"
            elif os.fspath(entry) not in skipped:
                yield entry.name
                yield from _stamps((inner for inner in os.scandir(entry) if inner.name[0] != "."), skipped)


def stamp(location: str | Path | None, skipped: Collection[str] = ()) -> str:
    """Of a file, of all that a folder holds, or of the files that a glob matches."""
    if not location:
        return ""
    paths = [location] if Path(location).exists() else glob.glob(os.fspath(location), recursive=True)  # noqa: PTH207
    return digest("\n".join(sorted(_stamps(map(Path, paths), skipped))))


def stamp_of_named(by_folder: dict[str, list[str]]) -> str:
    """Of these files, whether or not they are there. Others may come and go beside them."""
    found = []
    for pattern, names in by_folder.items():
        for folder in sorted(glob.glob(pattern)):  # noqa: PTH207
            with suppress(OSError):
                wanted = set(names)
                found += sorted(_stamps((entry for entry in os.scandir(folder) if entry.name in wanted), ()))
    return digest("\n".join(found))


class Record(dict[str, Any]):
    """What each step was last done from. It is saved after every step."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with suppress(OSError, ValueError):  # without it, all is done again
            self.update(json.loads(path.read_bytes()))

    def note(self, step: str, facts: object) -> None:
        self[step] = facts
        self.save()

    def save(self) -> None:
        write_whole(self._path, json.dumps(self).encode())
