"""Where a dataset's images lie."""

import os
import stat
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from harmonize.tables.manifest import SourceInfo


def _names_in(folder: str) -> frozenset[str]:
    try:
        return frozenset(map(str.lower, os.listdir(folder)))  # noqa: PTH208
    except (OSError, ValueError):
        return frozenset()


class ImageFiles:
    """Finds the file of a row's image. No path or symbolic link leads outside its source's image root."""

    def __init__(self, sources: Iterable[SourceInfo]) -> None:
        self._roots: dict[str, list[str]] = {}
        for source in sources:
            if source.image_root:
                self._roots.setdefault(source.name, []).append(
                    os.path.realpath(source.image_root).rstrip(os.sep) + os.sep
                )
        self._real_folder = lru_cache(maxsize=4096)(os.path.realpath)
        self._names_in = lru_cache(maxsize=4096)(_names_in)

    def __call__(self, source: str, image: str | None) -> Path | None:
        path = self._locate(source, image)
        return Path(path) if path else None

    def read(self, source: str, image: str | None) -> bytes | None:
        if path := self._locate(source, image):
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123  (a Path for each crop costs as much as reading it)
                return file.readall()
        return None

    def present(self, source: str, images: Iterable[str]) -> set[str]:
        """Those that may be there, by their folders' listings, which is much faster than asking for each."""
        found, roots = set(), self._roots.get(source, [])
        for image in images if roots else ():
            folder, _, name = image.rpartition("/")
            for root in roots:
                if (names := self._names_in(root + folder)) and name.lower() in names:
                    found.add(image)
        return found

    def _locate(self, source: str, image: str | None) -> str | None:
        for root in self._roots.get(source, []) if image else []:
            folder, name = os.path.split(root + (image or ""))
            try:
                path = self._real_folder(folder) + os.sep + name
                if stat.S_ISLNK(mode := os.lstat(path).st_mode):
                    mode = os.lstat(path := os.path.realpath(path)).st_mode
            except (OSError, ValueError):
                continue
            if stat.S_ISREG(mode) and path.startswith(root):
                return path
        return None
