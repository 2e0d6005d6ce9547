"""Crops: reading them, and telling them apart by content."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from PIL import Image

from harmonize import HarmonizeError, cache_root, image_facts
from harmonize.crops import BROKEN, Box, cut, open_image
from harmonize.disk import replacing

Prepared = TypeVar("Prepared")


class Crop(NamedTuple):
    file: Path
    box: Box | None = None
    cut_out: Path | None = None  # the box as a file of its own, so that its frame is decoded only once


def content_key(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def open_query_image(source: Path | bytes) -> Image.Image:
    try:
        return open_image(source)
    except BROKEN as error:
        name = "the photo" if isinstance(source, bytes) else source
        raise HarmonizeError(
            f"{name}: {getattr(error, 'strerror', None) or 'not a JPEG, PNG, BMP or WebP image that can be read'}"
        ) from None


def parse_box(text: str) -> Box:
    with suppress(ValueError):
        left, top, width, height = map(float, text.split(","))
        if math.isfinite(left + top + width + height) and width > 0 and height > 0:
            return left, top, width, height
    raise HarmonizeError(f"'{text}' is no box; write LEFT,TOP,WIDTH,HEIGHT in pixels")


def to_pixels(image: Image.Image, size: tuple[int, int]) -> torch.Tensor:
    """(3, height, width), uint8."""
    return torch.from_numpy(np.array(image.resize(size[::-1], Image.Resampling.BILINEAR))).permute(2, 0, 1)


def load(crop: Crop) -> Image.Image:
    with suppress(*BROKEN):  # the cache may be deleted at any time
        if crop.cut_out:
            return open_image(crop.cut_out)
    return cut(open_image(crop.file), crop.box)


def load_ahead(
    crops: Sequence[Crop], prepare: Callable[[Image.Image], Prepared], batch: int
) -> Iterator[list[Prepared | None]]:
    """Batches with None for a broken image. The next is decoded while the caller works on this one."""

    def attempt(crop: Crop) -> Prepared | None:
        try:
            return prepare(load(crop))
        except BROKEN:
            return None

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        ahead = pool.map(attempt, crops[:batch])
        for start in range(batch, len(crops) + batch, batch):
            ready, ahead = list(ahead), pool.map(attempt, crops[start : start + batch])
            yield ready


class Content(NamedTuple):
    crop: Crop
    key: str  # of its pixels
    fingerprint: bytes | None


def _kept(piece: Image.Image, key: str) -> Path:
    path = cache_root() / "crops" / key[:2] / f"{key}.png"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, shared=True) as draft:
            piece.save(draft, "PNG", compress_level=1)
    return path


def contents(crops: Sequence[Crop]) -> list[Content | None]:
    """None where the file or the box is broken."""
    found: list[Content | None] = [None] * len(crops)
    by_file: dict[Path, list[int]] = {}
    for position, crop in enumerate(crops):
        by_file.setdefault(crop.file, []).append(position)
    for file, positions in by_file.items():
        try:
            content = file.read_bytes()
            image, key = open_image(content), content_key(content)
        except BROKEN:
            continue
        boxes = [crops[position].box for position in positions]
        for position, box, facts in zip(positions, boxes, image_facts(content, boxes), strict=True):
            with suppress(ValueError):
                own = content_key(f"{key} {box}".encode()) if box else key
                found[position] = Content(Crop(file, box, box and _kept(cut(image, box), own)), own, facts.fingerprint)
    return found
