"""Putting an export's images in place."""

import io
import shutil
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath

import pyarrow as pa
from PIL.Image import Image

from harmonize.crops import Box, cut, open_image
from harmonize.errors import HarmonizeError
from harmonize.progress import progress


@lru_cache(maxsize=1)  # the boxes of a frame follow each other
def _frame(file: str) -> Image:
    return open_image(Path(file))


def cut_out(file: str, box: Box) -> bytes:
    content = io.BytesIO()
    try:
        cut(_frame(file), box).save(content, "JPEG", quality=95)
    except ValueError as error:
        raise HarmonizeError(f"{file}: {error}") from None
    return content.getvalue()


def own_names(images: pa.Table) -> list[str]:
    """Each image's path under a folder for its source."""
    names = []
    for source, image, box in zip(*images.select(["source", "image", "box"]).to_pydict().values(), strict=True):
        path = f"{source}/{image}"
        names.append(
            f"{PurePosixPath(path).with_suffix('')}@{'_'.join(f'{side:g}' for side in box)}.jpg" if box else path
        )
    return names


def place(images: pa.Table, names: Sequence[str], folder: Path, copy: bool) -> None:
    for parent in {name.rpartition("/")[0] for name in names}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    with progress("images placed", len(names)) as advance:
        for file, box, name in zip(images["file"].to_pylist(), images["box"].to_pylist(), names, strict=True):
            if box:
                (folder / name).write_bytes(cut_out(file, box))
            elif copy:
                shutil.copyfile(file, folder / name)
            else:
                (folder / name).symlink_to(file)
            advance(1)
