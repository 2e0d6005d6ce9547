"""The conversion step on Ray. Workers get the step and a batch, and give back bytes: they need no shared disk."""

import logging
import os
import secrets
import site
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ray
from ray._private import ray_constants
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from harmonize import __version__
from harmonize.errors import HarmonizeError, InterruptedJobError
from harmonize.jobs.engines import Numbered, Results, in_order
from harmonize.jobs.step import Step
from harmonize.sources.records import Batch
from harmonize.tables.parts import Parts

RETRIES = 5
OBJECT_STORE_BYTES = 256 << 20
_steps: dict[str, Step] = {}


@contextmanager
def quiet_cluster_environment() -> Iterator[None]:
    """Settings under which a cluster started here stays on loopback and contacts nothing.

    Switching usage statistics off is not enough: Ray would still post one report, and probe cloud metadata
    addresses unless it finds a cluster configuration in the home folder.
    """
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
            "RAY_TMPDIR": home,
            "HOME": home,
            "PYTHONUSERBASE": os.environ.get("PYTHONUSERBASE") or site.getuserbase(),
        }
        # Ray's own processes read the first setting; this one read it when it imported Ray.
        with patch.dict(os.environ, settings), patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False):
            tokens = AuthenticationTokenLoader.instance()
            tokens.reset_cache()  # Ray would keep one cluster's token for the next
            try:
                yield
            finally:
                tokens.reset_cache()


def _convert(version: str, key: str, shipped: list[Any], batch: Batch) -> Parts:
    import harmonize

    if harmonize.__version__ != version:
        raise HarmonizeError(f"a Ray worker has harmonize {harmonize.__version__}, and this job needs {version}")
    if key not in _steps:  # a worker keeps its step, with all that it has learnt about sentence shapes
        _steps.clear()
        _steps[key] = ray.get(shipped[0])
    return _steps[key](batch)


@contextmanager
def _connected(workers: int, address: str | None) -> Iterator[None]:
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if ray.is_initialized():  # the caller's own cluster
        yield
        return
    with quiet_cluster_environment() if address is None else nullcontext():
        if address is None:
            options |= {"num_cpus": workers, "include_dashboard": False, "object_store_memory": OBJECT_STORE_BYTES}
        try:
            ray.init(address or "local", **options)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise HarmonizeError(f"no Ray cluster answers at {address or 'loopback'}: {error}") from None
        try:
            yield
        finally:
            ray.shutdown()


def run_on_ray(step: Step, batches: Numbered[Batch], workers: int, address: str | None) -> Results[Parts]:
    with _connected(workers, address):
        task, shipped = ray.remote(max_retries=RETRIES)(_convert), ray.put(step)

        def submit(batch: Batch) -> "Future[Parts]":
            future: Future[Parts] = task.remote(__version__, shipped.hex(), [shipped], batch).future()
            return future

        try:
            yield from in_order(submit, batches, 2 * int(ray.cluster_resources().get("CPU", 1)))
        except ray.exceptions.RayTaskError as error:
            # A worker that lacks our modules fails to unpickle the batch, which Ray calls a system error.
            if isinstance(error.cause, HarmonizeError | ImportError | ray.exceptions.RaySystemError):
                cause = str(error.cause).splitlines()[0].removeprefix("System error: ")
                raise HarmonizeError(f"on a Ray worker: {cause}; install this release on every node") from None
            raise
        except ray.exceptions.RayError as error:
            raise InterruptedJobError(f"Ray lost a batch {RETRIES + 1} times over ({type(error).__name__})") from None
