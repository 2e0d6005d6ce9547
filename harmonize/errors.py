"""The one kind of error that is the user's to mend."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

DRAFT_HINT = "`harmonize dictionary init DIR --for SOURCE` drafts a crosswalk for its codes"


class HarmonizeError(Exception):
    """A mistake in input or options. The message names the file, the place and the cure."""


class InterruptedJobError(HarmonizeError):
    """The machine failed the job, not its input. Finished work is kept."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; run the same command again to resume")


def require_extra(extra: str, *modules: str) -> None:
    from importlib.util import find_spec

    if missing := [module for module in modules if find_spec(module) is None]:
        raise HarmonizeError(
            f"this needs the [{extra}] extra ({missing[0]} is not installed); "
            f"in a clone of the project, run: pip install '.[{extra}]'"
        )


def faults_of(error: "ValidationError") -> str:
    """pydantic's findings, each with its place."""
    found = (
        (".".join(map(str, fault["loc"])), "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
        for fault in error.errors()
    )
    return "; ".join(
        ": ".join(filter(None, [place, problem.removeprefix("Value error, ")])) for place, problem in found
    )


class BreachError(HarmonizeError):
    """The input could be read, and what it gave failed a check."""
