"""The options that say how to read a source, shared by every command that takes one."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import harmonize

SourceArgument = Annotated[str, typer.Argument(metavar="SOURCE", help="A file, folder, quoted glob or URL.")]

_OPTIONS: dict[str, tuple[Any, Any, str]] = {
    "format": (
        str | None,
        None,
        "json, jsonl, csv, tsv, xlsx, parquet, text, list, or a dataset's layout. Default: detected.",
    ),
    "source": (str | None, None, "The source's name in ids; it also picks the crosswalk of that name."),
    "text_column": (list[str] | None, None, "A column of descriptions; give it again for more."),
    "image_column": (str | None, None, "The column of image paths."),
    "person_column": (str | None, None, "The column of person ids."),
    "split_column": (str | None, None, "The column of train, val or test."),
    "columns": (str, "", "Names for a CSV with no header, such as person,image,text."),
    "json_key": (str | None, None, "Which list of a JSON object holds the records."),
    "encoding": (str | None, None, "The text encoding. Default: UTF-8, UTF-16 or Western, as detected."),
    "image_root": (str | None, None, "The folder that image paths start from: DIR or SOURCE=DIR."),
    "partition": (int, 1, "Which of PETA's or RAP's five partitions."),
    "ids_within": (
        str | None,
        None,
        "Person ids start afresh within this column, or each `split`, `file` or `folder`; or `none`.",
    ),
    "ignore_splits": (bool, False, "Drop the splits that the source states."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, gathered into its `options` argument."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: arguments.pop(f"read_{name}") for name in _OPTIONS}
        given["columns"] = tuple(filter(None, map(str.strip, given["columns"].split(","))))
        if (root := given["image_root"]) and "=" in root.split("/")[0] and not Path(root).is_dir():
            given["image_root"] = root.split("=", 1)[1]
        command(options=harmonize.ReadOptions(**given), **arguments)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]
    added = [
        inspect.Parameter(
            f"read_{name}",
            inspect.Parameter.KEYWORD_ONLY,
            default=default,
            annotation=Annotated[
                kind, typer.Option("--" + name.replace("_", "-"), help=text, rich_help_panel="Reading the source")
            ],
        )
        for name, (kind, default, text) in _OPTIONS.items()
    ]
    wrapper.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
    return wrapper
