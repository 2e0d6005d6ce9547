"""`manifest.json`: written last, it proves a dataset whole and explains its codes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

DATASET_FORMAT = 1


def part_name(number: int) -> str:
    return f"part-{number:06}.parquet"


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Part(Model):
    name: Annotated[str, StringConstraints(pattern=r"^part-\d+\.parquet$")]
    rows: int


class SourceInfo(Model):
    name: str
    kind: str | None = None  # its entry under `sources` in the dictionaries
    format: str
    sha256: str
    image_root: str | None = None
    parts: list[int] = []  # no part holds rows of two sources
    rows_in: int = 0
    rows: int = 0
    rejected: int = 0
    uncovered_labels: dict[str, int] = {}
    images_outside_root: int = 0
    files_skipped: list[str] = []  # the first 20 other files in a folder of tables
    assigned_split: str | None = None  # `--split`, for a source that has none
    seed: int = 0


class SourceSplits(Model):
    rows: dict[str, int]  # by split, with "none" for rows that have no split
    unchecked: int  # rows with no known person, which no leak check can cover


class Agreement(Model):
    """Of the shared persons to whom `reference` gives a value, those whom `source` gives that value or a narrower set."""

    source: str
    reference: str
    attribute: str
    persons: int
    answered: int
    agree: int
    contradict: int


class Links(Model):
    by_name: int = 0
    by_bytes: int = 0
    refused: int = 0
    refused_examples: list[list[str]] = []
    images_not_compared: dict[str, int] = {}
    unlinkable: list[str] = []


class Manifest(Model):
    product: Literal["harmonize"] = "harmonize"
    format: int = DATASET_FORMAT
    version: str
    job: str  # a digest of the input, dictionaries, options and version
    sources: list[SourceInfo]
    splits: dict[str, SourceSplits]
    links: Links = Links()
    agreement: list[Agreement] = []
    parts: dict[str, list[Part]]
    scheme: dict[str, list[str]]
    dictionaries: list[dict[str, Any]]

    def rows(self, table: str) -> int:
        return sum(part.rows for part in self.parts[table])
