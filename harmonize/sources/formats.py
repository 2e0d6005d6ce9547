"""Which reader a file, folder or glob belongs to."""

import codecs
import glob
import re
from collections.abc import Callable
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.values import did_you_mean
from harmonize.sources import avss, coco, crops, cuhk_sysu, market, mot, pa100k, peta, prw, table_files, tables
from harmonize.sources.files import images_under
from harmonize.sources.records import ReadOptions, Source

Reader = Callable[[Path, ReadOptions, Dictionaries], Source]
_DETECTED: dict[str, tuple[Callable[[Path], bool], Reader]] = {
    "market-1501": (market.detect, market.read),
    "peta": (peta.detect, peta.read),
    "pa-100k": (pa100k.detect, pa100k.read),
    "avss": (avss.detect, avss.read),
    "prw": (prw.detect, prw.read),
    "coco": (coco.detect, coco.read),
    "cuhk-sysu": (cuhk_sysu.detect, cuhk_sysu.read),
    "mot": (mot.detect, mot.read),
}
READERS: dict[str, Reader] = {
    **{name: read for name, (_, read) in _DETECTED.items()},
    **dict.fromkeys(["table", "upar", *table_files.READERS], tables.read),
    "crops": crops.read,
}


def _detect(path: Path, dictionaries: Dictionaries) -> str:
    if found := [name for name, (detect, _) in _DETECTED.items() if detect(path)]:
        if len(found) > 1:
            raise HarmonizeError(f"{path}: holds {' and '.join(found)}; convert each from its own folder, then merge")
        return found[0]
    if path.is_dir() and not tables.shards(path, dictionaries, with_text=False) and images_under(path):
        return "crops"
    return "table"


def source_name(name: str) -> str:
    """A colon ends the source's name in an id; commas and equals signs separate names on the command line."""
    return re.sub(r"[\s:,=]+", "-", name)


def open_source(location: str, options: ReadOptions, dictionaries: Dictionaries) -> tuple[str, Source]:
    """The format's name, and the source."""
    if options.format and options.format not in READERS:
        raise HarmonizeError(f"--format: no format '{options.format}'; {did_you_mean(options.format, list(READERS))}")
    try:
        codecs.lookup(options.encoding)
    except LookupError:
        raise HarmonizeError(f"--encoding: no encoding is named '{options.encoding}'") from None
    path = Path(location)
    if path.exists():
        name = options.format or _detect(path, dictionaries)
        source = READERS[name](path, options, dictionaries)
    elif files := sorted(filter(Path.is_file, map(Path, glob.glob(location, recursive=True)))):  # noqa: PTH207
        name, source = options.format or "table", tables.read(path, options, dictionaries, files)
    else:
        raise HarmonizeError(f"{location}: no such file or folder")
    source.name = source_name(source.name)
    return name, source
