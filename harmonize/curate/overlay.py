"""A user's folder of dictionaries: starting one, and adding entries without disturbing comments or order."""

import io
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.files import Faults, parse

OVERLAY = "overlay.yaml"
TEMPLATE = Path(__file__).parent / "templates" / OVERLAY


class Entry(NamedTuple):
    """A word, and the list that it belongs in, such as ("synonyms", "colour", "red")."""

    path: tuple[str, ...]
    word: str


class _AllText(VersionedResolver):
    """`no` and `15_35` are text, as they are to the loader."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        return {}


def init(folder: Path) -> Path:
    path = folder / OVERLAY
    if path.exists():
        raise HarmonizeError(f"{path}: exists already")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(TEMPLATE.read_bytes())
    return path


def _take_out(node: Any, path: tuple[str, ...], word: str) -> None:
    """Along with any list or section that it leaves empty."""
    key, inner = path[0], node[path[0]]
    if path[1:]:
        _take_out(inner, path[1:], word)
    elif isinstance(inner, list) and word in inner:
        inner.remove(word)
    if not inner or inner == word:
        del node[key]


def with_entries(text: str, entries: Iterable[Entry], without: Iterable[Entry] = ()) -> str:
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        document = yaml.load(text)
    except YAMLError as error:
        raise HarmonizeError(" ".join(str(error).split())) from None
    # A file of comments alone has no node to hang them on, so they are carried over as they stand.
    head, document = ("", document) if document else (text.rstrip() + "\n" * bool(text.strip()), CommentedMap())
    for path, word in without:
        _take_out(document, path, word)
    for path, word in entries:
        node = document
        for key in path[:-1]:
            node[key] = node.get(key) or CommentedMap()
            node = node[key]
        if not isinstance(words := node.get(path[-1]), list):
            words = node[path[-1]] = CommentedSeq([words] if words else [])
            words.fa.set_flow_style()
        if word not in words:
            words.append(word)
    output = io.StringIO()
    if document:
        yaml.dump(document, output)
    else:  # nothing is left to hang the comments on
        head = "".join(line for line in text.splitlines(keepends=True) if line.lstrip().startswith("#"))
    return (head + output.getvalue()).replace("\r\n", "\n").replace("\n", "\r\n" if "\r\n" in text else "\n")


def commented(entries: Iterable[tuple[Entry, str]]) -> str:
    """An overlay with one word a line, each with its comment, so that a wrong one is a line to delete."""
    tree: dict[str, Any] = {}
    for (path, word), comment in entries:
        node = tree
        for key in path[:-1]:
            node = node.setdefault(key, {})
        node.setdefault(path[-1], []).append(f"- {word}  # {' '.join(comment.split())}\n")

    def lines(node: dict[str, Any] | list[str]) -> str:
        if isinstance(node, list):
            return "".join(node)
        return "".join(f"{key}:\n{textwrap.indent(lines(inner), '  ')}" for key, inner in node.items())

    return lines(tree)


def extended(dictionaries: Dictionaries, entries: Iterable[Entry]) -> Dictionaries:
    """The dictionaries as they would be with these entries."""
    faults = Faults()
    layer = parse(
        "new entries",
        commented((entry, "") for entry in entries),
        max(la.level for la in dictionaries.layers) + 1,
        faults,
    )
    return Dictionaries([*dictionaries.layers, layer], faults)
