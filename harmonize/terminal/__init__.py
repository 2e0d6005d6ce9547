"""What all commands share: options, output, progress, and how a mistake is reported."""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harmonize.errors import BreachError, HarmonizeError
from harmonize.progress import shown_by

if TYPE_CHECKING:
    from rich.console import Console

SECONDS_BETWEEN_LINES = 15
DictionariesOption = Annotated[
    Path | None, typer.Option("--dictionaries", metavar="DIR", help="Your YAML files, laid over the built-in ones.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace what an earlier run wrote there.")]
DatasetArgument = Annotated[str, typer.Argument(metavar="DIR", help="A converted or merged dataset.")]
ImageRootsOption = Annotated[
    list[str] | None, typer.Option("--image-root", metavar="SOURCE=DIR", help="Where a source's images are now.")
]


def make_app(description: str) -> typer.Typer:
    return typer.Typer(help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def run(app: typer.Typer) -> None:
    """A failed check gets exit status 1, and a user's mistake one message and status 2."""
    gc.set_threshold(200_000)  # imports make many objects and little garbage
    as_json = "--json" in sys.argv
    try:
        with shown_by(_progress_bar if sys.stderr.isatty() else _progress_lines):
            sys.exit(app(standalone_mode=not as_json))
    except HarmonizeError as error:
        _fail(str(error), as_json, 1 if isinstance(error, BreachError) else 2)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), as_json)
    except typer.TyperException as error:
        _fail(error.format_message(), as_json)
    except typer.Abort:
        sys.exit(130)
    finally:
        gc.freeze()  # nothing need be collected on the way out


def _fail(message: str, as_json: bool, status: int = 2) -> None:
    if as_json:
        print_json({"error": message, "status": status})
    print(f"error: {message}", file=sys.stderr)
    sys.exit(status)


def say(as_json: bool, facts: object, *lines: str) -> None:
    if as_json:
        print_json(facts)
    else:
        print(*lines, sep="\n")


def image_roots(pairs: Sequence[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise HarmonizeError(f"--image-root: write '{pair}' as SOURCE=DIR")
    return dict(pair.split("=", 1) for pair in pairs or [])


def names(given: Sequence[str] | None) -> list[str]:
    """Of an option that may be given again, or hold a list with commas."""
    return [name.strip() for several in given or [] for name in several.split(",") if name.strip()]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))


def console() -> "Console":
    """Markup is off, so that users' text stays text."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich.table import Table
    from rich.text import Text

    body = list(rows)
    table = Table(box=None, header_style="bold", pad_edge=False)
    for number, name in enumerate(header):
        numeric = bool(body) and all(isinstance(row[number], int | float) for row in body)
        table.add_column(name, justify="right" if numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*(c if isinstance(c, Text) else f"{c:,}" if isinstance(c, int) else str(c) for c in row))
    if title:
        console().print(f"\n{title}", style="bold")
    console().print(table)


@contextmanager
def _progress_lines(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """For a log, where a bar cannot be drawn."""
    start = last = time.monotonic()
    count = 0

    def advance(done: int) -> None:
        nonlocal count, last
        count += done
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last, of = time.monotonic(), f" of {total:,}" if total else ""
            print(f"{count:,}{of} {what}, after {last - start:,.0f} s", file=sys.stderr, flush=True)

    yield advance


@contextmanager
def _progress_bar(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    count = "{task.completed:,}" + (f" of {total:,}" if total else "")
    with Progress(BarColumn(), count, what, TimeElapsedColumn(), console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done: bar.advance(task, done)
