"""Running a suite in Great Expectations, with no trace left in the caller's process."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context import project_manager
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.exceptions import DataContextRequiredError


@contextmanager
def _frame_batches() -> Iterator[Any]:
    """A batch definition for data frames. Great Expectations has one context a process, so the caller's is put back."""
    try:
        callers = project_manager.get_current_project()
    except DataContextRequiredError:
        callers = None
    logger = logging.getLogger("great_expectations")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        settings = DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(), progress_bars=ProgressBarsConfig(globally=False)
        )
        source = gx.get_context(project_config=settings, mode="ephemeral").data_sources.add_pandas("harmonize")
        yield source.add_dataframe_asset("facts").add_batch_definition_whole_dataframe("all")
    finally:
        project_manager.set_project(callers)
        logger.setLevel(level)


def judged(name: str, expectations: list[Any], frame: pd.DataFrame, detail: str) -> Any:
    with _frame_batches() as frames:
        suite = gx.ExpectationSuite(name, expectations)
        return frames.get_batch({"dataframe": frame}).validate(suite, result_format=detail)
