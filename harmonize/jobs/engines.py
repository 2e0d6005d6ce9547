"""Running a step over numbered batches: in this process, in a pool of processes, or on Ray."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from harmonize.errors import InterruptedJobError

Work = TypeVar("Work")
Done = TypeVar("Done")
Numbered = Iterable[tuple[int, Work]]
Results = Generator[tuple[int, Done], None, None]
WORTH_A_POOL = 4  # batches; fewer are done before the workers would have started

_step: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(submit: Callable[[Work], "Future[Done]"], batches: Numbered[Work], in_flight: int) -> Results[Done]:
    """Keep only so many batches in flight, so that memory does not grow with the input."""
    pending: deque[tuple[int, Future[Done]]] = deque()
    for number, batch in batches:
        pending.append((number, submit(batch)))
        if len(pending) > in_flight:
            done, future = pending.popleft()
            yield done, future.result()
    for done, future in pending:
        yield done, future.result()


def _start_worker(step: Callable[[Any], Any]) -> None:
    global _step
    _step = step
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()


def _work(batch: object) -> Any:
    return _step(batch)


def run_locally(step: Callable[[Work], Done], batches: Numbered[Work], workers: int) -> Results[Done]:
    rest = iter(batches)
    first = list(islice(rest, WORTH_A_POOL if workers > 1 else 0))
    if len(first) < WORTH_A_POOL:
        for number, batch in chain(first, rest):
            yield number, step(batch)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (step,))
    try:
        queued = chain((first.pop(0) for _ in range(len(first))), rest)
        yield from in_order(lambda batch: pool.submit(_work, batch), queued, 2 * workers)
    except BrokenProcessPool:
        raise InterruptedJobError("a worker process was killed") from None
    finally:
        pool.shutdown(cancel_futures=True)
