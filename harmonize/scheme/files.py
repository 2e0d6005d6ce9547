"""Reading dictionary files, with every fault named by file and entry."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import ValidationError

from harmonize.errors import HarmonizeError
from harmonize.scheme.entries import DICTIONARY_FORMAT, DictionaryFile

BUILT_IN = Path(__file__).parents[1] / "dictionaries"
MAX_FILE_BYTES = 4 << 20
MAX_NESTING = 12


class Layer(NamedTuple):
    """One file. A user's files have a higher `level`, and win over the built-in ones."""

    name: str
    level: int
    content: DictionaryFile


class Faults(list[str]):
    """Faults gathered so that all are reported at once."""

    @contextmanager
    def at(self, file: str, *entry: object) -> Iterator[None]:
        try:
            yield
        except HarmonizeError as error:
            self.add(file, *entry, problem=str(error))

    def add(self, file: str, *entry: object, problem: str) -> None:
        self.append(": ".join(filter(None, [file, ".".join(map(str, entry)), problem])))

    def raise_any(self) -> None:
        if self:
            lines = "".join(f"\n  {fault}" for fault in dict.fromkeys(self))
            raise HarmonizeError(f"the dictionaries have faults:{lines}")


class _TextLoader(yaml.CBaseLoader):
    """Every scalar stays text (`no` is not false, `15_35` not 1535), and no key is silently lost."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise HarmonizeError(f"line {key.start_mark.line + 1}: '{key.value}' stands twice; join the two")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _check_shape(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise HarmonizeError(f"nested more than {MAX_NESTING} deep")
        if isinstance(event, yaml.AliasEvent):
            raise HarmonizeError("YAML aliases (*name) are not read; use `like` or `patterns`")


def parse(name: str, text: str, level: int, faults: Faults) -> Layer:
    """The file's entries. A faulty entry is reported and left out, so that the rest is still checked."""
    data: Any = {}
    with faults.at(name):
        try:
            if level:
                _check_shape(text)
            data = yaml.load(text, Loader=_TextLoader) or {}
        except yaml.YAMLError as error:
            raise HarmonizeError(" ".join(str(error).replace('in "<unicode string>",', "at").split())) from None
    if not isinstance(data, dict):
        faults.add(name, problem="expected sections such as `synonyms:` at the top")
        data = {}
    data = {section: entries for section, entries in data.items() if entries != ""}
    if str(data.get("format")).isdigit() and int(data["format"]) > DICTIONARY_FORMAT:
        faults.add(name, problem=f"format {data['format']} is newer than this release reads; upgrade harmonize")
        data = {}
    try:
        return Layer(name, level, DictionaryFile.model_validate(data))
    except ValidationError as error:
        for fault in error.errors():
            unknown = fault["type"] == "extra_forbidden"
            faults.add(name, *fault["loc"], problem="unknown key" if unknown else fault["msg"])
            section, *inner = fault["loc"]
            if inner and isinstance(data.get(section), dict):
                data[section].pop(inner[0], None)
            else:
                data.pop(section, None)
        return Layer(name, level, DictionaryFile.model_validate(data))


def yaml_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise HarmonizeError(f"{folder}: no such folder of dictionaries; `harmonize dictionary init` starts one")
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (".yaml", ".yml"))
    return sorted(path for path in found if not path.name.startswith("."))


def _check_links(layer: Layer, faults: Faults) -> None:
    """A merge runs these with RE2, which lacks some of what Python's patterns allow."""
    for source, entry in layer.content.sources.items():
        for link in entry.links:
            import pyarrow as pa
            import pyarrow.compute as pc

            try:
                pc.replace_substring_regex([""], link.match, link.key)
            except pa.ArrowInvalid as error:
                problem = f"'{link.match}' with the key '{link.key}' is not valid in RE2 ({error})"
                faults.add(layer.name, "sources", source, "links", problem=problem)


def read_folder(folder: Path, level: int, faults: Faults) -> list[Layer]:
    paths = yaml_files(folder)
    if not paths:
        raise HarmonizeError(f"{folder}: holds no .yaml file; `harmonize dictionary init` starts one")
    layers = []
    for path in paths:
        name = path.relative_to(folder).as_posix()
        name = name if level else f"built-in/{name}"
        if path.stat().st_size > MAX_FILE_BYTES:
            faults.add(name, problem=f"larger than {MAX_FILE_BYTES >> 20} MiB; split it")
            continue
        try:
            layers.append(parse(name, path.read_text(encoding="utf-8-sig"), level, faults))
        except UnicodeDecodeError:
            faults.add(name, problem="not UTF-8; save it as UTF-8")
    if level:
        for layer in layers:
            _check_links(layer, faults)
    return layers
