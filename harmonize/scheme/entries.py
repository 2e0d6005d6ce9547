"""What a dictionary file may hold."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

DICTIONARY_FORMAT = 2
MAX_VALUES = 63  # a value set is the bits of a signed 64-bit integer
FALLBACK_LAYER = 9


def _listed(value: object) -> object:
    """Let `red: crimson` stand for `red: [crimson]`, and a bare key for an empty list."""
    return ([value] if value else []) if isinstance(value, str) else value


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
ValueName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]*$")]
Words = Annotated[list[str], BeforeValidator(_listed)]
WordsByValue = dict[str, Words]
Kind = Literal["garment", "bag", "body", "detail", "person", "stranger", "pronoun", "possessive"]
Cue = Literal[
    "indefinite", "definite", "their", "it", "they", "wearing", "wears", "in", "with", "has", "carrying",
    "carries", "is", "apostrophe_s", "action", "negation", "scenery", "preposition", "under", "over",
    "who", "relative", "and", "or", "break", "carried", "place", "chest", "respectively",
    "likewise",  "shade", "colour_like", "filler", "modifier",
    "object", "non_person", "scene", "nobody", "yes", "answer", "doubt", "unsure", "non", "elsewhere", "matching",
    "number", "small_number", "age", "reports", "years", "age_word", "roughly",
]  # fmt: skip
ColumnRole = Literal[
    "text", "image", "person", "split", "camera", "ignored", "row_id", "task", "scope", "weak_scope", "track", "track_scope", "bookkeeping",
]  # fmt: skip


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ValueSetEntry(Entry):
    codes: dict[ValueName, Annotated[int, Field(ge=0, lt=MAX_VALUES)]] = {}
    sets: dict[ValueName, str] = {}


class AttributeEntry(ValueSetEntry):
    values: str | None = None
    of: str | None = None
    second_of: str | None = None
    prefer: Literal["outermost", "lowest_code"] = "outermost"
    avss: str | None = None
    derived_from: str | None = Field(default=None, alias="from")
    map: dict[str, str] = {}  # its values, or sets of them -> ours


class ThingEntry(Entry):
    kind: Kind | None = None
    like: str | None = None
    covers: dict[str, Annotated[int, Field(ge=1, le=FALLBACK_LAYER)]] = {}
    words: Words = []
    plural: Words = []
    attributive: Words = []
    headings: Words = []
    implies: dict[str, str] = {}
    denies: dict[str, str] = {}
    when: dict[str, WordsByValue] = {}
    own_colour: bool | None = None


class Link(Entry):
    """Rows that give the same `key` show the same person. The key may use the groups of `match`.

    A rule on `image` holds for every source; one on `person` or `record` for the source that it stands under.
    """

    on: Literal["image", "person", "record"] = "image"
    match: str
    key: str
    names_person: bool = False  # the key is also the person of a row that has none


class FileName(Entry):
    """A way of naming images. `match` may have the groups person, camera, frame, junk and distractor."""

    match: str
    test_counts_afresh: bool = False  # person 1 of the test set is not person 1 of train and val
    only_if_most: bool = False  # it holds only in a folder where it fits most names that would give a person


class SourceEntry(Entry):
    """What is known of one dataset: how its files are named, what its labels mean, whom it shares."""

    files: Words = []
    images: str | None = None
    image_names: str | None = None
    whole_frames: bool = False
    lists: dict[str, Words] = {}  # a file of `image person` lines -> the folders that its paths may start from
    test_counts_afresh: bool = False
    labels: dict[str, dict[str, dict[str, str]]] = {}
    fields: Words = []  # all of them, in the order of its files, for exports
    same_codes: dict[str, str] = {}  # field -> the attribute whose codes it holds
    silent: Words = []
    ignore: Words = []
    links: list[Link] = []
    shares_people_with: dict[str, str] = {}


class DictionaryFile(Entry):
    format: Annotated[int, Field(ge=1)] = DICTIONARY_FORMAT
    value_sets: dict[Name, ValueSetEntry] = {}
    attributes: dict[Name, AttributeEntry] = {}
    hide: Words = []
    schemes: dict[str, Words] = {}
    patterns: dict[Name, str] = {}
    synonyms: dict[str, WordsByValue] = {}
    things: dict[Name, ThingEntry] = {}
    cues: dict[Cue, Words] = {}
    spellings: WordsByValue = {}
    remove: Words = []
    columns: dict[ColumnRole, Words] = {}
    splits: dict[Literal["train", "val", "test"], Words] = {}
    roles: dict[Literal["query", "gallery", "gt_bbox"], Words] = {}
    placeholders: Words = []
    periods: Words = []
    person_classes: Words = []
    file_names: dict[str, FileName] = {}
    foreign_words: Words = []
    label_words: dict[str, Words] = {}
    sources: dict[str, SourceEntry] = {}
