"""Files on disk: listing them, replacing them only on request, writing them whole, and locking a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from harmonize.columns import MANIFEST
from harmonize.errors import HarmonizeError

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp")
_NOT_TEXT = re.compile("[\udc80-\udcff]")  # how Python keeps the bytes of a name that it cannot decode


def check_overwrite(path: Path, overwrite: bool) -> None:
    """A file, or a folder with anything in it, is replaced only on request."""
    if not overwrite and (any(path.iterdir()) if path.is_dir() else path.exists()):
        raise HarmonizeError(f"{path}: exists; pass --overwrite to replace it")


@contextmanager
def replacing(path: Path, shared: bool = False) -> Iterator[Path]:
    """Gives a draft to write, which then takes the path's place. A `shared` file is a cache's: several may write it at once."""
    draft = path.with_name(f".{path.name}{f'.{os.getpid()}' * shared}.tmp")
    yield draft
    if not shared:  # so that it is whole after a power cut, too
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
    draft.replace(path)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def exclusively(folder: Path, shown: object) -> AbstractContextManager[object]:
    """Make the folder and hold its lock, which a killed process gives up by itself."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise HarmonizeError(f"{shown}: another job is writing there; wait for it or choose another -o") from None


def _leads_back(folder: Path) -> bool:
    """A link to a folder on the way here, or above one."""
    way = Path(os.path.abspath(folder)).parents if folder.is_symlink() else ()  # noqa: PTH100  (it drops `..`, and keeps links)
    return any(above.resolve().is_relative_to(folder.resolve()) for above in way)


def walk(folder: Path) -> list[str]:
    """The files under a folder as sorted POSIX paths, less hidden ones and datasets of ours."""
    found: list[str] = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        if MANIFEST in files and "mapping_matrix" in folders:
            folders.clear()
            continue
        folders[:] = [n for n in folders if not (n.startswith((".", "__MACOSX")) or _leads_back(Path(parent, n)))]
        prefix = "" if parent == str(folder) else Path(parent).relative_to(folder).as_posix() + "/"
        found += (prefix + name for name in files if not name.startswith("."))
    for name in (name for name in found if not name.isascii() and _NOT_TEXT.search(name)):
        raise HarmonizeError(
            f"{folder}: the name {os.fsencode(name)!r} is not UTF-8, so no table can hold it; rename that file"
        )
    return sorted(found)
