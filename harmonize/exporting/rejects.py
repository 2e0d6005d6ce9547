"""Rejected rows, to be mended and converted again. Each says how its source was read, so that it keeps its person and split."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import orjson

from harmonize.exporting.request import Exported, Request
from harmonize.sources.chunks import READ
from harmonize.sources.column_roles import ROLES
from harmonize.tables.manifest import SourceInfo


def _how_read(source: SourceInfo, file: str, place: str, several: bool) -> str:
    said = {"source": [source.name]} | {role: source.columns[role] for role in ROLES if role in source.columns}
    if "row_numbers" in source.columns:
        said.setdefault("person", [""])
    if said.get("ids_within") == ["file"]:
        sheet = place.removeprefix(f"{file}, ").rpartition(",")[0].partition(" ")[2]
        said |= {"ids_within": [""], "within": ["/".join(filter(None, [file, sheet]))]}
    if source.options.get("ids_within") == "split":
        said["within_split"] = ["1"]
    if source.options.get("ignore_splits"):
        said |= {"split": [""], "stated": [""]}
    elif stated := [split for where, split in source.file_splits.items() if place.startswith(f"{where}, ")]:
        said["stated"] = stated[-1:]
    return urlencode(said | ({"several": ["1"]} if several else {}), doseq=True)


def write(request: Request, path: Path) -> Exported:
    dataset = request.dataset
    names = sorted({source.name for source in dataset.manifest.sources if source.rejected})
    inputs = {part: (source, file) for source in dataset.manifest.sources for part, file in source.part_files().items()}
    with path.open("w", encoding="utf-8") as out:
        for number, part in enumerate(dataset.parts("rejected", ["place", "row"])):
            for place, row in zip(*part.to_pydict().values(), strict=True):
                with suppress(orjson.JSONDecodeError):
                    if isinstance(fields := orjson.loads(row), dict):
                        row = orjson.dumps({READ: _how_read(*inputs[number], place, len(names) > 1)} | fields).decode()
                out.write(" ".join(row.splitlines()) + "\n")
    how = (
        f"once with each of --source {', '.join(names)}"
        if len(names) > 1
        else f"with --source {''.join(names or dataset.sources[:1])}"
    )
    return Exported(dataset.manifest.rows("rejected"), [f"Mend them, convert the file {how}, and merge it in."])
