"""`manifest.json`: written last, it proves a dataset whole and explains its codes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from harmonize.scheme.dictionaries import Dictionaries

DATASET_FORMAT = 2


def part_name(number: int) -> str:
    return f"part-{number:06}.parquet"


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Part(Model):
    name: Annotated[str, StringConstraints(pattern=r"^part-\d+\.parquet$")]
    rows: int


class SourceInfo(Model):
    """One input as it was converted. Several may make up one source, and then share its name."""

    name: str
    named: bool = False  # by --source, which says that it belongs to any other input of that name
    kind: str | None = None  # its entry under `sources` in the dictionaries
    format: str
    sha256: str
    folder: str | None = None  # where it was read
    options: dict[str, Any] = {}  # those that were given
    columns: dict[str, list[str]] = {}  # of a table: those taken for each role
    image_root: str | None = None
    parts: list[int] = []  # no part holds rows of two inputs
    files: list[str] = []  # of tables: the file of each part
    file_splits: dict[str, str] = {}  # the splits that the files' names state
    rows_in: int = 0
    rows: int = 0
    rejected: int = 0
    left_out: int = 0  # by `select`; they count in none of the three above
    repeated: int = 0  # rows that another file had given already; they count in none of the three above
    uncovered_labels: dict[str, int] = {}
    silent_descriptions: int = 0  # that gave no value
    foreign_descriptions: int = 0  # those of them that are not in English
    labelled_images: int = 0  # rows that took their person's labels
    images_outside_root: int = 0
    files_skipped: list[str] = []  # the first 20 other files in a folder of tables
    assigned_split: str | None = None  # `--split`, for rows that have none
    seed: int = 0
    val_yields: bool = False  # its `val` was cut from the training persons, who stay in train
    ids_may_span: bool = False  # its ids were taken to count within a column, which is not certain
    ids_shared: list[str] = []  # a mark from each merge with --ids shared
    ids_separate: list[str] = []
    came_with: int = Field(default=0, exclude=True)  # during a merge: which of the datasets held it
    listed: int = Field(default=0, exclude=True)  # during a job's merge: its place in the job file, from 1

    def part_files(self) -> dict[int, str]:
        return dict(zip(self.parts, self.files or [""] * len(self.parts), strict=True))

    @property
    def is_known_dataset(self) -> bool:
        return self.kind in Dictionaries.load().sources and self.name.startswith(self.kind or "")


class SourceSplits(Model):
    rows: dict[str, int]  # by split, with "none" for rows that have no split
    unchecked: int  # rows with no known person, which no leak check can cover


class Agreement(Model):
    """The shared persons to whom `reference` gives a value, by what `source` says of them."""

    source: str
    reference: str
    attribute: str
    persons: int
    answered: int
    agree: int  # that value or a narrower set
    contradict: int  # a set that has no value in common
    coarser: int = 0  # a set that has some in common
    silent: int = 0

    def model_post_init(self, _: object) -> None:
        self.coarser, self.silent = self.answered - self.agree - self.contradict, self.persons - self.answered


class Links(Model):
    by_name: int = 0
    by_bytes: int = 0
    by_id: int = 0
    near_copies: int = 0  # pairs of images, under different persons or none
    near_copy_examples: list[list[str]] = []
    doubtful_ids: int = 0  # that occur in sources which may share a numbering
    refused: int = 0
    refused_examples: list[list[str]] = []
    images_not_compared: dict[str, int] = {}
    unlinkable: list[str] = []


class Correction(Model):
    """One line of a corrections file. It is applied again by every later merge."""

    place: str  # its file and line
    person_id: str = ""
    image: str = ""
    source: str = ""
    attribute: str
    value: str  # empty for unknown
    rows: int = 0  # that it matched


class Recipe(Model):
    """The job file that made a dataset."""

    file: str
    content: dict[str, Any]
    inputs: list[str]


class Manifest(Model):
    product: Literal["harmonize"] = "harmonize"
    format: int = DATASET_FORMAT
    version: str
    job: str  # a digest of the input, dictionaries, options and version
    sources: list[SourceInfo]
    splits: dict[str, SourceSplits]
    links: Links = Links()
    agreement: list[Agreement] = []
    corrections: list[Correction] = []
    selections: list[dict[str, Any]] = []
    recipe: Recipe | None = None
    parts: dict[str, list[Part]]
    scheme: dict[str, list[str]]
    dictionaries: list[dict[str, Any]]

    def rows(self, table: str) -> int:
        return sum(part.rows for part in self.parts[table])
