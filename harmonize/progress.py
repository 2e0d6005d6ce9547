"""How long work says that it is getting on. Nothing is shown unless the caller sets a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display = ContextVar[Display]("display", default=lambda what, total: nullcontext(lambda done: None))


def progress(what: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Gives a function to call with each amount of work done."""
    return _display.get()(what, total)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
