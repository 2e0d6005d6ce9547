"""Which reader a file, folder or glob belongs to."""

import codecs
import glob
from collections.abc import Callable
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.values import did_you_mean
from harmonize.sources import (
    avss,
    coco,
    crops,
    cuhk_sysu,
    cvat,
    market,
    mot,
    pa100k,
    peta,
    prw,
    rap,
    table_files,
    tables,
    upar,
)
from harmonize.sources.chunks import NoTableError
from harmonize.sources.files import images_under
from harmonize.sources.records import ReadOptions, Source, source_name

Reader = Callable[[Path, ReadOptions, Dictionaries], Source]
_DETECTED: dict[str, tuple[Callable[[Path], bool], Reader]] = {
    "market-1501": (market.MARKET.detect, market.MARKET.read),
    "dukemtmc": (market.DUKE.detect, market.DUKE.read),
    "peta": (peta.detect, peta.read),
    "pa-100k": (pa100k.detect, pa100k.read),
    "rap": (rap.detect, rap.read),
    "avss": (avss.detect, avss.read),
    "prw": (prw.detect, prw.read),
    "coco": (coco.detect, coco.read),
    "cvat": (cvat.detect, cvat.read),
    "cuhk-sysu": (cuhk_sysu.detect, cuhk_sysu.read),
    "mot": (mot.detect, mot.read),
}


def _read_upar(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    return tables.read(path, options, dictionaries, upar.label_files(path))


READERS: dict[str, Reader] = {
    **{name: read for name, (_, read) in _DETECTED.items()},
    **dict.fromkeys(["table", *table_files.READERS], tables.read),
    "upar": _read_upar,
    "crops": crops.read,
}


def _detect(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> str:
    if upar.label_files(path):  # its folder holds three other datasets
        return "upar"
    if found := [name for name, (detect, _) in _DETECTED.items() if detect(path)]:
        if len(found) > 1:
            raise HarmonizeError(f"{path}: holds {' and '.join(found)}; convert each from its own folder, then merge")
        return found[0]
    if crops.listed_kind(path, dictionaries):
        return "crops"
    return (
        "crops" if path.is_dir() and not tables.shards(path, options, dictionaries) and images_under(path) else "table"
    )


def open_source(location: str, options: ReadOptions, dictionaries: Dictionaries) -> tuple[str, Source]:
    """The format's name, and the source."""
    if options.format and options.format not in READERS:
        raise HarmonizeError(f"--format: no format '{options.format}'; {did_you_mean(options.format, list(READERS))}")
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise HarmonizeError(f"--encoding: no encoding is named '{options.encoding}'") from None
    path = Path(location)
    if path.exists():
        name = options.format or _detect(path, options, dictionaries)
        try:
            source = READERS[name](path, options, dictionaries)
        except NoTableError as error:
            if path.is_dir() and images_under(path):
                raise HarmonizeError(f"{error}. To read the folder's images alone, give --format crops") from None
            raise
    elif files := sorted(filter(Path.is_file, map(Path, glob.glob(location, recursive=True)))):  # noqa: PTH207
        name, source = options.format or "table", tables.read(path, options, dictionaries, files)
    else:
        raise HarmonizeError(f"{location}: no such file or folder")
    if options.ids_within not in (None, "split", "none") and not source.takes_ids_within:
        raise HarmonizeError(
            f"--ids-within: {name} has no columns to count within; it takes split or none, and a folder of images takes folder"
        )
    source.name = source_name(source.name)
    return name, source
