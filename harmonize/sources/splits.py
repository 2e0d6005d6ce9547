"""The split that a file's name or folder states."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path


def words_of(name: str) -> list[str]:
    """`peopleTrain_2024` has the words people and train."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def split_among(names: Iterable[str], splits: Mapping[str, str]) -> str | None:
    return next((splits[name] for name in map(str.lower, names) if name in splits), None)


def split_in_name(name: str, splits: Mapping[str, str]) -> str | None:
    """`people_testing` states one. `train_and_test` states none."""
    stated = {splits[word] for word in words_of(name) if word in splits}
    return stated.pop() if len(stated) == 1 else None


def split_of_folder(folder: Path, splits: Mapping[str, str]) -> str | None:
    """A folder called `test` may be anyone's scratch folder, so it counts only beside another split."""
    folder = folder.resolve()
    own = splits.get(folder.name.lower())
    if own and any(splits.get(other.name.lower(), own) != own for other in folder.parent.iterdir()):
        return own
    return None


def split_of_file(folder: Path, name: str, splits: Mapping[str, str]) -> str | None:
    """Of a table at this POSIX path under the folder that was given. The nearest statement counts."""
    *folders, file = name.split("/")
    stated = (split_in_name(part, splits) for part in (file, *reversed(folders)))
    return next(filter(None, stated), None) or split_of_folder(folder, splits)
