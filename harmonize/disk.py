"""Files on disk: listing them, replacing them only on request, writing them whole, and locking a folder."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from harmonize.columns import MANIFEST
from harmonize.errors import HarmonizeError

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp")
_DRAFT = ".{}.tmp"


def check_overwrite(path: Path, overwrite: bool) -> None:
    """A file, or a folder with anything in it, is replaced only on request."""
    if not overwrite and (any(path.iterdir()) if path.is_dir() else path.exists()):
        raise HarmonizeError(f"{path}: exists; pass --overwrite to replace it")


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(_DRAFT.format(path.name))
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


def walk(folder: Path) -> list[str]:
    """The files under a folder as sorted POSIX paths, less hidden ones and datasets of ours."""
    found: list[str] = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        if MANIFEST in files and "mapping_matrix" in folders:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        prefix = "" if parent == str(folder) else Path(parent).relative_to(folder).as_posix() + "/"
        found += (prefix + name for name in files if not name.startswith("."))
    return sorted(found)
