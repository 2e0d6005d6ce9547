import contextlib
import gc
import importlib
import io
import itertools
import json
import socket
import subprocess
import sys
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import harmonize
from harmonize.columns import TABLES
from harmonize.progress import shown_by

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
_numbers = itertools.count()


def command(*arguments, program="harmonize"):
    return [sys.executable, "-m", program, *map(str, arguments)]


def _in_process(arguments, program):
    main = importlib.import_module({"harmonize": "harmonize.cli.main", "retrieval": "retrieval.cli"}[program]).main
    out, err, argv = io.StringIO(), io.StringIO(), [program, *map(str, arguments)]
    with (
        mock.patch("sys.argv", argv),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        main()
    gc.unfreeze()
    return subprocess.CompletedProcess(argv, end.value.code or 0, out.getvalue(), err.getvalue())


def run(*arguments, status=0, program="harmonize", **options):
    """With options, such as `env`, the command gets a process of its own."""
    if options:
        result = subprocess.run(command(*arguments, program=program), capture_output=True, text=True, **options)
    else:
        result = _in_process(arguments, program)
    assert result.returncode == status, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def on_progress(function):
    """Within it, the function hears of each batch that a job finishes."""
    return shown_by(lambda what, total: contextlib.nullcontext(function))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = "".join(json.dumps(row) + "\n" for row in content) if path.suffix == ".jsonl" else json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def workbook(sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def photo(path, who, size=(40, 80)):
    """A smooth picture that is the same for the same `who`, and unlike any other."""
    colours = np.random.default_rng(zlib.crc32(str(who).encode())).integers(30, 226, (8, 4, 3), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(colours).resize((40, 80), Image.Resampling.BICUBIC).resize(size).save(path)
    return path


def overlay(folder, text):
    return write(folder / f"dictionaries-{next(_numbers)}" / "mine.yaml", text).parent


def convert(source, /, *, dictionaries=None, split=None, seed=0, **options):
    """Convert to a new folder beside the source."""
    output = source.parent / f".out-{next(_numbers)}"
    read = harmonize.ReadOptions(**options)
    return harmonize.convert(source, output, options=read, dictionaries=dictionaries, split=split, seed=seed)


def table(dataset, name="attributes"):
    """A table as a user reads it, with none of our code."""
    return pd.read_parquet(Path(getattr(dataset, "folder", dataset)) / name)


def known(row):
    """The attributes that a decoded row has a label for."""
    return {name: row[name] for name in harmonize.Dictionaries.load().scheme if pd.notna(row[name])}


def assert_same_tables(one, other):
    for name in TABLES:
        pd.testing.assert_frame_equal(table(one, name), table(other, name))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(*arguments, program="harmonize"):
    """Start a server on a free port, and give its address."""
    with subprocess.Popen(
        command(*arguments, "--port", 0, program=program), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.kill()
