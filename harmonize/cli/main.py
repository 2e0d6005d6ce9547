"""The commands of `harmonize`, in the order of its help."""

import os
from typing import Annotated

import typer

from harmonize import __version__, terminal
from harmonize.cli import datasets, dictionary, quality, text

app = terminal.make_app("Turn person descriptions and coded labels into one set of AVSS-coded Parquet tables.")
for command in (
    datasets.run,
    datasets.convert,
    text.explain,
    datasets.merge,
    datasets.select,
    datasets.validate,
    quality.diff,
    quality.suspects,
    quality.report,
    datasets.export,
    text.score,
    dictionary.curate,
):
    app.command()(command)
app.add_typer(dictionary.app, name="dictionary")


@app.callback(invoke_without_command=True)
def _version(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and these commands never need them
    terminal.run(app)
