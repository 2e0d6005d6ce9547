"""Two things that every writer needs: a file that appears whole, and a place to itself."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from harmonize.errors import HarmonizeError


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def exclusively(folder: Path, shown: object) -> AbstractContextManager[object]:
    """Make the folder and hold its lock, which a killed process gives up by itself."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise HarmonizeError(f"{shown}: another job is writing there; wait for it or choose another -o") from None
