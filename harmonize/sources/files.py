"""Finding and opening input files."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import ParseError

import chardet
from defusedxml import DefusedXmlException

from harmonize.disk import IMAGE_SUFFIXES, walk
from harmonize.errors import HarmonizeError

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")  # what editors and Excel write
ENCODING_SAMPLE = 16 << 20
MAX_XML_BYTES = 64 << 20


def suffix(path: Path) -> str:
    """The suffix that names the format: `.csv` for `Data.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem


def images_under(folder: Path) -> list[str]:
    return [name for name in walk(folder) if name.lower().endswith(IMAGE_SUFFIXES)]


def find(path: Path, name: str, depth: int = 1) -> Path | None:
    """`path` if it has that name, else the file of that name in it or `depth` folders down. Case is ignored."""
    if not path.is_dir():
        return path if path.name.lower() == name.lower() else None
    children = sorted(os.scandir(path), key=lambda child: child.name)
    here = (Path(child) for child in children if child.name.lower() == name.lower())
    below = (find(Path(child), name, depth - 1) for child in children if depth and child.is_dir())
    return next(here, None) or next(filter(None, below), None)


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            if not encoding:
                sample = file.read(ENCODING_SAMPLE + 1)
                found = chardet.detect(sample, max_bytes=ENCODING_SAMPLE, include_encodings=ENCODINGS)["encoding"]
                encoding = "utf-8" if found == "ascii" else found  # other letters may follow the sample
                file.seek(0)
            yield io.TextIOWrapper(file, encoding or "utf-8", newline="")
    except UnicodeError as error:
        raise HarmonizeError(
            f"{path}: not {encoding or 'utf-8'} text ({getattr(error, 'reason', error)}); name its encoding with --encoding"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HarmonizeError(f"{path}: a broken or cut-off gzip file ({error})") from None


def find_mat(path: Path, variable: str, name: str) -> Path | None:
    """The MATLAB file of this name in a folder, or `path` itself, under any name, if it holds the variable."""
    if path.is_dir() or path.suffix.lower() != ".mat" or path.name.lower() == name.lower():
        return find(path, name)
    from scipy.io import whosmat

    with suppress(Exception):  # a damaged file is nobody's
        return path if variable in (found for found, *_ in whosmat(path)) else None
    return None


def read_mat(path: Path, *keys: str, simplify: bool = True) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        content: dict[str, Any] = loadmat(path, simplify_cells=simplify)
    except Exception as error:  # scipy raises a dozen kinds for a damaged file
        raise HarmonizeError(f"{path}: not a MATLAB 5 file that can be read ({error})") from None
    if missing := [key for key in keys if key not in content]:
        raise HarmonizeError(f"{path}: holds no variable named {', '.join(missing)}")
    return content


@contextmanager
def expected_layout(path: Path, what: str) -> Iterator[None]:
    """Turn a missing field or a wrong shape inside a source's own file into a message."""
    try:
        yield
    except (KeyError, IndexError, ValueError, TypeError) as error:
        raise HarmonizeError(f"{path}: not laid out as {what} is ({type(error).__name__}: {error})") from None


@contextmanager
def well_formed(xml: Path) -> Iterator[None]:
    try:
        yield
    except ParseError as error:
        raise HarmonizeError(f"{xml}: broken XML: {error}") from None
    except DefusedXmlException:
        raise HarmonizeError(
            f"{xml}: declares XML entities, which are never expanded; remove the declaration"
        ) from None
