"""What a job file may hold."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from harmonize.errors import HarmonizeError, faults_of

MAX_BYTES = 1 << 20


def _at_commas(given: Any) -> Any:
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else given


Several = Annotated[list[str], BeforeValidator(_at_commas)]


def _as_in_python(given: Any) -> Any:
    """Keys may be written as the command line has them."""
    return {str(key).replace("-", "_"): value for key, value in given.items()} if isinstance(given, dict) else given


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Source(Section):
    """The options of `convert`."""

    path: str
    split: str | None = None
    seed: int = 0
    format: str | None = None
    source: str | None = None
    text_column: str | list[str] | None = None
    image_column: str | None = None
    person_column: str | None = None
    split_column: str | None = None
    columns: Several = []
    json_key: str | None = None
    encoding: str | None = None
    image_root: str | None = None
    partition: int = 1
    ids_within: str | None = None
    ignore_splits: bool = False


class Selection(Section):
    where: str | None = None
    sources: Several = []
    split: Several = []
    with_image: bool = False
    without_conflict: bool = False
    sql: str | None = None


class Export(Section):
    to: str
    output: str
    split: str | None = None
    scheme: str | None = None
    copies: bool = Field(default=False, alias="copy")
    seed: int = 0


def _source(given: Any) -> Any:
    return {"path": given} if isinstance(given, str) else _as_in_python(given)


class Job(Section):
    output: str
    sources: Annotated[list[Annotated[Source, BeforeValidator(_source)]], Field(min_length=1)]
    dictionaries: str | None = None
    corrections: str | None = None
    split: str | None = None
    seed: int = 0
    ids: Literal["shared", "separate"] | None = None
    select: Annotated[Selection | None, BeforeValidator(_as_in_python)] = None
    expectations: str | None = None
    max_rejected: Annotated[str, Field(pattern=r"^\d+$|^(\d*\.)?\d+ ?%$|^0?\.\d+$")] | None = None
    report: str | None = None
    exports: list[Export] = []

    def most_rejected(self, rows_in: int) -> float:
        """Of one source. The limit is a number of rows, a share or a percentage."""
        if (limit := self.max_rejected) is None:
            return rows_in
        return float(limit[:-1]) / 100 * rows_in if "%" in limit else float(limit) * (rows_in if "." in limit else 1)


def read_job(path: Path) -> Job:
    if path.stat().st_size > MAX_BYTES:
        raise HarmonizeError(f"{path}: larger than {MAX_BYTES >> 20} MiB, so it is no job file")
    try:
        content = yaml.safe_load(path.read_bytes())
        if not isinstance(content, dict):
            raise HarmonizeError(f"{path}: expected `output:` and `sources:` at the top")
        return Job.model_validate(_as_in_python(content))
    except yaml.YAMLError as error:
        raise HarmonizeError(f"{path}: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        raise HarmonizeError(f"{path}: {faults_of(error)}") from None
