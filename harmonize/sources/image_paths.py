"""Image paths as tables give them, turned into paths under the image root."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|\w+://")


def under_root(path: str, root: str | None) -> str | None:
    """A POSIX path that stays inside the image root, or None."""
    if "\\" in path or "./" in path or "//" in path or path.endswith(".."):
        path = path.replace("\\", "/")
        path = path if "://" in path else posixpath.normpath(path)
    if _ABSOLUTE.match(path):
        prefix = (root or "\0").replace("\\", "/").rstrip("/") + "/"
        return under_root(path.removeprefix(prefix), None) if path.startswith(prefix) else None
    return None if path.startswith("../") or path == ".." else path


def _is_file(folder: Path, name: str) -> bool:
    try:
        return (folder / name).is_file()
    except OSError:  # too long to be a name
        return False


def tails_under(paths: Iterable[str], root: str) -> dict[str, str]:
    """For absolute paths from another machine, the longest tail that is a file under the root, unless two share it."""
    is_folder = cache(lambda folder: len(folder) < 1000 and posixpath.isdir(posixpath.join(root, folder)))
    found = {}
    for path in set(paths):
        parts = [part for part in path.replace("\\", "/").split("/") if part]
        if _ABSOLUTE.match(path.replace("\\", "/")) and ".." not in parts:
            tails = ("/".join(parts[start:]) for start in range(len(parts))[-20:])
            there = (tail for tail in tails if is_folder(posixpath.dirname(tail)) and _is_file(Path(root), tail))
            if tail := next(there, None):
                found[path] = tail
    claims = Counter(found.values())
    return {path: tail for path, tail in found.items() if claims[tail] == 1}


def folder_holding(folder: Path, images: Sequence[str]) -> Path:
    """The table's own folder, unless its images lie in exactly one folder inside it."""

    def holds(candidate: Path) -> bool:
        names = (under_root(image, None) or posixpath.basename(image.replace("\\", "/")) for image in images)
        return any(_is_file(candidate, name) for name in names) or bool(tails_under(images, str(candidate)))

    if not images or holds(folder):
        return folder
    inside = [child for child in folder.iterdir() if child.is_dir() and not child.name.startswith(".") and holds(child)]
    return inside[0] if len(inside) == 1 else folder
