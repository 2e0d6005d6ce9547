"""Timing whole commands and single calls."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    peak_mib: float  # of the largest single process
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mib:,.0f} MiB"


def python(*arguments: object, cores: int | None = None) -> Cost:
    def pin() -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    start, peak = time.perf_counter(), 0
    job = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True, preexec_fn=pin)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, *(process.memory_info().rss for process in [job, *job.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired):
            output = job.communicate(timeout=0.05)[0]
            break
    if job.returncode:
        raise SystemExit(f"failed: {arguments}\n{output}")
    return Cost(time.perf_counter() - start, peak / 2**20, output)


def harmonize(*arguments: object, cores: int | None = None) -> Cost:
    return python("-m", "harmonize", *arguments, cores=cores)


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]
