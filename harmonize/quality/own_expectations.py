"""A user's expectations, read from YAML."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import great_expectations.expectations as gxe
import yaml
from great_expectations.expectations.registry import get_expectation_impl, list_registered_expectation_implementations
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from harmonize.columns import ANY, TABLES
from harmonize.errors import HarmonizeError, faults_of
from harmonize.quality.suites import Contract
from harmonize.scheme.values import did_you_mean
from harmonize.sources.files import open_text
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import quoted


class _Coverage(BaseModel):
    model_config = ConfigDict(extra="forbid")
    attribute: str
    at_least: float = Field(ge=0, le=1)
    source: str | None = None


class _Expectation(BaseModel):
    """Any Great Expectations type with its own arguments."""

    model_config = ConfigDict(extra="allow")
    type: str
    table: str = "attributes"


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    coverage: list[_Coverage] = []
    expectations: list[_Expectation] = []


def _coverage(entry: _Coverage, scheme: Mapping[str, Sequence[str]]) -> Contract:
    if entry.attribute not in scheme:
        raise HarmonizeError(f"'{entry.attribute}' is no attribute; {did_you_mean(entry.attribute, list(scheme))}")
    where = f" WHERE source = {quoted(entry.source)}" if entry.source else ""
    query = (
        f'SELECT round(coalesce(avg(("{entry.attribute}{ANY}" != 0)::INT), 0), 6) AS coverage FROM attributes{where}'
    )
    description = f"{entry.attribute} is known in at least {entry.at_least:.0%} of {entry.source or 'all'} rows"
    expectation = gxe.ExpectColumnMinToBeBetween(column="coverage", min_value=entry.at_least, description=description)
    return Contract("attributes", description, query, [expectation])


def _expectation(entry: _Expectation, scheme: Mapping[str, Sequence[str]]) -> Contract:
    known = [name for name in list_registered_expectation_implementations() if name.startswith("expect_column")]
    if entry.type not in known:
        raise HarmonizeError(f"'{entry.type}' is no column expectation; {did_you_mean(entry.type, known)}")
    if entry.table not in TABLES:
        raise HarmonizeError(f"'{entry.table}' is no table; {did_you_mean(entry.table, TABLES)}")
    arguments: dict[str, Any] = entry.model_extra or {}
    names = schemas(scheme)[entry.table].names
    columns = [str(arguments[key]) for key in ("column", "column_A", "column_B") if key in arguments]
    for column in columns:
        if column not in names:
            raise HarmonizeError(f"'{column}' is no column of {entry.table}; {did_you_mean(column, names)}")
    try:
        expectation = get_expectation_impl(entry.type)(**arguments)
    except ValueError as error:
        raise HarmonizeError(" ".join(str(error).split())) from None
    in_condition = [word for word in re.findall(r"\w+", str(arguments.get("row_condition"))) if word in names]
    needed = names if "column_index" in arguments else [names[0], *columns, *in_condition]
    selected = ", ".join(f'"{column}"' for column in dict.fromkeys(needed))
    return Contract(
        entry.table, f"{entry.type} {' '.join(columns)}", f"SELECT {selected} FROM {entry.table}", [expectation]
    )


def own_contracts(path: Path, scheme: Mapping[str, Sequence[str]]) -> list[Contract]:
    try:
        with open_text(path) as file:
            content = _File.model_validate(yaml.safe_load(file) or {})
        return [
            *(_coverage(e, scheme) for e in content.coverage),
            *(_expectation(e, scheme) for e in content.expectations),
        ]
    except ValidationError as error:
        raise HarmonizeError(f"{path}: {faults_of(error)}") from None
    except (yaml.YAMLError, HarmonizeError) as error:
        raise HarmonizeError(f"{path}: {error}") from None
