"""What an export reports."""

from typing import NamedTuple


class Exported(NamedTuple):
    rows: int
    losses: list[str]  # what the format could not hold
