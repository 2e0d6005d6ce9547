"""What all of the project's pages share: one look, safe templates, and a server that only this machine can use."""

import base64
import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = '<meta name="generator" content="harmonize">'


@cache
def templates(folder: Path) -> jinja2.Environment:
    """Everything put into a template is escaped. Templates extend `base.html`."""
    loader = jinja2.FileSystemLoader([folder, Path(__file__).parent])
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["number"] = "{:,}".format
    return environment


def inline_image(image: "Image", size: tuple[int, int]) -> str:
    """A thumbnail as a data URL, so that the page needs no other file."""
    small, buffer = image.convert("RGB"), io.BytesIO()
    small.thumbnail(size)
    small.save(buffer, "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def write_page(path: Path, html: str) -> None:
    """A page replaces only an earlier page of ours."""
    if path.exists():
        with path.open("rb") as file:
            if SIGNATURE.encode() not in file.read(500):
                raise HarmonizeError(
                    f"{path}: exists and is no page of ours, so it is not replaced; choose another name"
                )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, html.encode(errors="replace"))
