"""Public names that are imported on first use, so that `--help` loads neither Arrow nor torch."""

from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_names(
    package: str, homes: Mapping[str, str], check: Callable[[], None] = lambda: None
) -> Callable[[str], object]:
    """A module-level `__getattr__`. `homes` lists the names of each submodule, parted by spaces."""
    home_of = {name: module for module, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        check()
        value = getattr(import_module(f"{package}.{home_of[name]}"), name)
        setattr(import_module(package), name, value)
        return value

    return find
